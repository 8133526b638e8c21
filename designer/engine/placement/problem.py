"""Servers, the policies over them, and the hosts that they could go to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

Level = Literal["host", "rack", "zone"]
LEVELS: tuple[Level, ...] = ("host", "rack", "zone")
UNLIMITED = 10**9


class Size(NamedTuple):
    vcpus: int = 0
    ram_mb: int = 0
    disk_gb: int = 0


class Host(NamedTuple):
    name: str
    zone: str
    rack: str
    free: Size

    def domain(self, level: Level) -> tuple[str, ...]:
        """Hosts with no rack count as one rack in their zone, so nothing is wrongly held apart."""
        return (self.zone, self.rack, self.name)[: 3 - LEVELS.index(level)]


class Server(NamedTuple):
    name: str
    size: Size = Size()
    zone: str = ""
    """Where it must go, or already is. So too `host`."""
    host: str = ""
    running: bool = False
    key: str = ""
    """Under which it reads the answer. With none, Nova chooses."""
    volumes: tuple[str, ...] = ()
    file: str = ""
    line: int = 0
    among: frozenset[str] = frozenset()
    """The zones that can hold its volumes, if not all can."""

    @property
    def bounds(self) -> Hashable:
        return self.zone, self.host, self.among

    def may_use(self, host: Host) -> bool:
        is_named = self.zone in ("", host.zone) and self.host in ("", host.name)
        return is_named and (not self.among or host.zone in self.among)


class Policy(NamedTuple):
    name: str
    rule: str
    """`apart`, `together`, `spread` or `quorum`."""
    level: Level
    members: tuple[str, ...]
    number: int = 1
    """The most in one place for `apart`, and the fewest places for `spread`."""
    weight: int = 0
    """0 is hard."""
    by_nova: bool = False
    file: str = ""
    line: int = 0

    @property
    def limit(self) -> int:
        """All rules but `together` bound how many members are past this many in their place."""
        return {"apart": self.number, "quorum": (len(self.members) - 1) // 2}.get(self.rule, 1)

    @property
    def slack(self) -> int:
        return len(self.members) - self.number if self.rule == "spread" else 0

    def shortfall(self, places: Iterable[Hashable]) -> int:
        """How many members would have to move, given the place of each."""
        counts = Counter(places).values()
        if self.rule == "together":
            return sum(counts) - max(counts, default=0)
        return max(0, sum(max(0, own - self.limit) for own in counts) - self.slack)

    def finding(self, message: str) -> Finding:
        return Finding(self.name, message, self.file, self.line)

    def __str__(self) -> str:
        level, most = self.level, f"at most {self.number} in each"
        wish = {
            "apart": f"in different {level}s" if self.number == 1 else f"{most} {level}",
            "together": f"in one {level}",
            "spread": f"in at least {self.number} {level}s",
            "quorum": f"so that most outlive any one {level}",
        }[self.rule]
        return f"{self.name} keeps {len(self.members)} servers {wish}"


class Problem(NamedTuple):
    servers: list[Server]
    policies: list[Policy]
    hosts: list[Host]

    def only(self, names: set[str]) -> Problem:
        """With these servers, and the policies that have no others."""
        policies = [own for own in self.policies if names.issuperset(own.members)]
        return Problem([own for own in self.servers if own.name in names], policies, self.hosts)


class Finding(NamedTuple):
    resource: str
    message: str
    file: str = ""
    line: int = 0
