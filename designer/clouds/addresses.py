"""Name Heat's resources and events from the root stack, as in `group/0/server`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def stack_path(own: Json, relation: str = "stack") -> str:
    href = next((link["href"] for link in own.get("links", ()) if link["rel"] == relation), "")
    return href and "/stacks/" + "/".join(href.split("/")[-2:])


def by_address(listed: list[Json]) -> dict[str, Json]:
    """While a resource is replaced, Heat lists both. The newer one stands."""
    owners = {stack_path(own, "nested"): own for own in listed}

    def address(own: Json) -> str:
        parent = owners.get(stack_path(own))
        return (f"{address(parent)}/" if parent else "") + str(own["resource_name"])

    return {address(own): own for own in sorted(listed, key=lambda own: own["creation_time"] or "")}


def addressed(events: list[Json], stacks: dict[str, str]) -> Iterator[tuple[str, Json]]:
    """`stacks` gives each stack's address. Of stacks' own events, only the root's are kept."""
    for own in events:
        path = stack_path(own)
        prefix = stacks.get(path)
        if own["physical_resource_id"] != path.rpartition("/")[2]:
            yield f"{prefix}/".lstrip("/") * (prefix is not None) + own["resource_name"], own
        elif prefix == "":
            yield "", own
