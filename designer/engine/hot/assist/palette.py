"""The types that can be added to a design."""

from __future__ import annotations

from collections.abc import Iterable

from designer.engine.hot import catalogue, references
from designer.engine.hot.assist import help
from designer.engine.hot.categories import category
from designer.engine.hot.check import Analysis
from designer.engine.hot.registry import TEMPLATE_SUFFIXES
from designer.engine.model.views import Entry
from designer.engine.source.tree import child, string


def entries(analysis: Analysis, paths: Iterable[str]) -> list[Entry]:
    """The design's own first, then the built-in ones that are not retired."""
    run = analysis.run
    root = analysis.stack.template.path if analysis.stack else ""
    found = []
    for path in paths:
        source = (
            path.endswith(TEMPLATE_SUFFIXES)
            and path != root
            and references.as_template(run.files, path)
        )
        if source:
            summary = (
                (string(child(source.document.root, "description")) or "")
                .strip()
                .partition("\n")[0]
            )
            found.append(Entry(path, "template", summary[:160], everyday=True, is_file=True))
    for mapping in run.environment.registry.mappings:
        if len(mapping.key) == 1 and not mapping.key[0].endswith("*"):
            found.append(
                Entry(mapping.key[0], "template", f"Mapped to {mapping.value}.", everyday=True)
            )
    kinds = [*map(catalogue.find, [*catalogue.EVERYDAY, *sorted(catalogue.TYPE_NAMES)])]
    kinds += run.cloud.plug_ins.values() if run.cloud else ()
    for kind in dict.fromkeys(kinds):
        if kind and kind.status != "hidden" and (run.cloud is None or run.cloud.offers(kind)):
            everyday = kind.name in catalogue.EVERYDAY
            found.append(Entry(kind.name, category(kind.name), help.for_type(kind.name), everyday))
    return found
