"""Check a file against the grammar, and collect the names that it uses."""

from __future__ import annotations

from typing import Any

from designer.engine.model import codes as common
from designer.engine.model.findings import Finding, Findings, Rewrite
from designer.engine.source.tree import Map, Node, Pair, Scalar, Seq, entries, is_null, string
from designer.engine.tosca import codes, grammar, measures

Reference = tuple[str, Scalar]
"""The kinds that a name may be of, parted by bars, and the name."""
_NOUNS = {"text": "text", "flag": "true or false", "count": "a whole number", "number": "a number"}
_UNCHECKED = ("any", "value")
_MAY_BE_EMPTY = ("operation", "assigned_operation", "property", "attribute", "parameter")


def check(root: Node, major: int) -> tuple[list[Finding], list[Reference]]:
    return _Walk(major).remembered("file", root, root, "The file")


class _Walk:
    def __init__(self, major: int) -> None:
        self.major = major
        self.constructs = grammar.constructs(major)
        self.found = Findings()
        self.references: list[Reference] = []

    def remembered(
        self, shape: str, node: Node, key: Node, name: str
    ) -> tuple[list[Finding], list[Reference]]:
        # By place: keyword variables make new nodes at every check, which must not pile up here.
        memo, question = node.part.memo, (_Walk, node.start, node.end, shape, self.major)
        known = memo.get(question)
        if known is None or known[0] is not node:
            own = _Walk(self.major)
            own.check(shape, node, key, name)
            known = memo[question] = node, own.found.items, own.references
        return known[1], known[2]

    def wrong(self, node: Node, key: Node, name: str, noun: str) -> None:
        place = node if isinstance(node, Scalar) and node.end > node.start else key
        self.found.add(common.STRUCTURE, place, f"{name} must be {noun}.")

    def check(self, shape: str, node: Node, key: Node, name: str) -> None:
        construct = self.constructs.get(shape)
        if construct and type(node) is Map:
            if shape not in grammar.DEFINITIONS or grammar.is_definition(node, self.major):
                self.construct(shape, construct, node, key, name)
        elif type(node) is Scalar and node.value is None and self.may_be_empty(shape):
            pass
        elif construct and construct.short:
            self.check(construct.short, node, key, name)
        elif construct:
            self.wrong(node, key, name, "a map")
        elif shape[0] == "@":
            if type(getattr(node, "value", None)) is str:
                self.references.append((shape[1:], node))  # type: ignore[arg-type]
            else:
                self.wrong(node, key, name, "a name")
        elif shape[0] == "{":
            self.names(shape[1:-1], node, key, name)
        elif shape[0] in "[<":
            self.listed(shape, node, key, name)
        elif shape not in _UNCHECKED:
            self.leaf(shape, node, key, name)

    def may_be_empty(self, shape: str) -> bool:
        return shape in _MAY_BE_EMPTY if self.major == 2 else shape[0] != "@"

    def construct(
        self, shape: str, own: grammar.Construct, node: Map, key: Node, name: str
    ) -> None:
        if shape in ("implementation", "artifact", "repository") and _is_call(node):
            return
        keys = own.keys
        for word, word_node, value, _ in node.entries.values():
            inner = keys.get(word) or own.other
            if not inner:
                self.unknown(shape, word, word_node)
            elif inner != "value":
                self.check(inner, value, word_node, word)
        for word in own.required:
            if word not in node.entries and shape != "file":
                self.found.add(common.STRUCTURE, key, f"{name} needs {word}.")

    def unknown(self, shape: str, word: str, node: Node) -> None:
        noun = shape.removeprefix("assigned_").replace("_", " ")
        message = f"{'An' if noun[0] in 'aeio' else 'A'} {noun} has no key {word}."
        rule = common.UNKNOWN_SECTION if shape == "file" else common.UNKNOWN_KEY
        other = grammar.constructs(3 - self.major)[shape]
        if word in other.keys:
            message += f" That belongs to TOSCA {'1.x' if self.major == 2 else '2.0'}."
        elif "operations" in other.keys:
            message += " Operations stand under operations."
        self.found.unknown(rule, node, word, self.constructs[shape].keys, message)

    def names(self, shape: str, node: Node, key: Node, name: str) -> None:
        if not isinstance(node, Map):
            self.wrong(node, key, name, "a map of names" + ". Write {} for none" * is_null(node))
        elif shape not in _UNCHECKED:
            for pair in node.entries.values():
                self.entry(shape, pair, apart=pair.value.part is not node.part)

    def entry(self, shape: str, pair: Pair, *, apart: bool = False) -> None:
        name, key, value, _ = pair
        if self.major == 2 and shape != "number" and not string(getattr(key, "target", key)):
            self.found.add(common.STRUCTURE, key, "A name must be text, and cannot be empty.")
        if apart:
            found, references = self.remembered(shape, value, key, name)
            self.found.items += found
            self.references += references
        else:
            self.check(shape, value, key, name)

    def listed(self, shape: str, node: Node, key: Node, name: str) -> None:
        if not isinstance(node, Seq):
            self.wrong(node, key, name, "a list, with a dash before each entry")
            return
        for item in node.items:
            if shape[0] == "[":
                self.check(shape[1:-1], item, item, f"An entry of {name}")
            elif isinstance(item, Map) and len(item.entries) == 1:
                self.entry(shape[1:-1], *item.entries.values())
            else:
                self.wrong(item, item, f"An entry of {name}", "one name, with the rest indented")

    def leaf(self, shape: str, node: Node, key: Node, name: str) -> None:
        value = node.value if isinstance(node, Scalar) else node
        if shape == "target":
            if isinstance(node, Seq) and len(node.items) == 2 and self.major == 2:
                self.check("@node", node.items[0], key, name)
            else:
                self.check("@node|node_type", node, key, name)
        elif shape == "names":
            self.check("[text]" if isinstance(node, Seq) else "text", node, key, name)
        elif shape == "anchored":
            self.check("{any}", node, key, name)
            for word, word_node, block, _ in entries(node).values() if self.major == 2 else ():
                if "&" not in block.part.text[word_node.end : block.end]:
                    self.wrong(word_node, word_node, word, f"given an anchor, such as &{word}")
        elif shape == "metadata":
            self.metadata(node, key)
        elif shape == "range":
            if measures.bounds(node) is None:
                self.wrong(node, key, name, "two whole numbers in order, such as [1, UNBOUNDED]")
        elif shape == "version":
            self.version(node, key, name)
        elif shape == "flag" and self.major == 1 and value in measures.OLD_FLAGS:
            pass
        elif not _fits(shape, value) or (shape == "flag" and self.major == 2 and _loud(node)):
            self.wrong(node, key, name, _NOUNS[shape])

    def version(self, node: Node, key: Node, name: str) -> None:
        text = (string(node) or node.written) if isinstance(node, Scalar) else ""
        if measures.version(text) is None:
            self.wrong(node, key, name, "a version, such as 1.0 or 2.1.3")
        elif self.major == 2 and not string(node):
            fix = Rewrite("Quote it", node, f'"{text}"')
            message = "Other processors read this version as a number."
            self.found.add(codes.PORTABILITY, node, message, fix=fix)

    def metadata(self, node: Node, key: Node) -> None:
        if isinstance(node, Scalar) and self.major == 1:
            self.found.add(codes.PORTABILITY, node, "metadata should be a map.")
        elif not isinstance(node, Map):
            self.wrong(node, key, "metadata", "a map")
        elif self.major == 1:
            for name, word, value, _ in node.entries.values():
                if name == "template_version" and not is_null(value):
                    self.version(value, word, name)
                elif name in ("template_name", "template_author") and not isinstance(value, Scalar):
                    self.wrong(value, word, name, "text")


def _is_call(node: Map) -> bool:
    return len(node.entries) == 1 and next(iter(node.entries)).startswith(("$", "get_", "concat"))


def _loud(node: Node) -> bool:
    return isinstance(node, Scalar) and node.written not in ("true", "false")


def _fits(shape: str, value: Any) -> bool:
    if shape == "count":
        return type(value) is int and value >= 0
    return type(value) in {"text": (str,), "flag": (bool,), "number": (int, float)}[shape]
