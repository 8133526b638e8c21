"""One resource, or one member of a group, on one side of a comparison."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

from designer.engine.hot.compare.terms import Frame, dig
from designer.engine.hot.resources import Resource
from designer.engine.hot.values import is_known
from designer.engine.model.changes import Change, Effect, FieldChange, Kind, gravity, worst
from designer.engine.source import spans
from designer.engine.source.tree import Node, child, entries

_LONGEST = 4000


class Side:
    def __init__(self, frame: Frame, resource: Resource, names: tuple[str, ...] = ()) -> None:
        self.frame, self.resource = frame, resource
        self.names = names or (resource.name,)
        self.address = (*frame.address, *self.names)
        self.body = resource.pair.value
        self.instance = frame.instances(resource, self.names[:-1]).get(self.names[-1])
        self.values = (self.instance and self.instance.properties) or {}
        self.path = self.instance.path if self.instance else (frame.template.words.properties,)
        self.written = entries(child(self.body, *self.path))

    @cached_property
    def terms(self) -> Any:
        """The properties: a map, with retired names read as their successors, or one term."""
        found = dig(self.frame.properties(self.resource), self.path[1:]) or {}
        fields = (self.instance and self.instance.type.properties.fields) or {}
        if not isinstance(found, dict):
            return found
        return {
            (name in fields and fields[name].successor) or name: own for name, own in found.items()
        }

    def term(self, name: str) -> Any:
        value = self.values.get(name)
        if name in self.values and is_known(value):
            return value  # converted, and with its default
        return dig(self.terms, [name])

    def members(self) -> dict[str, Side]:
        return {
            name: Side(self.frame, self.resource, own.names)
            for name, own in self.frame.instances(self.resource, self.names).items()
        }

    def inside(self) -> Frame | None:
        stack = self.frame.nested.get(self.names)
        return Frame(stack, self.address, self.terms) if stack else None

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return spans.text_of(self.frame.template.source.document, node)[:_LONGEST]

    def shown(self, name: str) -> str:
        """The value, if it is known and not hidden. Otherwise the text."""
        value = self.values.get(name)
        if value is None or self.resource.secrets or not is_known(value):
            return self.text(child(self.body, *self.path, name))
        return (value if isinstance(value, str) else json.dumps(value))[:_LONGEST]

    def change(
        self, kind: Kind, effects: list[Effect], fields: list[FieldChange], old: Side | None = None
    ) -> Change:
        template, total = self.frame.template, worst(effects)
        ordered = sorted(effects, key=gravity, reverse=True)
        return Change(
            "/".join(self.address),
            kind,
            total.impact,
            total.disruption,
            list(dict.fromkeys(own.reason for own in ordered if own.reason)),
            self.instance.type.name if self.instance else self.resource.written_type,
            template.path,
            template.source.document.line(self.resource.pair.key),
            "/".join((old or self).address),
            fields,
        )
