"""A template's sections, as far as they can be read without any values."""

from __future__ import annotations

import re

from designer.engine.hot import catalogue, keywords
from designer.engine.hot.catalogue import HOT_KEY, Version
from designer.engine.hot.parameters import check_groups, read_parameter
from designer.engine.model import codes as common
from designer.engine.model.diagnostics import Fix
from designer.engine.model.findings import Findings
from designer.engine.model.words import listing
from designer.engine.source import bundle
from designer.engine.source.bundle import Files, Source
from designer.engine.source.limits import InputError
from designer.engine.source.tree import Map, Pair, child, entries, plain, string

VERSION_KEYS = (HOT_KEY, "HeatTemplateFormatVersion", "AWSTemplateFormatVersion")
_CFN_SECTIONS = (*VERSION_KEYS[1:], "Description", "Mappings", "Parameters", "Resources", "Outputs")
_VERSION = re.compile(
    rf"""(?m)(^|\A(?:\s|#.*\n|---)*+|[{{,]\s*+)["']?({"|".join(VERSION_KEYS)})["']?\s*:"""
)


class Template:
    """Mistakes are noted in `findings`, and whatever else can be read still is."""

    def __init__(self, source: Source, root: Map) -> None:
        self.source = source
        self.path = source.path
        self.root = root
        self.findings = Findings()
        self.version = self._read_version()
        self.words = words = keywords.HOT if self.version.is_hot else keywords.CFN
        self._check_sections()
        self.parameters = {
            name: read_parameter(pair, self.version, self.findings)
            for name, pair in self._section(words.parameters).items()
        }
        self.conditions = self._section(words.conditions)
        self.resources = self._section(words.resources)
        self.outputs = self._section(words.outputs)
        check_groups(child(root, "parameter_groups"), self.parameters, self.findings)

    def _read_version(self) -> Version:
        given = [self.root.entries[key] for key in VERSION_KEYS if key in self.root.entries]
        if not given:
            newest = catalogue.NEWEST.name
            fix = Fix(f"Add {HOT_KEY}", {"op": "set", "path": [HOT_KEY], "yaml": newest})
            first = self.root.pairs[0].key if self.root.pairs else self.root
            message = f"A template starts with its version: {HOT_KEY}: {newest}."
            self.findings.add(common.VERSION, first, message, fix=fix)
            return catalogue.NEWEST
        for extra in given[1:]:
            self.findings.add(common.VERSION, extra.key, "A template has only one version.")
        key, _, node, _ = given[0]
        own = {name: version for name, version in catalogue.VERSIONS.items() if version.key == key}
        if version := own.get(string(node) or ""):
            return version
        message = f"{plain(node)} is not a template version. Heat knows {listing(own, 'and', 20)}."
        self.findings.unknown(common.VERSION, node, str(plain(node)), own, message)
        return max(own.values(), key=lambda version: version.date)

    def _check_sections(self) -> None:
        version, found = self.version, self.findings
        allowed = keywords.SECTIONS if version.is_hot else _CFN_SECTIONS
        for name, pair in self.root.entries.items():
            if name == self.words.conditions and keywords.has_conditions(version):
                continue
            if name == "conditions" and version.is_hot:
                feature = "The conditions section"
                keywords.needs_version(pair.key, feature, keywords.CONDITIONS_SINCE, found)
            elif name == "metadata":
                fix = Fix("Move to the design's metadata", {"op": "move_metadata"})
                message = "HOT has no metadata section, and Heat refuses a template with one."
                found.add(common.UNKNOWN_SECTION, pair.key, message, fix=fix)
            elif name not in allowed and name not in VERSION_KEYS:
                message = f"A template has no section {name}."
                found.unknown(common.UNKNOWN_SECTION, pair.key, name, allowed, message)

    def _section(self, name: str) -> dict[str, Pair]:
        pair = self.root.entries.get(name)
        if pair and not isinstance(pair.value, Map):
            if plain(pair.value):
                self.findings.add(common.STRUCTURE, pair.key, f"{name} must be a map of names.")
            elif name == self.words.conditions:
                message = f"Heat refuses an empty {name} section. Remove it, or write {{}}."
                self.findings.add(common.STRUCTURE, pair.key, message)
        return entries(pair.value if pair else None)


def load(files: Files, path: str) -> Template:
    """Raises InputError."""
    source = bundle.read(files, path)
    root = source.document.root
    if not isinstance(root, Map):
        raise InputError(f"This is not a template: it should be a map that starts with {HOT_KEY}.")
    template: Template | None = root.part.memo.get((Template, path))
    if template is None:
        template = root.part.memo[Template, path] = Template(source, root)
    return template


def is_template(text: str) -> bool:
    """Cheap, and true also of a template that does not parse."""
    return any(key in text for key in VERSION_KEYS) and _VERSION.search(text) is not None
