"""The fixed words of the language, and the complaints that every definition shares."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from designer.engine.hot import codes
from designer.engine.hot.catalogue import HOT_KEY, Version
from designer.engine.model import codes as common
from designer.engine.model.diagnostics import Fix, Rule, Severity
from designer.engine.model.findings import Findings
from designer.engine.source.tree import Map, Node

CONDITIONS_SINCE = "2016-10-14"
SECTIONS = (
    *(HOT_KEY, "description", "parameter_groups", "parameters"),
    *("conditions", "resources", "outputs"),
)
RESOURCE_KEYS = (
    *("type", "description", "condition", "depends_on", "external_id", "deletion_policy"),
    *("properties", "metadata", "update_policy"),
)
OUTPUT_KEYS = ("description", "condition", "value")


class Keywords(NamedTuple):
    """HOT and CloudFormation spell the same things differently."""

    parameters: str = "parameters"
    conditions: str = "conditions"
    resources: str = "resources"
    outputs: str = "outputs"
    type: str = "type"
    properties: str = "properties"
    metadata: str = "metadata"
    depends_on: str = "depends_on"
    deletion_policy: str = "deletion_policy"
    update_policy: str = "update_policy"
    description: str = "description"
    condition: str = "condition"
    value: str = "value"


HOT = Keywords()
CFN = Keywords(*(word.title().replace("_", "") for word in HOT))


def has_conditions(version: Version) -> bool:
    return bool(version.condition_functions)


def check_keys(node: Map, allowed: Collection[str], owner: str, found: Findings) -> bool:
    strangers = [pair for name, pair in node.entries.items() if name not in allowed]
    for pair in strangers:
        message = f"{owner} has no key {pair.name}."
        found.unknown(common.UNKNOWN_KEY, pair.key, pair.name, allowed, message)
    return not strangers


def needs_version(
    node: Node,
    feature: str,
    date: str,
    found: Findings,
    rule: Rule = codes.NEEDS_VERSION,
    severity: Severity | None = None,
    consequence: str = "",
) -> None:
    fix = Fix(f"Raise the version to {date}", {"op": "set", "path": [HOT_KEY], "yaml": date})
    message = f"{feature} needs {HOT_KEY} {date} or later.{consequence}"
    found.add(rule, node, message, severity, fix=fix)
