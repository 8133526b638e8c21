"""The files that a design's files name, found as the OpenStack client finds them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from designer.engine.hot.environment import registry_files
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.hot.template import VERSION_KEYS, is_template
from designer.engine.source import bundle
from designer.engine.source.bundle import Files, Source
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Node, Part, entries, string, walk


class Reference(NamedTuple):
    source: Source
    node: Node
    written: str
    path: str


def names_file(key: str, value: object) -> bool:
    """The client looks at every key, wherever it stands."""
    return isinstance(value, str) and (
        key == "get_file" or (key == "type" and value.endswith(TEMPLATE_SUFFIXES))
    )


def in_template(source: Source) -> list[Reference]:
    nodes = [node for part in source.document.bases for node in _in_part(part)]
    return [_reference(source, node, source.path) for node in nodes]


def _in_part(part: Part) -> list[Node]:
    found: list[Node] | None = part.memo.get(Reference)
    if found is None:
        text = part.text
        likely = "get_file" in text or ".yaml" in text or ".template" in text
        found = part.memo[Reference] = [
            pair.value
            for node in (walk(part.root) if likely else ())
            if isinstance(node, Map)
            for pair in node.pairs
            if names_file(pair.name, string(pair.value))
        ]
    return found


def in_environment(source: Source) -> list[Reference]:
    return [_reference(source, node, referrer) for node, referrer in registry_files(source)]


def _reference(source: Source, node: Node, referrer: str) -> Reference:
    written = string(node) or ""
    return Reference(source, node, written, bundle.resolve(referrer, written))


def as_template(files: Files, path: str) -> Source | None:
    """The file, if it is a template that parses. A file that `get_file` reads may be one."""
    file = files.get(path)
    if file is not None and file.is_text and is_template(file.text):
        with suppress(InputError):
            source = bundle.read(files, path)
            if not entries(source.document.root).keys().isdisjoint(VERSION_KEYS):
                return source
    return None


def reachable(files: Files, root: Source, environments: Sequence[Source]) -> Iterator[Reference]:
    pending = in_template(root) + [own for source in environments for own in in_environment(source)]
    seen = {root.path}
    for reference in pending:
        yield reference
        if reference.path not in seen:
            seen.add(reference.path)
            if nested := as_template(files, reference.path):
                pending += in_template(nested)
