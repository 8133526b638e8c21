"""Check a type with its properties, and so on down through the members of groups."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from designer.engine.hot import catalogue, codes, providers, rules
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.environment import extension_message
from designer.engine.hot.instances import Instance, Props
from designer.engine.hot.properties import Checker, Steps
from designer.engine.hot.scope import Resolved
from designer.engine.hot.values import MOST_VALUES, Unknown, may_be, weigh
from designer.engine.model import budget
from designer.engine.model import codes as common
from designer.engine.model.spelling import hint

_DEEPEST = 6
_MOST_COPIES = 10**18
_REPLACEMENTS = {
    "OS::Neutron::LBaaS::": "OS::Octavia::",
    "OS::Nova::FloatingIP": "OS::Neutron::FloatingIP",
    "OS::Glance::Image": "OS::Glance::WebImage",
    "OS::Designate::Domain": "OS::Designate::Zone",
}


def instantiate(
    checker: Checker,
    written: str,
    values: Any,
    path: Steps,
    names: tuple[str, ...],
    count: int | None = 1,
    type_path: Steps | None = None,
) -> Iterator[Instance]:
    """`path` leads to the properties. The first instance is this one, the rest its members."""
    ev = checker.ev
    resolved: Resolved = ev.ask(*ev.scope.type_question(written, names))
    type_path = type_path or (*path[:-1], ev.scope.template.words.type)
    kind = resolved.type
    _check_type(checker, written, resolved, type_path)
    if kind is None:
        return
    checked = None
    checker.owner, checker.kind = written, kind.name
    if isinstance(values, dict) and not kind.placeholder:
        checked = checker.check_map(kind.properties, values, path)
        props = Props(checker, checked, path)
        if kind.template:
            providers.check_lists(props, kind)
        rules.check_instance(kind, props)
    elif values is not None and not may_be(values, "map", "null") and not kind.placeholder:
        checker.report(common.STRUCTURE, path, "properties must be a map.")
    yield Instance(kind, checked, path, names, count, ev.found.dormant, resolved.mapping)
    if checked and len(names) < _DEEPEST and kind.name in _GROUPS:
        yield from _GROUPS[kind.name](Props(checker, checked, path), names, count)


def _check_type(checker: Checker, written: str, resolved: Resolved, path: Steps) -> None:
    kind, cloud = resolved.type, checker.ev.ask("cloud")
    if resolved.is_file:
        # A file that is missing or unreadable is reported where it is named.
        if kind and resolved.mapping and (why := providers.interface_problem(kind, written)):
            checker.report(codes.FACADE, path, why)
    elif kind is None:
        _unknown_type(checker, written, resolved.name, path, on_cloud=cloud is not None)
    elif cloud and not cloud.offers(kind):
        cloud.report_missing(checker, path, f"type {kind.name}")
    elif kind.status != "supported":
        _retired_type(checker, kind, path)


def _unknown_type(
    checker: Checker, written: str, name: str, path: Steps, *, on_cloud: bool
) -> None:
    if "::" not in name and "." in name:
        if name == written:
            checker.report(codes.NESTED_EXTENSION, path, extension_message(name))
        return
    known = checker.ev.scope.registry.types
    message = f"There is no type {name}."
    if name != written:
        message = f"The environment maps {written} to {name}, and there is no such type."
    foreign = name.count("::") > 1 and "::".join(name.split("::")[:2]) not in catalogue.NAMESPACES
    if foreign and not on_cloud and not hint(name, known):
        message = f"{name} is not built in. It needs a mapping in an environment, or a plug-in."
        checker.report(codes.UNKNOWN_TYPE, path, message, "warning")
        checker.ev.found.volatile = True
    else:
        spot = checker.spot(path)
        checker.ev.found.unknown(
            codes.UNKNOWN_TYPE, spot.node, name, known, message, parameter=spot.parameter
        )


def _retired_type(checker: Checker, kind: ResourceType, path: Steps) -> None:
    state = "is retired" if kind.status == "hidden" else f"is {kind.status}"
    message = f"{kind.name} {state}" + (
        ": Heat accepts it and builds nothing." if kind.placeholder else "."
    )
    successors = [
        kind.name.replace(old, new) for old, new in _REPLACEMENTS.items() if old in kind.name
    ]
    if successor := kind.successor or next(iter(successors), None):
        message += f" Use {successor}."
    checker.report(
        codes.RETIRED_TYPE, path, message, "info" if kind.status == "unsupported" else None
    )


def _times(outer: int | None, size: Any) -> int | None:
    return (
        max(0, min(outer * size, _MOST_COPIES))
        if outer is not None and isinstance(size, int)
        else None
    )


def _member(
    group: Props, key: str, names: tuple[str, ...], count: int | None, size: Any, values: Any
) -> Iterator[Instance]:
    definition = group[key]
    if isinstance(definition.get("type"), str):
        path = (*group.path, key, "properties")
        # Heat does not look at the member of an empty group.
        with group.checker.ev.guarded(True, taken=size != 0):
            total = _times(count, size)
            members = list(
                instantiate(group.checker, definition["type"], values, path, (*names, "0"), total)
            )
        yield from members


def _resource_group(group: Props, names: tuple[str, ...], count: int | None) -> Iterator[Instance]:
    if definition := group["resource_def"]:
        values = definition.get("properties") or {}
        if isinstance(values, dict):
            values = {name: value for name, value in values.items() if value is not None}
        word = group["index_var"]
        small = word and weigh(values)[1] <= MOST_VALUES
        values = indexed(values, word, "0") if small else Unknown("map")
        yield from _member(group, "resource_def", names, count, group["count"], values)


def indexed(value: Any, word: str, index: str) -> Any:
    """As one member gets it."""
    if isinstance(value, dict):
        return {key: indexed(own, word, index) for key, own in value.items()}
    if isinstance(value, list):
        return [indexed(own, word, index) for own in value]
    if type(value) is Unknown and value.options:
        return Unknown(
            value.kind, options=tuple(indexed(own, word, index) for own in value.options)
        )
    return value.replace(word, index) if isinstance(value, str) else value


def _scaling_group(group: Props, names: tuple[str, ...], count: int | None) -> Iterator[Instance]:
    definition = group["resource"]
    if definition is None:
        return
    if "type" not in definition:
        group.refuse("resource", "resource needs a type.", codes.MISSING_PROPERTY)
    size = group["min_size"] if group.absent("desired_capacity") else group["desired_capacity"]
    yield from _member(group, "resource", names, count, size, definition.get("properties") or {})


def _chain(group: Props, names: tuple[str, ...], count: int | None) -> Iterator[Instance]:
    values = group.values.get("resource_properties", {})
    path = (*group.path, "resource_properties")
    cost = 20 + weigh(values)[1]
    for index, written in enumerate(group["resources"] or ()):
        if isinstance(written, str):
            # Every member gets the same values, which may describe another chain.
            if index and not budget.spend("nested", cost):
                values = Unknown("map")
            where, member = (*group.path, "resources", index), (*names, str(index))
            yield from instantiate(group.checker, written, values, path, member, count, where)


_GROUPS = {
    "OS::Heat::ResourceGroup": _resource_group,
    "OS::Heat::AutoScalingGroup": _scaling_group,
    "OS::Heat::ResourceChain": _chain,
}
