"""Why a stack cannot be placed, in as few parts as possible, and what would help."""

from __future__ import annotations

from collections.abc import Iterator

from designer.engine.placement.problem import UNLIMITED, Finding, Policy, Problem, Server, Size
from designer.engine.placement.search import solve

Part = Policy | Server | int
"""A hard policy, a server's fixed place, or the index of a capacity."""
_UNITS = ("vCPUs", "MB of memory", "GB of disk")
_EFFORT, _TRIALS = 0.4, 60


def minimal(problem: Problem) -> list[Part]:
    """Impossible together, and possible without any one. What is too hard to try stays in."""
    trials = iter(range(_TRIALS))

    def impossible(parts: list[Part]) -> bool:
        in_time = next(trials, None) is not None
        return in_time and solve(reduced(problem, parts), _EFFORT).verdict == "impossible"

    def halve(kept: list[Part], doubted: list[Part], *, changed: bool) -> list[Part]:
        """Junker's QuickXplain."""
        if changed and impossible(kept):
            return []
        if len(doubted) <= 1:
            return doubted
        first, second = doubted[: len(doubted) // 2], doubted[len(doubted) // 2 :]
        of_second = halve(kept + first, second, changed=True)
        return halve(kept + of_second, first, changed=bool(of_second)) + of_second

    policies: list[Part] = [own for own in problem.policies if not own.weight]
    fixed = [own for own in problem.servers if own.zone or own.host or own.among]
    return halve([], [*policies, *range(3), *fixed], changed=True)


def reduced(problem: Problem, parts: list[Part]) -> Problem:
    """With every other constraint taken away."""
    kept = set(parts)
    return Problem(
        [
            own if own in kept else own._replace(zone="", host="", among=frozenset())
            for own in problem.servers
        ],
        [own for own in problem.policies if own in kept],
        [
            own._replace(
                free=Size(*(v if n in kept else 1000 * UNLIMITED for n, v in enumerate(own.free)))
            )
            for own in problem.hosts
        ],
    )


def explain(problem: Problem) -> Iterator[Finding]:
    if not problem.hosts:
        yield Finding("hosts", "The inventory has no host.")
    for part in minimal(problem):
        if isinstance(part, Policy):
            yield part.finding(_of_policy(part, problem))
        elif isinstance(part, Server):
            place = part.host or part.zone
            message = f"{part.name} must go to {place}. Let a policy choose its zone."
            if not place:
                message = (
                    f"The volumes of {part.name} can be only in {', '.join(sorted(part.among))}."
                )
            if part.running:
                message = f"{part.name} is running in {place}. Only a new name would move it."
            yield Finding(part.name, message, part.file, part.line)
        else:
            need = sum(own.size[part] for own in problem.servers)
            free = [own.free[part] for own in problem.hosts]
            largest = max(problem.servers, key=lambda own: own.size[part])
            message = (
                f"The servers need {need:,} {_UNITS[part]}, up to {largest.size[part]:,} each. "
                f"The hosts have {sum(free):,} free, up to {max(free):,} each. "
                "Free some, add a host, or choose a smaller flavor."
            )
            yield Finding(Size._fields[part], message, largest.file, largest.line)


def _of_policy(policy: Policy, problem: Problem) -> str:
    level, size = policy.level, len(policy.members)
    if policy.rule == "together":
        return f"{policy}. Take a member out, or make it soft."
    if not policy.limit or policy.slack < 0:
        return f"{policy}, which takes more servers. Add one, or make it soft."
    there = len({own.domain(level) for own in problem.hosts})
    needed = policy.number if policy.rule == "spread" else -(-size // policy.limit)
    if needed > there:
        return (
            f"{policy}. That takes {needed} {level}s, and there are {there}. "
            f"Add {needed - there}, ask for less, or make it soft."
        )
    return f"{policy}. Ask for less, or make it soft."
