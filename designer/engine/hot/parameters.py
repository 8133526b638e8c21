"""Read the declaration of a parameter, and its groups."""

from __future__ import annotations

from typing import Any, NamedTuple

from designer.engine.hot import catalogue, codes
from designer.engine.hot.catalogue import Version
from designer.engine.hot.constraints import to_number
from designer.engine.hot.keywords import check_keys, needs_version
from designer.engine.model import codes as common
from designer.engine.model import patterns
from designer.engine.model.fields import Constraint, Field, Kind
from designer.engine.model.findings import Findings, Rewrite
from designer.engine.model.words import listing
from designer.engine.source.tree import Map, Node, Pair, Seq, child, is_null, items, plain, string

KINDS: dict[str, Kind] = {
    "string": "string",
    "number": "number",
    "comma_delimited_list": "list",
    "json": "map",
    "boolean": "boolean",
}
_CFN_TYPES = dict(
    zip(("String", "Number", "CommaDelimitedList", "Json", "Boolean"), KINDS, strict=True)
)
_SLIPS = {
    **dict.fromkeys(("str", "text"), "string"),
    **dict.fromkeys(("integer", "int", "float"), "number"),
    **dict.fromkeys(("list", "array"), "comma_delimited_list"),
    **dict.fromkeys(("map", "dict", "object"), "json"),
    "bool": "boolean",
}
KEYS = ("type", "label", "description", "default", "hidden", "constraints", "immutable", "tags")
_CFN_KEYS = (
    *("Type", "Default", "NoEcho", "AllowedValues", "AllowedPattern", "MaxLength", "MinLength"),
    *("MaxValue", "MinValue", "Description", "ConstraintDescription", "Label"),
)
# In the order that Heat looks for them: it keeps only the first of an entry.
APPLIES_TO = {
    "range": ("number",),
    "length": ("string", "list", "map"),
    "modulo": ("number",),
    "allowed_values": ("string", "number", "boolean", "list"),
    "allowed_pattern": ("string",),
    "custom_constraint": ("string", "number", "boolean", "list"),
}


class Parameter(NamedTuple):
    name: str
    pair: Pair
    type: str
    field: Field
    default: Node | None = None
    label: str = ""
    hidden: bool = False


def read_parameter(pair: Pair, version: Version, found: Findings) -> Parameter:
    name, body = pair.name, pair.value
    if not isinstance(body, Map):
        found.add(common.STRUCTURE, pair.key, f"Parameter {name} must be a map with a type.")
        return Parameter(name, pair, "", Field("any"))

    def get(key: str) -> Node | None:
        return child(body, key if version.is_hot else key.title())

    check_keys(body, (*KEYS, "schema") if version.is_hot else _CFN_KEYS, "A parameter", found)
    type_name = _read_type(pair, get("type"), version, found)
    kind = KINDS.get(type_name, "any")
    if version.is_hot:
        rules = _read_constraints(get("constraints"), kind, version, found)
        hidden = bool(plain(get("hidden")))
        if (tags := body.entries.get("tags")) and not version.since("2018-03-02"):
            needs_version(tags.key, "A parameter's tags", "2018-03-02", found)
        elif tags and not isinstance(tags.value, Seq):
            found.add(common.STRUCTURE, tags.value, "tags must be a list.")
    else:
        rules = _read_cfn_constraints(body, kind, found)
        hidden = str(plain(child(body, "NoEcho"))).lower() == "true"
    default = None if is_null(get("default")) else get("default")
    field = Field(
        kind,
        required=default is None,
        default=plain(default),
        constraints=tuple(rules),
        update="forbidden" if plain(get("immutable")) else "in-place",
        converts=kind in ("list", "map"),
        help=(string(get("description")) or "").strip(),
    )
    return Parameter(name, pair, type_name, field, default, string(get("label")) or "", hidden)


def _read_type(pair: Pair, node: Node | None, version: Version, found: Findings) -> str:
    names = list(KINDS if version.is_hot else _CFN_TYPES)
    word = string(node) or ""
    if word in names:
        return _CFN_TYPES.get(word, word)
    message = f"The type of {pair.name} must be {listing(names)}."
    if node and version.is_hot and (meant := _SLIPS.get(word.lower())):
        fix = Rewrite(f"Change to {meant}", node, meant)
        found.add(codes.PARAMETER_TYPE, node, f"{message} Did you mean {meant}?", fix=fix)
    else:
        found.unknown(codes.PARAMETER_TYPE, node or pair.key, word, names, message)
    return ""


def _read_constraints(
    node: Node | None, kind: str, version: Version, found: Findings
) -> list[Constraint]:
    if node and not is_null(node) and not isinstance(node, Seq):
        found.add(codes.CONSTRAINT, node, "constraints must be a list: start each with '- '.")
    rules = []
    for entry in items(node):
        if not isinstance(entry, Map):
            found.add(codes.CONSTRAINT, entry, "A constraint must be a map, such as range: {…}.")
            continue
        known = check_keys(entry, (*APPLIES_TO, "description"), "A constraint", found)
        given = [entry.entries[name] for name in APPLIES_TO if name in entry.entries]
        if not given and known:
            message = "This item has no constraint. A description goes in the item it describes."
            found.add(codes.CONSTRAINT, entry, message)
        for ignored in given[1:]:
            message = f"Heat ignores {ignored.name} beside {given[0].name}. Give each its own item."
            found.add(codes.CONSTRAINT, ignored.key, message, "warning")
        if "modulo" in entry.entries and not version.since("2017-02-24"):
            needs_version(entry.entries["modulo"].key, "modulo", "2017-02-24", found)
        elif given:
            note = (string(child(entry, "description")) or "").strip()
            name, key, value, _ = given[0]
            rules += _constraint(name, plain(value), note, key, kind, found)
            if name == "custom_constraint":
                _check_custom_name(value, found)
    return rules


def _check_custom_name(node: Node, found: Findings) -> None:
    name = string(node)
    if name is not None and name not in catalogue.CUSTOM_CONSTRAINTS:
        message = f"Heat has no custom constraint {name}, so it refuses every value."
        found.unknown(codes.CONSTRAINT, node, name, catalogue.CUSTOM_CONSTRAINTS, message)


def _read_cfn_constraints(body: Map, kind: str, found: Findings) -> list[Constraint]:
    given = plain(body)
    arguments = {
        name: {end.lower(): given[end + word] for end in ("Min", "Max") if end + word in given}
        for name, word in (("range", "Value"), ("length", "Length"))
    }
    arguments["allowed_values"] = given.get("AllowedValues")
    arguments["allowed_pattern"] = given.get("AllowedPattern")
    note = str(given.get("ConstraintDescription", ""))
    return [
        rule
        for name, argument in arguments.items()
        if argument
        for rule in _constraint(name, argument, note, body, kind, found)
    ]


def _constraint(
    name: str, argument: Any, note: str, node: Node, kind: str, found: Findings
) -> list[Constraint]:
    try:
        if kind != "any" and kind not in APPLIES_TO[name]:
            types = [own for own, is_a in KINDS.items() if is_a in APPLIES_TO[name]]
            raise ValueError(f"applies only to a parameter of type {listing(types)}")
        argument = _argument(name, argument)
    except ValueError as error:
        found.add(codes.CONSTRAINT, node, f"{name} {error}.")
        return []
    if name == "custom_constraint" and argument not in catalogue.CUSTOM_CONSTRAINTS:
        return []
    return [Constraint(name.removesuffix("_constraint"), argument, note)]  # type: ignore[arg-type]


def _argument(name: str, argument: Any) -> Any:
    """Raises ValueError with the rest of a sentence that starts with the constraint's name."""
    if name == "allowed_values":
        if not isinstance(argument, list):
            raise ValueError("must be a list")
        return argument
    if name in ("allowed_pattern", "custom_constraint"):
        if not isinstance(argument, str):
            raise ValueError("must be text")
        if name == "allowed_pattern" and (why := patterns.problem(argument)):
            raise ValueError(f"is not a regular expression: {why}")
        return argument
    keys = ("step", "offset") if name == "modulo" else ("min", "max")
    if not isinstance(argument, dict) or not set(argument) <= set(keys):
        raise ValueError(f"must be a map with {listing(keys, 'and')}")
    try:
        first, second = (None if argument.get(k) is None else to_number(argument[k]) for k in keys)
    except ValueError as error:
        raise ValueError("takes numbers") from error
    if name == "modulo":
        if not first or second is None or first % 1 or second % 1:
            raise ValueError("needs a step other than 0 and an offset, both whole numbers")
        if abs(second) >= abs(first) or first * second < 0:
            raise ValueError("needs an offset smaller than the step, and of the same sign")
    elif first is None and second is None:
        raise ValueError("needs min or max")
    elif name == "length" and float in (type(first), type(second)):
        raise ValueError("takes whole numbers")
    return first, second


def check_groups(node: Node | None, parameters: dict[str, Parameter], found: Findings) -> None:
    if node is not None and plain(node) and not isinstance(node, Seq):
        found.add(codes.PARAMETER_GROUP, node, "parameter_groups must be a list.")
    grouped: set[str] = set()
    for group in items(node):
        members = child(group, "parameters")
        if not isinstance(members, Seq):
            found.add(codes.PARAMETER_GROUP, group, "A group needs a list called parameters.")
        for member in items(members):
            name = str(plain(member))
            if name not in parameters and not name.startswith("OS::"):
                message = f"There is no parameter {name}."
                found.unknown(codes.UNKNOWN_PARAMETER, member, name, parameters, message)
            elif name in grouped:
                found.add(codes.PARAMETER_GROUP, member, f"{name} is already in a group.")
            grouped.add(name)
