"""One check of one design: the files, environments and stacks that it reaches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designer.engine.hot import bindings, codes, references
from designer.engine.hot import template as templates
from designer.engine.hot.bindings import Given
from designer.engine.hot.environment import Environment
from designer.engine.hot.parameters import Parameter
from designer.engine.hot.registry import Registry
from designer.engine.hot.scope import Scope
from designer.engine.hot.stack import Stack
from designer.engine.hot.template import Template
from designer.engine.hot.values import weigh
from designer.engine.model import budget
from designer.engine.model.findings import Finding
from designer.engine.model.reading import Reading
from designer.engine.source import limits
from designer.engine.source.bundle import Files, Source
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, entries

if TYPE_CHECKING:
    from designer.engine.hot.cloud import Cloud


class Run(Reading):
    root: Scope

    def __init__(self, files: Files, cloud: Cloud | None = None) -> None:
        super().__init__(files)
        self.cloud = cloud
        self.environment = Environment(self._declared)
        self.defaulted: frozenset[str] = frozenset()
        self.stacks: dict[Any, Stack] = {}
        self._templates: dict[str, Template | None] = {}
        self._costs: dict[str, int] = {}

    def check(self, root: str, environments: Sequence[str], values: dict[str, Any]) -> Stack | None:
        template = self.template(root)
        sources = [source for path in environments if (source := self.read(path))]
        if template is None:
            if root not in self.unreadable:
                self.note(root, InputError(f"There is no file {root}."))
            return None
        self.reachable = [root, *self._follow_references(template.source, sources)]
        for source in sources:
            self.environment.add(source, self.found(source))
        self.defaulted = frozenset(
            name for name, own in self.environment.defaults.items() if own.value is not None
        )
        self._check_names(template, sources)
        given = self.environment.parameters | {name: Given(own) for name, own in values.items()}
        self.root = Scope(self, template, given, self.environment.registry, 0, dormant=False)
        stack = self.stacks[root] = Stack(self.root)
        return stack

    def alone(self, path: str) -> Stack | None:
        """For a template that the root does not reach. Its findings are not the design's."""
        template = self.template(path)
        if template is None:
            return None
        scope = Scope(self, template, {}, self.environment.registry, 0, dormant=False)
        self.root = getattr(self, "root", scope)
        with budget.fresh():
            return Stack(scope)

    def template(self, path: str) -> Template | None:
        if path not in self._templates:
            self._templates[path] = None
            if self.files.get(path) is not None and self.read(path):
                try:
                    template = self._templates[path] = templates.load(self.files, path)
                    self.found(template.source).items += template.findings.items
                except InputError as error:
                    self.note(path, error)
        return self._templates[path]

    def nest(
        self,
        path: str,
        given: dict[str, Given] | None,
        registry: Registry,
        depth: int,
        above: tuple[str, ...],
        *,
        dormant: bool,
    ) -> Stack:
        template = self._templates[path]
        assert template is not None
        key: tuple[Any, ...] = path, depth, dormant, registry.identity, repr(given)
        if key not in self.stacks and not self._affords(template):
            key, given = key[:3], None  # one stack stands for all further uses
        if key not in self.stacks:
            scope = Scope(self, template, given, registry, depth, dormant=dormant)
            self.stacks[key] = Stack(scope, above)
        return self.stacks[key]

    def _affords(self, template: Template) -> bool:
        """The first use of a template costs no more than its text, so it is free."""
        if template.path in self._costs:
            return budget.spend("nested", self._costs[template.path])
        document, defaults = template.source.document, self.environment.defaults
        cost = 30 + len(document.text) // 256 + sum(part.size for part in document.bases)
        given = [defaults[name].value for name in template.parameters if name in defaults]
        self._costs[template.path] = cost + weigh(given, limits.VALUES)[1] // 4
        return True

    def check_given(self, parameter: Parameter, given: Given, *, dormant: bool) -> None:
        """A value from an environment is reported there."""
        assert given.source
        assert given.node
        found = self.found(given.source)
        if why := bindings.problem(parameter, given.value):
            severity = "warning" if dormant else None
            found.add(codes.PARAMETER_VALUE, given.node, f"{parameter.name} {why}", severity)  # type: ignore[arg-type]
        elif parameter.field.kind == "string":
            bindings.check_text(given.node, found, secret=parameter.hidden)

    def _follow_references(self, root: Source, environments: list[Source]) -> list[str]:
        present = []
        for source, node, written, path in references.reachable(self.files, root, environments):
            if self.files.get(path) is not None:
                present.append(path)
            else:
                self.miss(source, node, written, path)
        return present

    @cached_property
    def _all_parameters(self) -> dict[str, Parameter]:
        declared: dict[str, Parameter] = {}
        for path in dict.fromkeys(reversed(self.reachable)):
            if references.as_template(self.files, path) and self.read(path):
                declared |= templates.load(self.files, path).parameters
        return declared

    def _declared(self, name: str) -> Parameter | None:
        return self._all_parameters.get(name)

    def _check_names(self, root: Template, environments: list[Source]) -> None:
        for source in environments:
            for name, pair in entries(child(source.document.root, "parameters")).items():
                if name not in root.parameters:
                    message = f"{root.path} has no parameter {name}."
                    rule = codes.UNKNOWN_PARAMETER
                    self.found(source).unknown(rule, pair.key, name, root.parameters, message)

    def in_stacks(self) -> Iterator[tuple[Finding, Source]]:
        for stack in self.stacks.values():
            for finding in stack.found.items:
                yield from self._both_ends(stack, finding)

    def _both_ends(self, stack: Stack, finding: Finding) -> list[tuple[Finding, Source]]:
        here, name = stack.template.source, finding.parameter or ""
        binding, parameter = stack.scope.bindings.get(name), stack.template.parameters.get(name)
        given = binding and binding.given
        if given and given.source and given.node:
            there = finding._replace(
                node=given.node, fix=None, related=((here, finding.node, "It is used here."),)
            )
            origin = given.source, given.node, f"{name} is set here."
            return [
                (finding._replace(related=(*finding.related, origin)), here),
                (there, given.source),
            ]
        if parameter and parameter.default and not given:
            origin = here, parameter.default, f"This is the default of {name}."
            return [(finding._replace(related=(*finding.related, origin)), here)]
        return [(finding, here)]
