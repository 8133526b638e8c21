"""Which network each node is drawn inside."""

from __future__ import annotations

from collections import defaultdict

from designer.engine.model.graph import Graph

_FOLLOW_WHAT_THEY_USE = (
    ("subnet",),
    ("port",),
    ("server", "group", "template", "database", "balancer"),
    ("balancer", "link", "address", "software"),
)
_FOLLOW_THEIR_USERS = ("storage", "software", "firewall", "placement")


def homes(graph: Graph) -> dict[str, str]:
    """A node is inside a network if that is the only one it is tied to. Routers stay outside."""
    if graph.homes is not None:
        return graph.homes
    home = {node.name: node.name for node in graph.nodes if node.category == "network"}
    if not home:
        return {}
    uses, users, by_category = defaultdict(list), defaultdict(list), defaultdict(list)
    for source, target, kind, _, _ in graph.edges:
        if kind != "depends_on":
            uses[source].append(target)
            users[target].append(source)
    for node in graph.nodes:
        by_category[node.category].append(node.name)
    networks = {name for name in home if name not in uses or home.keys().isdisjoint(uses[name])}
    home = {name: name for name in networks if any(own not in home for own in users[name])}
    boxes = set(home)
    for categories in _FOLLOW_WHAT_THEY_USE:
        for name in [own for category in categories for own in by_category[category]]:
            found = {home[own] for own in uses[name] if own in home}
            if len(found) == 1:
                home[name] = found.pop()
    for name in [own for category in _FOLLOW_THEIR_USERS for own in by_category[category]]:
        if name not in home and len(theirs := {home.get(own, "") for own in users[name]}) == 1:
            home[name] = theirs.pop()
    # What stands between two nodes of one network would need lines that loop round it.
    outside = {node.name for node in graph.nodes if node.category not in ("network", "router")}
    outside -= home.keys()
    for source, target, _, _, _ in graph.edges:
        if source in outside and target in home:
            outside.remove(source)
            if {home[own] for own in users[source] if own in home} == {home[target]}:
                home[source] = home[target]
    return {name: box for name, box in home.items() if box and name not in boxes}
