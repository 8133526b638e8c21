"""Compare two checked services, with their default inputs."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from designer.engine.model import renames
from designer.engine.model.changes import (
    Change,
    Comparison,
    Effect,
    EntryChange,
    FieldChange,
    Kind,
    gravity,
    worst,
)
from designer.engine.model.renames import Renames
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Node, child, entries, plain, string
from designer.engine.tosca import graph
from designer.engine.tosca.check import Analysis
from designer.engine.tosca.definitions import named
from designer.engine.tosca.entities import NodeTemplate
from designer.engine.tosca.measures import Number, as_written, text_of
from designer.engine.tosca.running.ledger import Digests
from designer.engine.tosca.things import facet, owner_of

_SHOWN = 2000
_HOLD_DATA = ("storage", "database", "server")
_SUPPLIED = ("server", "storage", "network", "port", "balancer")


class _Side:
    def __init__(self, analysis: Analysis) -> None:
        if analysis.run.unreadable:
            raise InputError(str(next(iter(analysis.run.unreadable.values()))))
        self.analysis, self.nodes = analysis, analysis.service.nodes
        self.world, self.digests = analysis.by_default.world, Digests(analysis.by_default)
        self.work: dict[Any, dict[str, str]] = {}
        for step, digest in self.digests.steps.items():
            self.work.setdefault(owner_of(step.thing), {})[step.id] = digest

    def fields(self, node: NodeTemplate) -> dict[str, str]:
        """What is written, and over it the values in effect, wherever they come from."""
        found = dict(_flat(node.body, ""))
        for first in self.world.instances(node.name)[:1]:
            offers = {
                f"capabilities.{name}.": facet(first, name)
                for name in (node.type.capabilities if node.type else ())
            }
            things = {prefix: own for prefix, own in ({"": first} | offers).items() if own}
            for prefix, thing in things.items():
                for name in thing.entity.shape.properties:
                    if (value := self.world.property(thing, name)) is not None:
                        found[f"{prefix}properties.{name}"] = _shown(value)
        return found


def _shown(value: Any) -> str:
    if isinstance(value, str | Number):
        return text_of(value)
    return json.dumps(value, default=repr, sort_keys=True)


def _flat(node: Node | None, prefix: str) -> Iterator[tuple[str, str]]:
    for name, _, value, _ in entries(node).values():
        if name == "requirements" and not prefix:
            listed: dict[str, list[Any]] = {}
            for pair in named(value):
                listed.setdefault(pair.name, []).append(plain(pair.value))
            yield from (
                (f"requirements.{key}", ", ".join(map(_shown, own))) for key, own in listed.items()
            )
        elif entries(value) and not prefix.endswith(("properties.", "inputs.")) and name != "count":
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, _shown(as_written(value))


def _loss(node: NodeTemplate, impact: Any, reason: str) -> Effect:
    if node.logical:
        return Effect(reason="It is never deployed.")
    return Effect(
        impact, "data-loss" if graph.category(node.type) in _HOLD_DATA else "downtime", reason
    )


def _effects(
    old: _Side, new: _Side, node: NodeTemplate, fields: list[FieldChange]
) -> Iterator[Effect]:
    before, after = old.world.instances(node.name), new.world.instances(node.name)
    if len(after) < len(before):
        yield _loss(node, "delete", f"It goes from {len(before)} instances to {len(after)}.")
    elif len(after) > len(before):
        yield Effect("create", "none", f"It goes from {len(before)} instances to {len(after)}.")
    pairs = list(zip(before, after, strict=False))
    if any(old.digests.identity.get(a) != new.digests.identity.get(b) for a, b in pairs):
        yield _loss(node, "replace", "Its type, its host or its create operation changes.")
    elif any(old.work.get(a) != new.work.get(b) for a, b in pairs):
        yield Effect(
            "update",
            "downtime",
            "Operations run again, as their scripts, inputs or relationships change.",
        )
    valued = [own for own in fields if "properties." in own.name and "scalable" not in own.name]
    if valued and pairs and graph.category(node.type) in _SUPPLIED:
        yield Effect(
            "unknown",
            "unknown",
            "The target decides how to apply this, and a run shows that first.",
        )


def _change(
    node: NodeTemplate, kind: Kind, effects: list[Effect], old_name: str, fields: list[FieldChange]
) -> Change:
    impact, disruption, *_ = worst(effects)
    reasons = [own.reason for own in effects if own.reason]
    written = string(child(node.body, "type")) or ""
    place = node.module.path, node.module.source.document.line(node.key)
    fields = [own._replace(impact=impact) for own in fields]
    return Change(node.name, kind, impact, disruption, reasons, written, *place, old_name, fields)


def _fields(before: dict[str, str], after: dict[str, str]) -> list[FieldChange]:
    return [
        FieldChange(key, before.get(key, "")[:_SHOWN], after.get(key, "")[:_SHOWN], "none")
        for key in after | before
        if before.get(key) != after.get(key)
    ]


def compare(first: Analysis, second: Analysis, known: Renames) -> Comparison:
    old, new, changes = _Side(first), _Side(second), []
    was_named, is_named = [own.service.section("node_templates") for own in (first, second)]
    renamed = renames.between(was_named, is_named, known.get(second.root, {}))
    was = {name: own for own, name in renamed.items()}
    for name, node in new.nodes.items():
        former = old.nodes.get(was.get(name, name))
        if former is None:
            effect, written = (
                Effect("none" if node.logical else "create"),
                dict(_flat(node.body, "")),
            )
            changes.append(_change(node, "added", [effect], "", _fields({}, written)))
            continue
        fields = _fields(old.fields(former), new.fields(node))
        if name in was:
            effect = _loss(node, "replace", "An instance is known by its node's name.")
            changes.append(_change(node, "renamed", [effect], was[name], fields))
        elif (effects := [] if node.logical else list(_effects(old, new, node, fields))) or fields:
            changes.append(_change(node, "changed", effects, name, fields))
    for name, node in old.nodes.items():
        if name not in new.nodes and name not in renamed:
            changes.append(_change(node, "removed", [_loss(node, "delete", "")], name, []))
    return Comparison(sorted(changes, key=gravity, reverse=True), list(_entries(first, second)))


def _entries(old: Analysis, new: Analysis) -> Iterator[EntryChange]:
    for path, source in new.run.sources.items():
        former = old.run.sources.get(old.root if path == new.root else path)
        if former and former.document is not source.document:
            before, after = dict(_named(former.document.root)), dict(_named(source.document.root))
            for name in after | before:
                if name not in before or name not in after:
                    yield EntryChange(path, name, "added" if name in after else "removed")
                elif plain(before[name]) != plain(after[name]):
                    yield EntryChange(path, name, "changed")


def _named(root: Node | None) -> Iterator[tuple[str, Node]]:
    for section, _, body, _ in entries(root).values():
        if section.endswith("_template"):
            yield from _named(body)
        elif section != "node_templates":
            inner = list(named(body) if section == "policies" else entries(body).values())
            yield from [(f"{section}.{own.name}", own.value) for own in inner] or [(section, body)]
