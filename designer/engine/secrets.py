"""Find secrets that are written in a design's files, and take them out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from designer.engine import discovery
from designer.engine.hot import template
from designer.engine.hot.edits.context import Context
from designer.engine.hot.references import in_template
from designer.engine.model.reading import check_aliases
from designer.engine.model.words import snake, unique
from designer.engine.source import bundle
from designer.engine.source.documents import is_tosca
from designer.engine.source.files import File, Splice
from designer.engine.source.limits import InputError
from designer.engine.source.tree import (
    Lines,
    Map,
    Scalar,
    child,
    entries,
    path_at,
    plain,
    string,
    walk,
)
from designer.engine.tosca.check import check as check_tosca
from designer.engine.tosca.running.inputs import is_hidden

_KEY = re.compile(
    r"-----BEGIN ([A-Z ]{0,20}PRIVATE KEY)-----((?:(?!-----)[\s\S]){40,})-----END \1-----"
)
PURGED = "purged"


class Secret(NamedTuple):
    file: str
    line: int
    name: str
    """The hidden parameter; empty for a private key."""
    value: Any
    path: tuple[str | int, ...]
    """Where it is in the YAML. Empty if it cannot be moved by itself."""

    @property
    def key(self) -> str:
        """The same wherever it stands."""
        found = _KEY.search(str(self.value))
        return _bare(found[2]) if found else f"{self.name}={self.value!r}"


def _bare(body: str) -> str:
    return re.sub(r"\\n|\\r|[\s\\]", "", body)


def hidden_in(files: Mapping[str, File], path: str) -> dict[str, tuple[str, ...]]:
    """A template's hidden parameters or inputs, each with the place of its default."""
    text = files[path].text
    if is_tosca(text):
        topology = check_tosca(files, path).topology if "inputs" in text else None
        return {
            name: (topology.module.topology_key, "inputs", name, "default")
            for name in (topology.inputs if topology else ())
            if topology and is_hidden(topology, name)
        }
    if not re.search("hidden|noecho", text, re.IGNORECASE):
        return {}
    own = template.load(files, path)
    default = "default" if own.version.is_hot else "Default"
    hidden = (name for name, each in own.parameters.items() if each.hidden)
    return {name: (own.words.parameters, name, default) for name in hidden}


def find(files: Mapping[str, File], root: str) -> list[Secret]:
    check_aliases(files)
    roles = {path: discovery.role(files, path) for path in files}
    hidden: list[tuple[str, str]] = []
    found = []
    for path in files:
        with suppress(InputError):
            for name, place in hidden_in(files, path).items() if roles[path] == "template" else ():
                hidden.append((path, name))
                found += _written(files, path, name, place, movable=path == root)
    nested = {name for path, name in hidden if path != root}
    of_root = {name for path, name in hidden if path == root}
    for path in [own for own in files if roles[own] == "environment"]:
        for name in [own for own in _set_in(files, path) if own in nested or own in of_root]:
            is_root = name in of_root
            for section in ("parameters", "input_values"):
                found += _written(files, path, name, (section, name), movable=is_root)
            alone = is_root and name not in nested
            found += _written(files, path, name, ("parameter_defaults", name), movable=alone)
    known = {(own.file, own.key) for own in found}
    return found + [own for own in _keys(files, root) if (own.file, own.key) not in known]


def _set_in(files: Mapping[str, File], path: str) -> dict[str, None]:
    with suppress(InputError):
        sections = entries(bundle.read(files, path).document.root).values()
        return dict.fromkeys(name for own in sections for name in entries(own.value))
    return {}


def _written(
    files: Mapping[str, File], path: str, name: str, place: tuple[str, ...], *, movable: bool
) -> list[Secret]:
    with suppress(InputError):
        document = bundle.read(files, path).document
        node = child(document.root, *place)
        if node and (value := plain(node)) not in (None, "", [], {}, PURGED):
            return [Secret(path, document.line(node), name, value, place if movable else ())]
    return []


def _keys(files: Mapping[str, File], root: str) -> Iterator[Secret]:
    for path, file in files.items():
        if file.is_text and "PRIVATE KEY-----" in file.text:
            lines = Lines(file.text)
            for found in _KEY.finditer(file.text):
                value, place = found[0], ()
                with suppress(InputError):
                    value, place = _place_of_key(files, root, path, found.start()) or (value, place)
                yield Secret(path, lines.position(found.start())[0], "", value, place)


def _place_of_key(files: Mapping[str, File], root: str, path: str, offset: int) -> Any:
    """A value in a resource of the root, or a file that it alone reads, can be a parameter."""
    source = bundle.read(files, root)
    if path == root:
        place = path_at(source.document, offset)
        value = string(child(source.document.root, *place))
    else:
        named = [own for own in in_template(source) if own.path == path]
        if len(named) != 1:
            return None
        place, value = (
            path_at(source.document, source.document.span(named[0].node)[0]),
            files[path].raw,
        )
        place = place[:-1] if place[-1:] == ["get_file"] else []
    return (
        (value, tuple(place)) if value and place[:1] == ["resources"] and len(place) > 3 else None
    )


def move(context: Context, secret: Secret) -> str:
    """Take it out of the text. Returns the root parameter that a deployment must now fill."""
    if secret.name:
        context.workspace.edit(secret.file).remove(secret.path[:-1], [secret.path[-1]])
        return secret.name
    own = context.template
    name = unique(snake(f"{secret.path[1]}_private_key"), {*own.parameters, *own.resources})
    context.editor.set(secret.path, {"get_param": name})
    context.put(["parameters", name], {"type": "string", "hidden": True})
    return name


def purged(file: File, secret: Secret) -> File:
    """The file with every copy of the secret blanked out."""
    if not file.is_text:
        return file
    text = file.text
    places = [(*own.span(), PURGED) for own in _KEY.finditer(text) if _bare(own[2]) == secret.key]
    if secret.name and not places:
        try:
            document = bundle.read({"": file}, "").document
            wanted = {own for own in _leaves(secret.value) if own}
            for owner in walk(document.root):
                for name, pair in entries(owner).items() if isinstance(owner, Map) else ():
                    for node in walk(pair.value) if name == secret.name else ():
                        if isinstance(node, Scalar) and str(node.value) in wanted:
                            places.append((*document.span(node), f'"{PURGED}"'))
        except InputError:
            pass  # not YAML; the search below still finds it
    file = file.apply([Splice("", *own) for own in sorted(set(places), reverse=True)])
    for word in _leaves(secret.value):
        # A short value could be any word, so it goes only where it stands under its name.
        spots = re.finditer(re.escape(word), file.text) if len(word) >= 8 else ()
        file = file.apply([Splice("", *own.span(), PURGED) for own in spots][::-1])
    return file


def _leaves(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [leaf for own in inner for leaf in _leaves(own)]
    return [str(value)]
