"""cloud-init lets a later part replace an earlier part's list, unless it says `merge_how`."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from designer.engine.hot.rules.hooks import on_stack
from designer.engine.hot.values import affords, maps, resource_of
from designer.engine.model.diagnostics import rule
from designer.engine.model.words import listing
from designer.engine.source import documents
from designer.engine.source.limits import InputError
from designer.engine.source.tree import entries, items

if TYPE_CHECKING:
    from designer.engine.hot.stack import Stack

RULE = rule("cloud-config-overwrite", "warning", "One cloud-config part replaces another's list.")


@on_stack
def check(stack: Stack) -> None:
    for mime in stack.built("OS::Heat::MultipartMime"):
        earlier: set[str] = set()
        lost: list[str] = []
        for part in maps(mime.properties.get("parts")):
            config = _cloud_config(stack, part.get("config"))
            lists = {key for key, value in config.items() if value and isinstance(value, list)}
            if "merge_how" not in config and "merge_type" not in config:
                lost += sorted(lists & earlier)
            earlier |= lists
        if lost:
            message = (
                f"A later part replaces an earlier one's {listing(dict.fromkeys(lost), 'and')}. "
                "Give it merge_how: list(append)+dict(no_replace,recurse_list)."
            )
            stack.found.add(RULE, mime.pair.key, message)


def _cloud_config(stack: Stack, value: Any) -> dict[str, Any]:
    if resource := stack.resources.get(resource_of(value)):
        value = resource.properties.get("cloud_config") or resource.properties.get("config")
    if isinstance(value, str) and value.startswith("#cloud-config"):
        with suppress(InputError):
            root = documents.parse(value).root if affords(len(value) // 16) else None
            # The top level is all that matters, and aliases could make the rest very large.
            return {name: items(pair.value) for name, pair in entries(root).items()}
    return value if isinstance(value, dict) else {}
