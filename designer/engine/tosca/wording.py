"""What a schema asks of a value, in words for messages and forms."""

from __future__ import annotations

from typing import Any

from designer.engine.source.tree import entries, items, plain
from designer.engine.tosca.modules import Written
from designer.engine.tosca.schemas import Schema
from designer.engine.tosca.types import Type

_NOUNS = {
    "string": "text",
    "integer": "a whole number",
    "float": "a number",
    "boolean": "true or false",
    "timestamp": "a time, such as 2027-01-31T09:30:00Z",
    "version": "a version, such as 1.0 or 2.1.3",
    "list": "a list",
    "map": "a map",
    "complex": "a map",
    "range": "two whole numbers in order",
    "bytes": "text in Base64",
    "nil": "null",
    "null": "null",
}


_WORDS = {
    "equal": "{}",
    "greater_than": "above {}",
    "greater_or_equal": "at least {}",
    "less_than": "below {}",
    "less_or_equal": "at most {}",
    "in_range": "from {}",
    "valid_values": "one of {}",
    "length": "{} long",
    "min_length": "at least {} long",
    "max_length": "at most {} long",
    "pattern": "text that matches {}",
    "matches": "text that matches {}",
}


def noun(kind: Type) -> str:
    units = ", ".join(list(kind.units)[:9])
    return _NOUNS.get(kind.base) or f"a number with its unit ({units})"


def _on_one_line(clause: Written) -> str:
    node = clause.node
    return " ".join(node.part.text[node.start : node.end].split())[:200]


def tests_of(schema: Schema) -> tuple[list[Any], list[str]]:
    """The only values that it may have, if they are listed, and its other tests in words."""
    choices, others = [], []
    for clause in (*(schema.type.schema.clauses if schema.type else ()), *schema.clauses):
        match plain(clause.node):
            case {"valid_values": list(values)} | {"$valid_values": ["$value", list(values)]}:
                choices = values
            case _:
                others.append(in_words(clause))
    return choices, others


def in_words(clause: Written) -> str:
    """Completes "must be"."""
    for name, pair in entries(clause.node).items():
        listed = items(pair.value)
        if name[:1] == "$" and (len(listed) != 2 or plain(listed[0]) != "$value"):
            break
        operand = listed[1] if name[:1] == "$" else pair.value
        if pattern := _WORDS.get(name.lstrip("$")):
            text = _on_one_line(Written(clause.module, operand))
            return pattern.format(
                text.strip("[] ").replace(", ", " to ") if "range" in name else text
            )
    return f"such that {_on_one_line(clause)}"
