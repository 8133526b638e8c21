"""Read a root file and all that it imports."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from designer.engine.model import codes as common
from designer.engine.model.diagnostics import Fix
from designer.engine.model.findings import Findings
from designer.engine.model.reading import Reading
from designer.engine.model.words import listing
from designer.engine.source import bundle, documents
from designer.engine.source.bundle import Files, Source
from designer.engine.source.documents import TOSCA_KEY
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Node, child, entries, items, plain, string
from designer.engine.tosca import codes, shapes, variables, versions
from designer.engine.tosca.modules import Declared, Module, Vocabulary
from designer.engine.tosca.types import Type

SIMPLE_PROFILE = "org.oasis-open.simple:2.0"
_SIMPLE_NAMES = (SIMPLE_PROFILE, "org.oasis-open.tosca.simple:2.0")
_RENAMED = {"BlockStorage": "Storage.BlockStorage", "ObjectStorage": "Storage.ObjectStorage"}


class Import(NamedTuple):
    node: Node
    """The text that names the file or the profile."""
    is_profile: bool
    prefix: str
    repository: Node | None


def imports_of(root: Node | None) -> Iterator[Import | Node]:
    """A bare node is an entry that names nothing, or too much."""
    for item in items(child(root, "imports")):
        body, named = item, entries(item)
        if len(named) == 1 and named.keys().isdisjoint(("url", "file", "profile", "repository")):
            body = next(iter(named.values())).value  # 1.0 gives each import a name
        file, profile = child(body, "url") or child(body, "file"), child(body, "profile")
        node, repository = (file or profile) if entries(body) else body, child(body, "repository")
        if node is None or not string(node) or (profile and (file or repository)):
            yield item
        else:
            prefix = string(child(body, "namespace") or child(body, "namespace_prefix"))
            yield Import(node, profile is not None, prefix or "", repository)


def shipped(name: str) -> str:
    path = os.path.join(os.path.dirname(__file__), "profiles", name)
    with open(path, encoding="utf-8") as stream:
        return stream.read()


@cache
def normative(version: tuple[int, int]) -> Module:
    """The types of 1.3, under what another version says otherwise."""
    layers = {(1, 3): [], (1, 2): ["1.2"], (2, 0): ["2.0"]}.get(version, ["1.2", "1.1"])
    names = [f"simple-{own}.yaml" for own in ("1.3", *layers)]
    sources = [Source(name, documents.parse_whole(shipped(name))) for name in names]
    module = Module(sources[0], (1, 3), Findings())
    module.built_in = True
    for source in sources:
        _declare(module, source.document.root)
    if version < (1, 2):
        offers = module.own["capability_type"]
        offers["tosca.capabilities.Compute"] = offers["tosca.capabilities.Container"]
    for kind, types in module.own.items():
        full, short = dict(types), {_short(name): own for name, own in types.items()}
        if kind == "node_type":
            short |= {old: short[new] for old, new in _RENAMED.items()}
            old_names = {f"tosca.nodes.{old}": short[old] for old in _RENAMED}
            full = old_names | full if version < (1, 2) else full | old_names
        module.own[kind] = short | full if version[0] == 2 else full | short
        module.own[kind] |= {f"tosca:{name}": own for name, own in short.items()}
    if version[0] == 2:
        own = module.own["interface_type"]
        own |= {"Lifecycle.Standard": own["Standard"], "Relationship.Configure": own["Configure"]}
    return module


def _short(name: str) -> str:
    return re.sub(r"^tosca\.\w+\.((network|node\.lifecycle|relationship)\.)?", "", name)


def _declare(module: Module, root: Node | None) -> None:
    for kind in versions.KINDS:
        module.own.setdefault(f"{kind}_type", {}).update(
            (name, Type(kind, module, pair))
            for name, pair in entries(child(root, f"{kind}_types")).items()
        )
    for kind, section in (("repository", "repositories"), ("function", "functions")):
        listed = entries(child(root, section)).items()
        module.own[kind] = {name: Declared(module, pair) for name, pair in listed}


class Library(Reading):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.variables: Mapping[str, variables.Variable] = {}
        self.modules: dict[str, Module] = {}
        self._profiles: dict[str, str] | None = None

    def load(self, root: str, values: Mapping[str, variables.Variable]) -> Module | None:
        self.variables = values
        if (first := self._module(root)) is None:
            return None
        files, built_in = [first], set()
        for module in files:
            for own in imports_of(module.root):
                known = len(self.modules)
                if not isinstance(own, Import):
                    wanted = "either a url or a profile" if module.major == 2 else "a file"
                    module.found.add(codes.IMPORT, own, f"An import names {wanted}.")
                elif imported := self._import(module, own, root):
                    module.imports.append((own.prefix, imported))
                    if imported.built_in:
                        built_in.add(imported)
                    elif len(self.modules) > known:
                        files.append(imported)
        vocabulary = _vocabulary([*files, *built_in])
        incomplete = any(module.incomplete for module in files)
        for module in files:
            module.incomplete = incomplete
            # Processors of 1.x keep one table of names, and files rely on that.
            if module.major == first.major == 1:
                module.fallbacks = [normative(first.version), first]
            elif module.major == 1:
                module.fallbacks = [normative(module.version)]
            module.settle(vocabulary)
        return first

    def _module(self, path: str, importer: Module | None = None) -> Module | None:
        if path in self.modules or path in self.unreadable:
            return self.modules.get(path)
        self.reachable.append(path)
        source = self.read(path)
        if source is None:
            return None
        if not isinstance(source.document.root, Map):
            self.note(path, InputError(f"This should be a map that starts with {TOSCA_KEY}."))
            return None
        found = self.found(source)
        source = Source(path, variables.applied(source.document, self.variables))
        root = source.document.root
        assert isinstance(root, Map)
        module = self.modules[path] = Module(source, _version(root, found, importer), found)
        problems, references = shapes.check(root, module.major)
        found.items += problems
        module.references = list(references)
        _declare(module, root)
        return module

    def _import(self, module: Module, own: Import, root: str) -> Module | None:
        written = string(own.node) or ""
        if own.is_profile and written in _SIMPLE_NAMES:
            return normative((2, 0))
        path = self._profile(module, own) if own.is_profile else self._path(module, own, root)
        imported = self._module(path, module) if path else None
        module.incomplete |= imported is None
        return imported

    def _path(self, module: Module, own: Import, root: str) -> str:
        written, referrer = string(own.node) or "", module.path
        if own.repository:
            declared = module.find("repository", string(own.repository))
            body = declared and declared.pair.value
            base = string(child(body, "url") or body)
            if base is None or bundle.is_url(written):
                message = (
                    "An import from a repository needs a relative path, and a fixed url there."
                )
                module.found.add(codes.IMPORT, own.repository, message)
                return ""
            written, referrer = f"{base.rstrip('/')}/{written.lstrip('/')}", declared.module.path
        path = bundle.resolve(referrer, written.removeprefix("file:").removeprefix("//"))
        if written.startswith("/"):  # from the top of the archive, which a command line lacks
            beside = posixpath.normpath(posixpath.dirname(root) + written)
            path = beside if "/" in root and self.files.get(beside) else path.lstrip("/")
        if not own.repository:
            module.import_nodes.append((own.node, path))
        if self.files.get(path) is None:
            self.miss(module.source, own.node, written, path)
            return ""
        return path

    def _profile(self, module: Module, own: Import) -> str:
        """Any file of the design can define one."""
        if self._profiles is None:
            self._profiles = {
                name: path
                for path, root in candidates(self.files, module.path, "profile")
                if (name := string(child(root, "profile")))
            }
        name = string(own.node) or ""
        if name not in self._profiles:
            message = f"No file of this design defines the profile {name}. Add the one that does."
            module.found.unknown(
                codes.IMPORT, own.node, name, [*self._profiles, SIMPLE_PROFILE], message
            )
        return self._profiles.get(name, "")


def _vocabulary(modules: list[Module]) -> Vocabulary:
    owners: dict[tuple[str, str], set[Module]] = {}
    for module in modules:
        for kind, things in module.own.items():
            for name in things:
                owners.setdefault((kind, name), set()).add(module)
    prefixes = {prefix for module in modules for prefix, _ in module.imports if prefix}
    return Vocabulary(owners, tuple(prefixes))


def candidates(files: Files, near: str, word: str) -> Iterator[tuple[str, Node | None]]:
    """The TOSCA files of the design that mention a word, for what is found by name or type."""
    for path in bundle.paths_near(files, near):
        file = files.get(path) if path.endswith((".yaml", ".yml", ".json")) else None
        if file and file.is_text and word in file.text and documents.is_tosca(file.text):
            try:
                yield path, bundle.read(files, path).document.root
            except InputError:
                continue


def _version(root: Map, found: Findings, importer: Module | None) -> tuple[int, int]:
    pair = root.entries.get(TOSCA_KEY)
    likely = "tosca_simple_yaml_1_3" if "topology_template" in root.entries else versions.NEWEST
    if pair is None and importer and importer.major == 1:
        found.add(common.VERSION, root, f"This file lacks its {TOSCA_KEY}.", "warning")
        return importer.version
    if pair is None:
        fix = Fix(f"Add {TOSCA_KEY}", {"op": "set", "path": [TOSCA_KEY], "value": likely})
        message = f"A TOSCA file starts with its version: {TOSCA_KEY}: {likely}."
        found.add(common.VERSION, root.pairs[0].key if root.pairs else root, message, fix=fix)
        return versions.VERSIONS[likely]
    written = str(plain(pair.value))
    if (number := versions.number(written)) is None:
        message = f"{written} is not a version of TOSCA. Use {listing(versions.VERSIONS)}."
        found.unknown(common.VERSION, pair.value, written, versions.VERSIONS, message)
    elif root.pairs[0] is not pair and not root.flow:  # JSON's keys have no order
        found.add(common.VERSION, pair.key, f"{TOSCA_KEY} must be the file's first key.")
    return number or versions.VERSIONS[likely]
