"""Which attributes a resource has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from designer.engine.hot import codes
from designer.engine.hot.catalogue import ResourceType
from designer.engine.model.diagnostics import Severity
from designer.engine.source.tree import Node

if TYPE_CHECKING:
    from designer.engine.hot.evaluator import Evaluator


def check(ev: Evaluator, name: str, kind: ResourceType, attribute: str, node: Node) -> None:
    if attribute in kind.attributes or attribute == "show" or kind.placeholder:
        return
    has_members = kind.template or kind.open_attributes
    if has_members and attribute.startswith("resource."):
        return
    names = set(kind.attributes)
    severity: Severity | None = None
    if kind.open_attributes:
        more = ev.ask("attributes", name)
        if more is None or attribute in more:
            return
        names |= more
    if has_members:
        # Heat lets this through, and fails or gives null when the value is needed.
        severity = "warning" if kind.open_attributes else ev.failure
    owner = (
        f"The template {kind.name} has no output" if kind.template else f"{name} has no attribute"
    )
    message = f"{owner} {attribute}."
    ev.found.unknown(codes.UNKNOWN_ATTRIBUTE, node, attribute, names, message, severity)
