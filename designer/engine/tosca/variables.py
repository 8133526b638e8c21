"""Keyword variables and input values, which are kept in a settings file beside the template."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from designer.engine.model import codes as common
from designer.engine.model.findings import Findings
from designer.engine.model.reading import Reading
from designer.engine.source.bundle import Source
from designer.engine.source.limits import InputError
from designer.engine.source.scalars import resolve_core
from designer.engine.source.tree import (
    Document,
    Map,
    Node,
    Pair,
    Scalar,
    Seq,
    child,
    entries,
    is_null,
    string,
)
from designer.engine.tosca import codes

SECTIONS = {
    "keyword_variables": "Each variable with its default. A template uses one as $NAME.",
    "variable_sets": "Named sets of other values. Every set is checked.",
    "use_set": "The set that is shown and deployed. With none, the defaults are.",
    "input_values": "Values for the template's inputs.",
}
MOST_SETS = 20
# TOSCA's functions are in lower case, so no variable can be taken for one.
NAME = re.compile(r"[A-Z][A-Z0-9_]*")


class Variable(NamedTuple):
    value: Any
    text: str


class Replaced(Scalar):
    """A variable's value, standing where its name is written."""

    __slots__ = ("text",)
    text: str

    @property
    def written(self) -> str:
        return self.text


class Settings:
    def __init__(self, reading: Reading, paths: Sequence[str]) -> None:
        self.defaults: dict[str, Variable] = {}
        self.sets: dict[str, dict[str, Variable]] = {}
        self.chosen = ""
        self.inputs: dict[str, tuple[Source, Pair]] = {}
        sources = [source for path in paths if (source := reading.read(path))]
        for source in sources:
            self._read(source, reading.found(source))
        for source in sources:
            self._check_names(source.document.root, reading.found(source))

    def _read(self, source: Source, found: Findings) -> None:
        root = source.document.root
        for name, key, value, _ in entries(root).values():
            if name not in SECTIONS:
                message = f"TOSCA settings have no section {name}."
                found.unknown(common.UNKNOWN_SECTION, key, name, SECTIONS, message)
            elif name != "use_set" and not (isinstance(value, Map) or is_null(value)):
                found.add(common.STRUCTURE, key, f"{name} must be a map of names.")
        self.defaults |= _values(child(root, "keyword_variables"), found)
        for name, pair in entries(child(root, "variable_sets")).items():
            if name not in self.sets and len(self.sets) == MOST_SETS:
                message = f"There can be at most {MOST_SETS} sets, as each is checked in full."
                found.add(codes.VARIABLE, pair.key, message)
                break
            self.sets[name] = self.sets.get(name, {}) | _values(pair.value, found)
        self.chosen = string(child(root, "use_set")) or self.chosen
        self.inputs |= {n: (source, own) for n, own in entries(child(root, "input_values")).items()}

    def _check_names(self, root: Node | None, found: Findings) -> None:
        for pair in entries(child(root, "variable_sets")).values():
            for name, key, _, _ in entries(pair.value).values():
                if name not in self.defaults:
                    message = f"{name} is not among the keyword_variables."
                    found.unknown(codes.VARIABLE, key, name, self.defaults, message)
        if (
            (node := child(root, "use_set"))
            and (name := string(node) or "")
            and name not in self.sets
        ):
            found.unknown(codes.VARIABLE, node, name, self.sets, f"There is no set {name}.")

    def values(self, set_name: str, given: Mapping[str, str]) -> dict[str, Variable]:
        if unknown := given.keys() - self.defaults.keys():
            raise InputError(f"{min(unknown)} is not among the keyword_variables of any settings.")
        typed = {name: Variable(resolve_core(text), text) for name, text in given.items()}
        return self.defaults | self.sets.get(set_name, {}) | typed


def _values(node: Node | None, found: Findings) -> dict[str, Variable]:
    values = {}
    for name, key, value, _ in entries(node).values():
        if not NAME.fullmatch(name):
            found.add(codes.VARIABLE, key, "A variable's name is in capitals, digits and _.")
        elif not isinstance(value, Scalar) or value.value is None:
            found.add(codes.VARIABLE, key, f"{name} needs one value: a word, a text or a number.")
        else:
            text = string(value) or value.written
            values[name] = Variable(value.value if value.style else resolve_core(text), text)
    return values


def applied(document: Document, values: Mapping[str, Variable]) -> Document:
    """The same text, read as if each scalar that is just `$NAME` held that variable's value."""
    if not values or document.root is None or "$" not in document.text:
        return document
    done: dict[Node, Node] = {}

    def convert(node: Node) -> Node:
        if node not in done:
            done[node] = node if node.part.text and "$" not in node.part.text else change(node)
        return done[node]

    def change(node: Node) -> Node:
        place = node.part, node.start, node.end
        if isinstance(node, Seq):
            return Seq(*place, [convert(item) for item in node.items], node.flow)
        if isinstance(node, Map):
            changed = {n: own._replace(value=convert(own.value)) for n, own in node.entries.items()}
            pairs = [changed.get(own.name, own) for own in node.pairs]
            return Map(*place, pairs, changed, node.flow)
        assert isinstance(node, Scalar)
        text = string(node) or ""
        if text[:1] != "$" or text[1:] not in values or node.style in ("|", ">"):
            return node
        new = Replaced(*place, values[text[1:]].value, node.style)
        new.text = values[text[1:]].text
        return new

    return Document(document.text, convert(document.root), document.bases)
