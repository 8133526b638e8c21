"""A design as Heat's API takes it, and Heat's complaints traced back to the text."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from designer.engine.hot import references
from designer.engine.hot.stack import Stack
from designer.engine.source import bundle
from designer.engine.source.bundle import Files, Source
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Node, Seq, child, entries, plain

# Heat refuses to fetch this scheme for a user, so a file that we failed to send is an error.
_PREFIX = "file:///design/"


def request_body(
    files: Files, root: str, environments: Sequence[str], keys: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Heat's `files` is flat, so each reference becomes the file's path, or its entry in `keys`."""

    def key_of(path: str) -> str:
        return (keys or {}).get(path, _PREFIX + path)

    source, sources = bundle.read(files, root), [bundle.read(files, own) for own in environments]
    sent = {
        key_of(own.path): json.dumps(_rewritten(own, references.in_environment(own), key_of))
        for own in sources
    }
    for reference in references.reachable(files, source, sources):
        file, key = files.get(reference.path), key_of(reference.path)
        if file is None:
            raise InputError(
                f"{reference.written} is not in the design. Add it as {reference.path}."
            )
        if key in sent:
            continue
        if nested := references.as_template(files, reference.path):
            sent[key] = json.dumps(_rewritten(nested, references.in_template(nested), key_of))
        else:
            sent[key] = file.raw if file.is_text else base64.encodebytes(file.data).decode()
    body = {"template": _rewritten(source, references.in_template(source), key_of), "files": sent}
    if environments:
        body["environment_files"] = list(map(key_of, environments))
    return body


def _rewritten(
    source: Source, named: list[references.Reference], key_of: Callable[[str], str]
) -> Any:
    keys = {own.node: key_of(own.path) for own in named}

    def convert(node: Node | None) -> Any:
        if isinstance(node, Map):
            return {name: convert(pair.value) for name, pair in node.entries.items()}
        if isinstance(node, Seq):
            return [convert(item) for item in node.items]
        return keys[node] if node in keys else plain(node)

    return convert(source.document.root) or {}


class Blame(NamedTuple):
    message: str
    file: str = ""
    line: int = 0
    resource: str = ""


def blame(stack: Stack, message: str) -> Blame:
    """Heat names a place as `resources.a<file>.resources.b.properties.c`, and gives no line."""
    template, node, first = stack.template, None, ""
    current: Stack | None = stack
    for step in re.finditer(
        r"resources(?:\.([^.:<\s\[]+)|\[\d+\])(?:\.properties\.([^.:\s\[]+))?", message
    ):
        resource = current.resources.get(step[1]) if current else None
        if current and resource:
            template, first = current.template, first or resource.name
            pair = entries(child(resource.pair.value, template.words.properties)).get(step[2])
            node = (pair or resource.pair).key
            current = next(
                (own.stack for own in current.nested if own.instance.names[0] == step[1]), None
            )
    named = re.search(r"Parameter '([^']+)'|Parameter \(([^)]+)\)", message)
    if node is None and named and (parameter := template.parameters.get(named[1] or named[2])):
        node = parameter.pair.key
    text, document = message.replace(_PREFIX, "").replace(": : ", ": "), template.source.document
    if node is None:
        return Blame(text)
    return Blame(text, template.path, document.lines.position(document.span(node)[0])[0], first)
