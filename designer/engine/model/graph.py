"""The graph that the canvas draws and a run walks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, TypeVar

from designer.engine.source.limits import InputError

MOST_IMPLICIT = 1_000_000
T = TypeVar("T", bound=Hashable)


class GraphNode(NamedTuple):
    name: str
    type: str
    category: str
    """What sort of thing it is, for its icon and colour."""
    detail: str = ""
    condition: str = ""
    enabled: bool = True
    size: str = ""
    """How many members a group has; `?` if that is not known yet."""
    opens: str = ""
    """The file that implements it."""
    member: str = ""
    """The type of a group's members."""
    logical: bool = False
    """It is never deployed."""
    bands: tuple[str, ...] = ()
    """The groups and policies that it belongs to."""


class Edge(NamedTuple):
    """The source needs the target."""

    source: str
    target: str
    kind: Literal["reference", "attribute", "depends_on", "implicit"]
    label: str = ""
    conditional: bool = False


class Wait(NamedTuple):
    """Each source needs each target. Kept as one fact, as the pairs can be very many."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    reason: str
    blanket: bool
    """It follows from what the orchestrator cannot tell, not from the architecture."""

    @property
    def is_wide(self) -> bool:
        """Its pairs are far more than its members."""
        sources, targets = len(self.sources), len(self.targets)
        return sources * targets > 10 * (sources + targets) + 1000

    def edges(self) -> Iterator[Edge]:
        for source in self.sources:
            for target in self.targets:
                yield Edge(source, target, "implicit", self.reason)


class Graph(NamedTuple):
    nodes: list[GraphNode]
    edges: list[Edge]
    waits: list[Wait]
    homes: dict[str, str] | None = None
    """The node that each is drawn inside. If None, networks hold what is tied to them."""
    paths: dict[str, list[str | int]] | None = None
    """Where each node's form is, for a graph that is not of the design's own nodes."""

    def all_edges(self, *, blanket: bool = True) -> list[Edge]:
        """Without `blanket`, only those that are worth drawing."""
        seen = {(edge.source, edge.target) for edge in self.edges}
        edges = list(self.edges)
        waits = [own for own in self.waits if blanket or not (own.blanket or own.is_wide)]
        if blanket and sum(len(own.sources) * len(own.targets) for own in waits) > MOST_IMPLICIT:
            raise InputError(f"A graph lists at most {MOST_IMPLICIT:,} implicit dependencies.")
        for wait in waits:
            for edge in wait.edges():
                if (edge.source, edge.target) not in seen:
                    seen.add((edge.source, edge.target))
                    edges.append(edge)
        return edges


def layers(needs: Mapping[T, Iterable[T]]) -> tuple[list[list[T]], set[T]]:
    """Everything in the order it can be built, and whatever a cycle leaves waiting.

    Not networkx, whose import alone takes longer than checking a large template.
    """
    waiting: dict[T, int] = {}
    users: dict[T, list[T]] = defaultdict(list)
    for name, targets in needs.items():
        count = 0
        for target in targets:
            if target in needs:
                users[target].append(name)
                count += 1
        waiting[name] = count
    ordered, ready = [], [name for name, count in waiting.items() if not count]
    while ready:
        ordered.append(ready)
        done, ready = ready, []
        for name in done:
            for user in users.get(name, ()):
                waiting[user] -= 1
                if not waiting[user]:
                    ready.append(user)
    return ordered, {name for name, count in waiting.items() if count}


def cycles(needs: Mapping[T, Iterable[T]]) -> Iterator[list[T]]:
    """One cycle from each knot."""
    stuck = layers(needs)[1]
    if not stuck:
        return
    import networkx

    graph: networkx.DiGraph[T] = networkx.DiGraph()
    order = {name: index for index, name in enumerate(needs)}
    graph.add_edges_from((a, b) for a in needs if a in stuck for b in needs[a] if b in stuck)
    for knot in networkx.strongly_connected_components(graph):
        first = min(knot, key=order.__getitem__)
        if graph.has_edge(first, first):
            yield [first]
        elif len(knot) > 1:
            after = next(name for name in graph[first] if name in knot)
            yield [first, *networkx.shortest_path(graph, after, first)[:-1]]
