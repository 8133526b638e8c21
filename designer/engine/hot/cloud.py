"""What is known about a target, and the checks that only it can answer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from designer.engine.hot import catalogue
from designer.engine.hot.catalogue import ResourceType
from designer.engine.model.diagnostics import rule
from designer.engine.model.words import listing

if TYPE_CHECKING:
    from designer.engine.hot.properties import Checker, Steps

NOT_ON_TARGET = rule(
    "not-on-target", "error", "The target lacks a type, version, flavor, image or other object."
)
OBJECTS = {
    "nova.flavor": "flavor",
    "glance.image": "image",
    "neutron.network": "network",
    "nova.keypair": "key pair",
    "neutron.security_group": "security group",
    "nova.zone": "availability zone",
    "cinder.zone": "volume availability zone",
}
HEAT_LIMITS = {"resources": 1000, "template_bytes": 524_288, "request_bytes": 1_048_576}
"""Heat's defaults. Its API does not tell a cloud's own, so a target may state them."""


class Cloud:
    """Built from plain data, so that it can be stored. What is left out is not checked.

    `types` maps each name to null, or to catalogue facts for a plug-in. `objects` maps each kind
    in `OBJECTS` to a list of `{name, id, …}`. `quotas` gives what is still free.
    """

    def __init__(self, name: str, facts: dict[str, Any]) -> None:
        self.name = name
        self.versions: list[str] | None = facts.get("versions")
        self.quotas: dict[str, int] = facts.get("quotas", {})
        self.limits: dict[str, int] = HEAT_LIMITS | facts.get("limits", {})
        self.help: dict[str, dict[str, str]] = facts.get("help", {})
        self._types: dict[str, Any] | None = facts.get("types")
        self.plug_ins = {
            name: catalogue.from_facts(name, own)
            for name, own in (self._types or {}).items()
            if own
        }
        self.objects: dict[str, dict[str, dict[str, Any]]] = {
            kind: {own[key]: own for own in listed for key in ("id", "name") if own.get(key)}
            for kind, listed in facts.get("objects", {}).items()
        }

    def plug_in(self, name: str) -> ResourceType | None:
        return self.plug_ins.get(name)

    def offers(self, kind: ResourceType) -> bool:
        # Heat does not list its retired types, though it accepts them.
        return self._types is None or kind.name in self._types or kind.status == "hidden"

    def names(self, kind: str) -> list[str]:
        return sorted(
            {own["name"] for own in self.objects.get(kind, {}).values() if own.get("name")}
        )

    def report_missing(self, checker: Checker, path: Steps, what: str) -> None:
        checker.report(NOT_ON_TARGET, path, f"{self.name} has no {what}.")

    def lacks(self, kind: str, value: Any) -> bool:
        known = self.objects.get(kind)
        return known is not None and isinstance(value, str) and bool(value) and value not in known

    def absence(self, kind: str, shown: str) -> str:
        others = listing(self.names(kind), "and", 6)
        return f"{self.name} has no {OBJECTS[kind]} {shown}." + (
            f" It has {others}." if others else ""
        )

    def check_name(self, checker: Checker, kind: str, value: Any, path: Steps) -> None:
        if self.lacks(kind, value) and not checker.ev.ask("made", kind, value):
            checker.report(NOT_ON_TARGET, path, self.absence(kind, checker.show(value, path)))
