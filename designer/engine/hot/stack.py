"""Check one template with one set of values, and the stacks nested in it."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from designer.engine.hot import codes, dependencies, providers, rules
from designer.engine.hot.evaluator import Spot, reads_secret
from designer.engine.hot.instances import Instance
from designer.engine.hot.outputs import check_output
from designer.engine.hot.resources import Resource, check_resource
from designer.engine.hot.scope import Scope
from designer.engine.model.findings import Finding
from designer.engine.source.bundle import Source

HEAT_NESTING = 5
_ECHOES = 5


class Nested(NamedTuple):
    instance: Instance
    stack: Stack


class Stack:
    def __init__(self, scope: Scope, above: tuple[str, ...] = ()) -> None:
        self.scope = scope
        self.template = template = scope.template
        self.found = scope.found
        for name in template.conditions:
            scope.answer(("condition", name))
        self.resources = {
            name: check_resource(scope, pair) for name, pair in template.resources.items()
        }
        self.outputs = {name: check_output(scope, pair) for name, pair in template.outputs.items()}
        self.nested: list[Nested] = []
        self._by_type: dict[str, list[Resource]] = defaultdict(list)
        for resource in self.resources.values():
            if resource.findings:
                self.found.items += map(self._weighed, resource.findings)
            if resource.header.type and resource.header.enabled is not False:
                self._by_type[resource.header.type.name].append(resource)
            if resource.spots:
                self._check_nested(resource, (*above, template.path))
        for output in self.outputs.values():
            self.found.items += output.ev.found.items
        self.waits = list(dependencies.implicit(self))
        rules.check_stack(self)

    def built(self, type_name: str) -> list[Resource]:
        """The resources of a type that are not switched off."""
        return self._by_type.get(type_name, [])

    def needs(self, *, certain: bool = False) -> dict[str | int, list[str | int]]:
        """What each resource waits for. A number stands for the `Wait` at that index."""
        needs: dict[str | int, list[str | int]] = {
            name: [use.name for use in own.uses if use.active or not certain]
            for name, own in self.resources.items()
            if own.header.enabled or (own.header.enabled is None and not certain)
        }
        for index, wait in enumerate(self.waits):
            needs[index] = list(wait.targets)
            for name in wait.sources:
                if name in needs:
                    needs[name].append(index)
        return needs

    @cached_property
    def possible_needs(self) -> dict[str | int, list[str | int]]:
        return self.needs()

    @cached_property
    def inner(self) -> dict[tuple[str, ...], Stack]:
        return {own.instance.names: own.stack for own in self.nested}

    @cached_property
    def entries(self) -> int:
        """Its resources, parameters and outputs, and those of each use of a nested template.

        A large one counts as several.
        """
        own = len(self.resources) + len(self.template.parameters) + len(self.outputs)
        values = sum(part.size for part in self.template.source.document.bases)
        return max(own, values // 20) + sum(nested.stack.entries for nested in self.nested)

    def _weighed(self, finding: Finding) -> Finding:
        """Heat accepts a bad default in a nested stack, and a deployment may yet replace it."""
        binding = self.scope.bindings.get(finding.parameter or "") if self.scope.depth else None
        if binding and binding.from_default and finding.rule is codes.PROPERTY_VALUE:
            return finding._replace(severity="warning")
        return finding

    def errors(self) -> list[Finding]:
        found = self.template.findings.items + self.found.items
        return [finding for finding in found if finding.severity == "error"]

    @cached_property
    def told(self) -> tuple[list[Finding], dict[str, tuple[list[Finding], int]]]:
        """For its users: the errors, and each parameter's gravest findings and count of errors.

        Echoes of every finding would multiply at each level.
        """
        groups = defaultdict(list)
        for finding in self.found.items:
            if finding.parameter:
                groups[finding.parameter].append(finding)
        by_parameter = {}
        for name, own in groups.items():
            errors = [each for each in own if each.severity == "error"]
            others = [each for each in own if each.severity != "error"]
            by_parameter[name] = (errors + others)[:_ECHOES], len(errors)
        return self.errors(), by_parameter

    def _check_nested(self, resource: Resource, above: tuple[str, ...]) -> None:
        scope, dormant = self.scope, self.found.dormant
        for index, instance in enumerate(resource.instances):
            path = instance.type.template
            if not path:
                continue
            self.found.dormant = dormant or instance.dormant
            place, depth = resource.spots[index, ""].node, scope.depth + len(instance.names)
            if path in above and (instance.dormant or depth > HEAT_NESTING):
                # A template may nest itself for as long as a condition ends it.
                if not instance.dormant:
                    self.found.add(codes.NESTING, place, f"{path} is nested in itself.")
            elif depth > HEAT_NESTING:
                message = f"This is nested {depth} deep. Heat allows {HEAT_NESTING} by default."
                self.found.add(codes.NESTING, place, message, "warning")
            else:
                nested = self._nest(resource, index, depth, above)
                self.nested.append(Nested(instance, nested))
                self._report_here(resource, index, nested)
        self.found.dormant = dormant

    def _nest(self, resource: Resource, index: int, depth: int, above: tuple[str, ...]) -> Stack:
        instance, registry = resource.instances[index], self.scope.registry
        for name in instance.names:
            registry = registry.below(name, instance.mapping)
        values, places = instance.properties, sorted(at.start for _, at in resource.secrets)
        secret = {
            name for name in values or () if reads_secret(resource.spots[index, name].node, places)
        }
        defaults = {
            name
            for name in values or ()
            if (own := self.scope.bindings.get(resource.spots[index, name].parameter or ""))
            and own.from_default
        }
        given = (
            None if values is None else providers.passed(instance.type, values, secret, defaults)
        )
        return self.scope.run.nest(
            instance.type.template, given, registry, depth, above, dormant=self.found.dormant
        )

    def _report_here(self, resource: Resource, index: int, nested: Stack) -> None:
        """Tell this end too: at the value that was passed, or else at the type."""
        source, (errors, by_parameter) = nested.template.source, nested.told
        passed = resource.instances[index].properties or {}
        explained = 0
        for name in passed:
            findings, count = by_parameter.get(name, ((), 0))
            explained += count
            for finding in findings:
                self._echo(finding, source, resource.spots[index, name])
        if len(errors) > explained:
            unexplained = list(islice((own for own in errors if own.parameter not in passed), 5))
            first, more = unexplained[0], len(errors) - explained - 1
            message = f"{source.path}: {first.message}" + (f" (and {more} more)" if more else "")
            related = tuple((source, own.node, own.message) for own in unexplained)
            self.found.add(
                codes.NESTED_ERRORS, resource.spots[index, ""].node, message, related=related
            )

    def _echo(self, finding: Finding, source: Source, spot: Spot) -> None:
        self.found.add(
            finding.rule,
            spot.node,
            f"In {source.path}: {finding.message}",
            finding.severity,
            parameter=spot.parameter,
            related=((source, finding.node, "The value is used here."),),
        )
