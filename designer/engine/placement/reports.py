"""An answer as people read it: what lands where, and what a failure there would cost."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from designer.engine.placement.problem import LEVELS, Finding, Host, Level, Policy, Server

Verdict = Literal["best", "found", "impossible", "unknown"]
VERDICTS: dict[Verdict, str] = {
    "best": "This placement is the best possible.",
    "found": "This placement is the best found in time.",
    "impossible": "The stack cannot be placed.",
    "unknown": "No placement was found in time, though one may exist.",
}


class Domain(NamedTuple):
    level: Level
    name: str
    servers: list[str]
    volumes: list[str]
    losses: list[str]
    """What its failure would take, besides its servers."""
    inside: list[Domain]


class PlacementReport(NamedTuple):
    verdict: Verdict
    summary: str
    source: str
    unknown: list[str]
    conflicts: list[Finding]
    unmet: list[Finding]
    places: list[Domain]
    hosts: dict[str, str]
    """Each server's host, or else its zone."""
    answer: dict[str, dict[str, str]]
    """For the policies' template: `zones` and `volume_zones`, by key."""

    def as_json(self) -> Any:
        return _plain(self)


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {key: _plain(own) for key, own in value._asdict().items()}
    return [_plain(own) for own in value] if isinstance(value, list) else value


def unmet(policies: Sequence[Policy], hosts: Mapping[str, Host]) -> Iterator[Finding]:
    for policy in policies:
        found = (hosts[own].domain(policy.level) for own in policy.members if own in hosts)
        if short := policy.shortfall(found):
            yield policy.finding(f"{policy}. That is not met: {short} would have to move.")


def places(
    servers: Sequence[Server], policies: Sequence[Policy], hosts: Mapping[str, Host]
) -> list[Domain]:
    of_server = defaultdict(list)
    for at, policy in enumerate(policies):
        for name in policy.members:
            of_server[name].append(at)

    def losses(present: list[Server]) -> Iterator[str]:
        for at, lost in Counter(at for own in present for at in of_server[own.name]).items():
            name, size = policies[at].name, len(policies[at].members)
            if lost == size > 1:
                yield f"all of {name}"
            elif size > 1 and 2 * lost >= size:
                yield f"the majority of {name}" if 2 * lost > size else f"half of {name}"

    def split(present: list[Server], levels: list[Level]) -> list[Domain]:
        if not levels:
            return []
        level, groups = levels[-1], defaultdict(list)
        for own in present:
            groups[hosts[own.name].domain(level)[-1]].append(own)
        found = []
        for name, group in sorted(groups.items()):
            inside, names = split(group, levels[:-1]), [own.name for own in group]
            volumes = [each for own in group for each in own.volumes if level == "zone"]
            found += (
                [Domain(level, name, names, volumes, [*losses(group)], inside)] if name else inside
            )
        return found

    return split([own for own in servers if own.name in hosts], list(LEVELS))
