"""Build the tree from libyaml's events."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

import yaml
from yaml._yaml import CParser

from designer.engine.source import limits, scalars
from designer.engine.source.syntax import TOO_DEEP, YamlError, explain
from designer.engine.source.tree import Alias, Map, Node, Pair, Part, Scalar, Seq, looks_like_json

_PROPERTIES = re.compile(r"(?:[&!][^\s,\]}]*(?:\s|#[^\n]*)*)+")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]\w\w")
TOO_MANY = f"This file holds more than {limits.VALUES:,} values, counting what aliases repeat."
_new_pair = tuple.__new__


def parse_part(text: str, depth: int = 0, *, core: bool = False) -> Part:
    """Parse one YAML document. `depth` is how deep it stands in its file; `core` is YAML 1.2."""
    part = Part(text)
    # libyaml refuses the surrogate pairs that JSON uses; `_json_scalar` reads the real text.
    is_json = looks_like_json(text) and _is_json(text)
    parser = CParser(_SURROGATE.sub(r"\\ufffd", text) if is_json else text)
    try:
        _Builder(part, depth, is_json, core).run(parser.get_event)
    except yaml.YAMLError as error:
        raise explain(error, text) from error
    return part


def refuse_too_many(text: str) -> None:
    """Counting is much quicker than building, so a file that may be past the limit is counted."""
    if len(text) < 2 * limits.VALUES or sum(map(text.count, ",:\n[{")) < limits.VALUES // 2:
        return
    nodes = {yaml.ScalarEvent, yaml.MappingStartEvent, yaml.SequenceStartEvent}
    kinds = map(type, iter(CParser(text).get_event, None))
    with suppress(yaml.YAMLError):  # the real parse explains it
        if next(islice(filter(nodes.__contains__, kinds), limits.VALUES, None), None):
            raise YamlError(TOO_MANY, 0)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


class _Builder:
    def __init__(self, part: Part, depth: int, is_json: bool, core: bool) -> None:
        self.part = part
        self.room = limits.NESTING - depth
        self.is_json = is_json
        self.core = core
        self.resolve = scalars.resolve_core if core else scalars.resolve
        self.anchors: dict[str, Node] = {}
        self.measures: dict[Node, tuple[int, int]] = {}

    def run(self, next_event: Any) -> None:
        part, is_json, may_be_typed = self.part, self.is_json, scalars.MAY_BE_TYPED
        scalar_event, map_end, seq_end = (
            yaml.ScalarEvent,
            yaml.MappingEndEvent,
            yaml.SequenceEndEvent,
        )
        starts = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
        open_nodes: list[tuple[Any, list[Node]]] = []
        children: list[Node] = []
        size, most = 0, limits.VALUES
        while (event := next_event()) is not None:
            kind = type(event)
            if kind is scalar_event:
                value, style = event.value, event.style
                node: Node
                if event.anchor or event.tag or is_json or style in ("|", ">"):
                    node = self.unusual_scalar(event)
                else:
                    start = event.start_mark.index
                    if not style and value[:1] in may_be_typed:
                        value = _value(self.resolve, start, value)
                    node = Scalar(part, start, event.end_mark.index, value, style)
            elif kind in starts:
                if len(open_nodes) >= self.room:
                    raise YamlError(TOO_DEEP, event.start_mark.index)
                open_nodes.append((event, children))
                children = []
                continue
            elif kind is map_end or kind is seq_end:
                opening, siblings = open_nodes.pop()
                node = self.collection(opening, event, children, kind is map_end)
                children = siblings
            elif kind is yaml.AliasEvent:
                node = self.alias(event)
                weight, height = self.measure(node)
                size += weight
                part.repeated += weight
                if height + len(open_nodes) > self.room:
                    raise YamlError(TOO_DEEP, node.start)
            elif kind is yaml.DocumentStartEvent and children:
                message = "A second YAML document starts here. A file holds only one."
                raise YamlError(message, event.start_mark.index)
            else:
                continue
            children.append(node)
            size += 1
            if size > most:
                raise YamlError(TOO_MANY, node.start)
        part.root = children[0] if children else None
        part.size = size

    def unusual_scalar(self, event: Any) -> Scalar:
        text, start, end = self.part.text, event.start_mark.index, event.end_mark.index
        value, style = event.value, event.style
        if (event.anchor or event.tag) and (found := _PROPERTIES.match(text, start, end)):
            start = found.end()
        if self.is_json:
            value = _value(_json_scalar, start, text[start:end])
        elif event.tag:
            value = _value(scalars.construct, event.start_mark.index, event.tag, value)
        elif not style:
            value = _value(self.resolve, start, value)
        if style in ("|", ">"):
            # The end mark swallows the blank lines that follow; trailing spaces are content.
            end = start + len(text[start:end].rstrip())
            line_end = text.find("\n", end)
            end = len(text) if line_end < 0 else line_end
            if "+" in text[start : start + 3]:  # unless the header says to keep them
                end = max(end, text.rfind("\n", end, event.end_mark.index))
        node = Scalar(self.part, start, end, value, style)
        self.name(node, event)
        return node

    def collection(self, opening: Any, closing: Any, children: list[Node], is_map: bool) -> Node:
        part, flow = self.part, bool(opening.flow_style)
        start = opening.end_mark.index
        if flow:
            end = closing.end_mark.index
            if end > closing.start_mark.index:
                start -= 1
            else:  # `[a: b]` holds a map with no braces
                start, end = children[0].start, children[-1].end
        else:
            end = children[-1].end
            if is_map:
                start = children[0].start
            elif part.text[start : start + 1] != "-":
                start -= 1
        node: Node
        if is_map:
            node = self.mapping(start, end, children, flow)
        else:
            node = Seq(part, start, end, children, flow)
        if opening.anchor or opening.tag:
            if opening.tag not in (None, "!", scalars.TAG + ("map" if is_map else "seq")):
                message = f"A template cannot use the YAML tag {opening.tag}."
                raise YamlError(message, opening.start_mark.index)
            self.name(node, opening)
        return node

    def mapping(self, start: int, end: int, children: list[Node], flow: bool) -> Map:
        pairs: list[Pair] = []
        entries: dict[str, Pair] = {}
        merges: list[Pair] = []
        key: Any
        written: Any
        for key, written in zip(children[::2], children[1::2], strict=True):
            if type(key) is not Scalar or type(name := key.value) is not str:
                is_call = self.core and isinstance(key, Map | Seq)  # TOSCA's keys may be calls
                name = self.part.text[key.start : key.end] if is_call else _key_name(key)
            value = written.target if type(written) is Alias else written
            pair: Pair = _new_pair(Pair, (name, key, value, written))
            pairs.append(pair)
            if name == "<<" and type(key) is Scalar and not key.style:
                merges.append(pair)
                continue
            if name in entries:
                self.part.repeats.append((entries[name], pair))
            entries[name] = pair
        if merges:
            entries = _merged(merges) | entries
        return Map(self.part, start, end, pairs, entries, flow)

    def name(self, node: Node, event: Any) -> None:
        if not event.anchor:
            return
        if event.anchor in self.anchors:
            raise YamlError(f"The anchor &{event.anchor} is defined twice.", event.start_mark.index)
        self.anchors[event.anchor] = node
        self.part.anchors[node] = event.anchor

    def alias(self, event: Any) -> Alias:
        start = event.start_mark.index
        if event.anchor not in self.anchors:
            raise YamlError(f"No anchor &{event.anchor} is complete before this alias.", start)
        node = Alias(self.part, start, event.end_mark.index, self.anchors[event.anchor])
        self.part.aliases.append(node)
        return node

    def measure(self, node: Node) -> tuple[int, int]:
        """How many values a node expands to, and how deep."""
        if isinstance(node, Alias):
            node = node.target
        if isinstance(node, Scalar):
            # A long text that is repeated costs as much as many values.
            return 1 + (node.end - node.start) // 32, 0
        if node not in self.measures:
            below = node.items if isinstance(node, Seq) else []
            if isinstance(node, Map):
                below = [pair.value for pair in node.pairs]
            found = [self.measure(item) for item in below]
            height = max((height for _, height in found), default=0)
            self.measures[node] = 1 + sum(weight for weight, _ in found), 1 + height
        return self.measures[node]


def _value(read: Any, offset: int, *arguments: str) -> Any:
    try:
        return read(*arguments)
    except ValueError as error:
        raise YamlError(str(error), offset) from error


def _json_scalar(written: str) -> Any:
    if written[:1] == '"' and "\\" not in written:
        return written[1:-1]
    value = json.loads(written)
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise ValueError("This text has half of a surrogate pair.")
    return value


def _key_name(key: Node) -> str:
    target = key.target if isinstance(key, Alias) else key
    if not isinstance(target, Scalar):
        message = "A map or list stands where a key belongs. Quote text that has {{ }} in it."
        raise YamlError(message, key.start)
    return scalars.key_name(target.value)


def _merged(merges: list[Pair]) -> dict[str, Pair]:
    merged: dict[str, Pair] = {}
    for pair in merges:
        sources = pair.value.items if isinstance(pair.value, Seq) else [pair.value]
        for source in reversed(sources):
            if not isinstance(source, Map):
                raise YamlError("'<<' merges a map or a list of maps.", pair.written.start)
            merged.update(source.entries)
    return merged
