"""Values with their unknown parts spelt out, so that two of them can be compared.

The checker keeps only the type of what it cannot know, which would hide an edit to a script that
also holds a server's address.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from designer.engine.hot.evaluator import Evaluator
from designer.engine.hot.functions.references import select
from designer.engine.hot.instances import Instance
from designer.engine.hot.resources import Resource
from designer.engine.hot.stack import Stack
from designer.engine.hot.values import OMITTED, Unknown, is_known
from designer.engine.source.bundle import resolve
from designer.engine.source.tree import Map, Node, Seq, child, items, plain, string, walk

Address = tuple[str, ...]
_LONGEST_CHAIN = 30


@dataclass(frozen=True, slots=True)
class Ref:
    """A resource's id or, with steps, its attribute."""

    address: Address
    steps: tuple[Any, ...] | None = None


@dataclass(frozen=True, slots=True)
class Term:
    """A function that cannot be evaluated before a deployment."""

    function: str
    argument: Any


def dig(value: Any, steps: Any) -> Any:
    for at, step in enumerate(steps):
        if isinstance(value, Ref) and value.steps is not None:
            return Ref(value.address, (*value.steps, *steps[at:]))
        if isinstance(value, Ref | Term) or isinstance(step, Ref | Term):
            return Term("lookup", [value, *steps[at:]])
        value = select(value, step, missing=None)
    return value


class Frame:
    """One stack at one address. `given` holds what its parent passes, in the parent's terms."""

    def __init__(self, stack: Stack, address: Address = (), given: Any = None) -> None:
        self.stack, self.address, self.given = stack, address, given or {}
        self.template = stack.template
        self.nested = stack.inner
        self._ev = Evaluator(stack.scope)
        self._known: dict[str, bool] = {}
        self._properties: dict[str, Any] = {}
        self._instances: dict[str, dict[Address, dict[str, Instance]]] = {}
        self._open = 0
        """Rises with each unknown, which tells whether a function's arguments held one."""

    def value(self, node: Node | None) -> Any:
        if isinstance(node, Seq):
            return [own for item in node.items if (own := self.value(item)) is not OMITTED]
        if not isinstance(node, Map):
            return plain(node)
        if self._ev.is_call(node):
            return self._call(node)
        values = {name: self.value(pair.value) for name, pair in node.entries.items()}
        return {name: own for name, own in values.items() if own is not OMITTED}

    def properties(self, resource: Resource) -> Any:
        """Worked out once, as each member of a chain reads them."""
        if resource.name not in self._properties:
            node = child(resource.pair.value, self.template.words.properties)
            self._properties[resource.name] = self.value(node)
        return self._properties[resource.name]

    def instances(self, resource: Resource, parent: Address) -> dict[str, Instance]:
        """The members of a group, or with no parent the resource itself, by their last name."""
        if resource.name not in self._instances:
            found = self._instances[resource.name] = {}
            for own in resource.instances:
                found.setdefault(own.names[:-1], {})[own.names[-1]] = own
        return self._instances[resource.name].get(parent, {})

    def parameter(self, name: str) -> Any:
        binding = self.stack.scope.bindings.get(name)
        passed = dig(self.given, [name])
        if binding and name not in self._known:
            self._known[name] = is_known(binding.value)
        if binding and (
            self._known[name] or (passed is None and type(binding.value) is not Unknown)
        ):
            return binding.value
        self._open += 1
        return Term("parameter", [name, self._default(name)]) if passed is None else passed

    def _default(self, name: str) -> Any:
        """Of a stack that was checked with no values, so that a changed default still shows."""
        scope, declared = self.stack.scope, self.template.parameters.get(name)
        if not (scope.vague and declared):
            return None
        given = scope.run.environment.defaults.get(name)
        return [given and given.value, declared.field.default]

    def condition(self, node: Node | None) -> Any:
        """True, false, or all the text and parameters that decide it."""
        truth = True if node is None else self._ev.truth(node)
        if truth is not None:
            return truth
        self._open += 1
        parts = self._deciding([node], _LONGEST_CHAIN)
        return Term("condition", parts or [self._told(node), self._all_conditions])

    @cached_property
    def _all_conditions(self) -> Any:
        """Stands for any long chain, which would be gone through again for each of its links."""
        nodes: list[Node | None] = [own.value for own in self.template.conditions.values()]
        return [[*self.template.conditions], self._deciding(nodes, math.inf)]

    def _deciding(self, pending: list[Node | None], most: float) -> list[Any] | None:
        seen: set[str] = set()
        parts = []
        for current in pending:
            if len(seen) > most:
                return None
            parts.append(self._told(current))
            for word in _words(current):
                if word in self.template.conditions and word not in seen:
                    seen.add(word)
                    pending.append(self.template.conditions[word].value)
        return parts

    def _told(self, node: Node | None) -> list[Any]:
        names = [word for word in _words(node) if word in self.template.parameters]
        return [plain(node), *map(self.parameter, names)]

    def output(self, name: str) -> Any:
        pair, words = self.template.outputs.get(name), self.template.words
        body = pair.value if pair else None
        return [self.value(child(body, words.value)), self.condition(child(body, words.condition))]

    def _call(self, node: Map) -> Any:
        (function, _, argument, _), *_ = node.entries.values()
        if function in ("if", "Fn::If") and len(items(argument)) > 1:
            test, *arms = items(argument)
            truth = self.condition(test)
            if isinstance(truth, Term):
                return Term("if", [truth, *map(self.value, arms)])
            return self.value(arms[not truth]) if truth or len(arms) > 1 else OMITTED
        before, given = self._open, self.value(argument)
        name, *steps = given if isinstance(given, list) and given else [given]
        if isinstance(name, str) and (read := self._read(function, name, steps)):
            return read[0]
        if self._open == before and is_known(result := self._ev.value(node)):
            return result
        self._open += 1
        if function == "get_file" and isinstance(name, str):
            file = self.stack.scope.run.files.get(resolve(self.template.path, name))
            return Term(function, file.hash if file else name)
        return Term(function, _without_unused(given) if "str_replace" in function else given)

    def _read(self, function: str, name: str, steps: list[Any]) -> tuple[Any] | None:
        if function == "get_param" or (function == "Ref" and name not in self.template.resources):
            return (dig(self.parameter(name), steps),)
        if function not in ("get_resource", "Ref", "get_attr", "Fn::GetAtt"):
            return None
        self._open += 1
        return (Ref((*self.address, name), tuple(steps) if "tt" in function else None),)


def _words(node: Node | None) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(string, walk(node))))


def _without_unused(given: Any) -> Any:
    text, params = dig(given, ["template"]), dig(given, ["params"])
    if not isinstance(text, str) or not isinstance(params, dict):
        return given
    return {"template": text, "params": {key: own for key, own in params.items() if key in text}}
