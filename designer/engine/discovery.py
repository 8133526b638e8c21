"""Tell, in a heap of files, which are root templates and which settings go with them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from weakref import WeakKeyDictionary

from designer.engine.source import bundle
from designer.engine.source.bundle import SUFFIXES, Files
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, string
from designer.engine.tosca import versions

META_FILES = ("TOSCA.meta", "TOSCA-Metadata/TOSCA.meta")
_TYPE = re.compile(r"""\b[Tt]ype["']?:\s*["']?(\w{1,50}(?:::|\.\w{1,50}\.)[\w:.]{1,100})""")
_roles: WeakKeyDictionary[File, str] = WeakKeyDictionary()


def role(files: Files, path: str) -> str:
    """`template`, `environment` or `file`."""
    file = files.get(path) if path.lower().endswith(SUFFIXES) else None
    return role_by_content(file) if file else "file"


def role_by_content(file: File) -> str:
    if file not in _roles:
        if versions.is_template(file.legible):
            return _roles.setdefault(file, "template")
        from designer.engine.hot import discovery as hot  # checking one TOSCA file never needs HOT

        own = hot.role(file)
        _roles[file] = "environment" if own == "file" and _is_settings(file) else own
    return _roles[file]


def _is_settings(file: File | None) -> bool:
    return file is not None and versions.is_settings(file.legible)


def csar_entry(files: Files, folder: str = "") -> str:
    """The root that a TOSCA archive declares."""
    for name in META_FILES:
        file = files.get(posixpath.normpath(posixpath.join(folder, name)))
        if file and (found := re.search(r"(?m)^Entry-Definitions: *(.+)", file.legible)):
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


def environments_for(files: Files, roots: list[str], paths: Iterable[str]) -> list[list[str]]:
    """For each root, the environment among `paths` that is plainly its own, or none."""
    candidates = [path for path in paths if role(files, path) == "environment"]
    if not candidates:
        return [[] for _ in roots]
    from designer.engine.hot.discovery import Environments

    settings = [path for path in candidates if _is_settings(files.get(path))]
    settings, of_hot = settings if len(settings) == 1 else [], Environments(files, candidates).of
    return [
        settings
        if (file := files.get(root)) and versions.is_template(file.legible)
        else of_hot(root)
        for root in roots
    ]


def types_in(files: Mapping[str, File]) -> list[str]:
    """As they are written in any template, for members of groups too."""
    texts = (files[path].legible for path in files if role(files, path) == "template")
    return sorted({name for text in texts for name in _TYPE.findall(text)})[:1000]
