"""Heat's resource types and template versions, from `catalogue.json`."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from designer.engine.model.fields import Constraint, Field

with open(os.path.join(os.path.dirname(__file__), "catalogue.json"), "rb") as _file:
    _FACTS = json.load(_file)

TYPE_NAMES: frozenset[str] = frozenset(_FACTS["types"])
ALIASES: dict[str, str] = _FACTS["aliases"]
CUSTOM_CONSTRAINTS: frozenset[str] = frozenset(_FACTS["constraints"])
NAMESPACES = frozenset(name.rsplit("::", name.count("::") - 1)[0] for name in TYPE_NAMES)
HOT_KEY = "heat_template_version"


class Version(NamedTuple):
    name: str
    key: str
    date: str
    functions: frozenset[str]
    removed: frozenset[str]
    condition_functions: frozenset[str]

    @property
    def is_hot(self) -> bool:
        return self.key == HOT_KEY

    def since(self, date: str) -> bool:
        return self.is_hot and self.date >= date


VERSIONS = {
    name: Version(
        name,
        facts["key"],
        facts["date"],
        frozenset(facts["functions"]),
        frozenset(facts["removed"]),
        frozenset(facts["condition_functions"]),
    )
    for name, facts in _FACTS["versions"].items()
}
HOT_DATES = sorted({version.date for version in VERSIONS.values() if version.is_hot})
NEWEST = VERSIONS[HOT_DATES[-1]]


@dataclass(eq=False, slots=True)
class ResourceType:
    name: str
    properties: Field
    attributes: dict[str, str]
    update_policy: Field = field(default_factory=lambda: Field("map", fields={}))
    status: str = "supported"
    successor: str | None = None
    lineage: tuple[str, ...] = ()
    """This type and those it inherits behaviour from."""
    placeholder: bool = False
    """Heat accepts any properties for it and builds nothing."""
    neutron: bool = False
    open_attributes: bool = False
    snapshots: bool = False
    late_id: bool = False
    """A reference to it is null when Heat makes its checks."""
    template: str = ""
    """The bundle path of the provider template that implements it."""


def find(name: str) -> ResourceType | None:
    return _built_in(name) if name in TYPE_NAMES else None


@cache
def _built_in(name: str) -> ResourceType:
    return from_facts(name, _FACTS["types"][name])


def from_facts(name: str, facts: dict[str, Any]) -> ResourceType:
    return ResourceType(
        name,
        _field({"kind": "map", "fields": facts.get("properties", {})}),
        facts.get("attributes", {}),
        _field({"kind": "map", "fields": facts.get("update_policy", {})}),
        facts.get("status", "supported"),
        facts.get("successor"),
        (name, *facts.get("bases", ())),
        **{
            flag: facts.get(flag, False)
            for flag in ("placeholder", "neutron", "open_attributes", "snapshots", "late_id")
        },
    )


def _field(facts: dict[str, Any]) -> Field:
    options = dict(facts)
    options["constraints"] = tuple(Constraint(*rule) for rule in facts.get("constraints", ()))
    for rule in options["constraints"]:
        if rule.kind == "custom" and "." in rule.argument:
            options["refers_to"] = rule.argument
    if "fields" in facts:
        options["fields"] = {name: _field(own) for name, own in facts["fields"].items()}
    if "item" in facts:
        options["item"] = _field(facts["item"])
    return Field(**options)


def first_version_with(function: str, *, in_condition: bool = False) -> str | None:
    for date in HOT_DATES:
        version = VERSIONS[date]
        if function in (version.condition_functions if in_condition else version.functions):
            return date
    return None


EVERYDAY = [
    f"OS::{name}"
    for name in (
        *("Nova::Server", "Cinder::Volume", "Neutron::Net", "Neutron::Subnet", "Neutron::Router"),
        *("Neutron::Port", "Neutron::SecurityGroup", "Neutron::FloatingIP", "Nova::ServerGroup"),
        *("Nova::KeyPair", "Heat::ResourceGroup", "Heat::CloudConfig", "Heat::SoftwareConfig"),
        *("Heat::RandomString", "Octavia::LoadBalancer", "Octavia::Listener", "Octavia::Pool"),
    )
]
"""What the palette offers before anything is typed."""
