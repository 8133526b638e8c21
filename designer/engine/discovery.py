"""Tell, in a heap of files, which are root templates and which settings go with them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from designer.engine.source import bundle
from designer.engine.source.bundle import SUFFIXES, Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, string
from designer.engine.tosca import versions

META_FILES = ("TOSCA.meta", "TOSCA-Metadata/TOSCA.meta")
_TYPE = re.compile(r"""\b[Tt]ype["']?:\s*["']?(\w{1,50}(?:::|\.\w{1,50}\.)[\w:.]{1,100})""")


def role(files: Files, path: str) -> str:
    """`template`, `environment` or `file`."""
    file = files.get(path) if path.lower().endswith(SUFFIXES) else None
    if file is None or not file.is_text:
        return "file"
    if versions.is_template(file.text):
        return "template"
    from designer.engine.hot import discovery as hot  # checking one TOSCA file never needs HOT

    own = hot.role(files, path)
    return "environment" if own == "file" and versions.is_settings(file.text) else own


def csar_entry(files: Files, folder: str = "") -> str:
    """The root that a TOSCA archive declares."""
    for name in META_FILES:
        file = files.get(posixpath.normpath(posixpath.join(folder, name)))
        if file and (found := re.search(r"(?m)^Entry-Definitions: *(.+)", file.text)):
            return posixpath.normpath(posixpath.join(folder, found[1].strip().strip("\"'")))
    return ""


def _named(files: Files, path: str, own_role: str) -> set[str]:
    source = bundle.read(files, path)
    if not versions.is_template(source.document.text):
        from designer.engine.hot import references

        find = references.in_template if own_role == "template" else references.in_environment
        return {reference.path for reference in find(source)}
    from designer.engine.tosca.loading import Import, imports_of

    listed = (own for own in imports_of(source.document.root) if isinstance(own, Import))
    return {bundle.resolve(path, string(own.node) or "") for own in listed}


def _is_part(files: Files, path: str) -> bool:
    """A TOSCA file that only defines types, or that stands for a node of another."""
    with suppress(InputError):
        document = bundle.read(files, path).document
        body = child(document.root, "service_template") or child(document.root, "topology_template")
        return versions.is_template(document.text) and (
            not body or bool(child(body, "substitution_mappings"))
        )
    return False


def roots(files: Files, paths: Iterable[str]) -> list[str]:
    """The templates that no other file uses, the likeliest to be the main one first."""
    roles = {path: role(files, path) for path in paths}
    used: set[str] = set()
    reach: dict[str, int] = {}
    for path, own in roles.items():
        with suppress(InputError):
            if own != "file":
                named = _named(files, path, own) - {path}
                used |= named
                reach[path] = len(named)
    templates = [path for path, own in roles.items() if own == "template"]
    unused = [path for path in templates if path not in used] or templates
    unused = [path for path in unused if not _is_part(files, path)] or unused
    return sorted(unused, key=lambda path: (path.count("/"), -reach.get(path, 0), path))


def environments_for(files: Files, root: str, paths: Iterable[str]) -> list[str]:
    file = files.get(root)
    if not (file and file.is_text and versions.is_template(file.text)):
        from designer.engine.hot import discovery as hot

        return hot.environments_for(files, root, paths)
    found = [
        path
        for path in paths
        if role(files, path) == "environment" and versions.is_settings(files.get(path).text)  # type: ignore[union-attr]
    ]
    return found if len(found) == 1 else []


def types_in(files: Mapping[str, File]) -> list[str]:
    """As they are written in any template, for members of groups too."""
    texts = (files[path].text for path in files if role(files, path) == "template")
    return sorted({name for text in texts for name in _TYPE.findall(text)})[:1000]
