"""The versions of TOSCA, and how to tell its files from others."""

from __future__ import annotations

import re

from designer.engine.source.documents import is_tosca
from designer.engine.source.tree import Node, child

NEWEST = "tosca_2_0"
VERSIONS = {f"tosca_simple_yaml_1_{minor}": (1, minor) for minor in range(4)} | {NEWEST: (2, 0)}
_SPELLINGS = {
    "tosca_simple_yaml_1_0_0": (1, 0),
    "tosca_simple_yaml_1_1_0": (1, 1),
    **{f"http://docs.oasis-open.org/tosca/ns/simple/yaml/1.{n}": (1, n) for n in range(4)},
}
KINDS = ("artifact", "data", "capability", "interface", "relationship", "node", "group", "policy")
_SECTION = re.compile(rf"(?m)^((topology|service)_template|({'|'.join(KINDS)})_types):")
_SETTINGS = re.compile(r"""(?m)(^|[{,]\s*)["']?(keyword_variables|input_values)["']?\s*:""")


def number(name: str) -> tuple[int, int] | None:
    return VERSIONS.get(name) or _SPELLINGS.get(name)


def is_template(text: str) -> bool:
    """Also of a file that lacks its version."""
    if is_tosca(text):
        return True
    return "heat_template_version" not in text and _SECTION.search(text) is not None


def service_in(root: Node | None) -> Node | None:
    """Without reading the file's version."""
    return child(root, "service_template") or child(root, "topology_template")


def is_settings(text: str) -> bool:
    return ("keyword_variables" in text or "input_values" in text) and bool(_SETTINGS.search(text))
