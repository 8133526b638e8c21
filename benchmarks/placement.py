"""Placement of planted problems, beside placing one server at a time as Nova does."""

from __future__ import annotations

import random
import resource
import time
from collections import Counter

from designer.engine.placement.problem import Host, Policy, Problem, Server, Size
from designer.engine.placement.search import solve
from tests.support.placement import breaches

_FLAVORS = [
    Size(*own)
    for own in (
        (1, 2048, 20), (2, 4096, 40), (2, 16384, 40), (4, 8192, 80), (6, 12288, 60),
        (8, 8192, 80), (8, 32768, 160), (16, 65536, 200),
    )
]  # fmt: skip


_HOST = Size(64, 262_144, 2000)


def planted(seed: int, servers: int, hosts: int, load: float, *, shared: bool = False) -> Problem:
    """Servers are dealt to hosts, and policies are made that hold where they lie.

    The servers take `load` of all that is free. If `shared`, it is the load of equal hosts that
    other stacks use too.
    """
    chance = random.Random(seed)
    spots = [Host(f"h{n}", f"z{n % 3}", f"r{n // 3 % 5}", Size()) for n in range(hosts)]
    dealt = {f"s{n}": (chance.choice(_FLAVORS), chance.choice(spots)) for n in range(servers)}
    used = {own: [0, 0, 0] for own in spots}
    for size, host in dealt.values():
        used[host] = [a + b for a, b in zip(used[host], size, strict=True)]
    policies: list[Policy] = []
    names = list(dealt)
    for n in range(servers // 6):
        rule = chance.choice(["apart"] * 4 + ["together", "spread", "quorum"])
        level = (
            "zone"
            if rule in ("spread", "quorum")
            else chance.choice(["host", "host", "rack", "zone"])
        )
        members, wanted = [chance.choice(names)], chance.randint(3, 9)
        for name in chance.sample(names, len(names)):
            places = Counter(dealt[own][1].domain(level) for own in (*members, name))  # type: ignore[arg-type]
            fits = (
                len(places) == 1
                if rule == "together"
                else max(places.values()) <= 1 + (rule != "apart")
            )
            if fits and name not in members and len(members) < wanted:
                members.append(name)
        policy = Policy(f"p{n}", rule, level, tuple(members), 3 if rule == "spread" else 1)  # type: ignore[arg-type]
        if not policy.shortfall(dealt[own][1].domain(policy.level) for own in members):
            policies.append(policy)
    # The spare room is dealt in the same units, or rounding would leave small hosts with none.
    for host in spots if shared else ():
        spare = (int(own * (1 - load) * chance.uniform(0, 2)) for own in _HOST)
        used[host] = [a + b for a, b in zip(used[host], spare, strict=True)]
    for n in range(0 if shared else 3):
        unit = (1, 1024, 10)[n]
        for _ in range(int(sum(own[n] for own in used.values()) * (1 / load - 1) / unit)):
            used[chance.choice(spots)][n] += unit
    free = [own._replace(free=Size(*used[own])) for own in spots]
    chance.shuffle(free)
    return Problem([Server(name, size) for name, (size, _) in dealt.items()], policies, free)


def one_at_a_time(problem: Problem) -> bool:
    """Filter by room and by each policy, then weigh free memory, CPUs and disk equally."""
    free, placed = {own: list(own.free) for own in problem.hosts}, dict[str, Host]()
    for server in problem.servers:
        policies = [own for own in problem.policies if server.name in own.members]
        passed = [
            host
            for host, left in free.items()
            if all(a >= b for a, b in zip(left, server.size, strict=True))
            and not any(
                own.shortfall(
                    h.domain(own.level)
                    for h in (host, *(placed[m] for m in own.members if m in placed))
                )
                for own in policies
            )
        ]
        if not passed:
            return False
        most = [max(free[own][n] for own in passed) or 1 for n in range(3)]
        best = max(passed, key=lambda own: sum(a / b for a, b in zip(free[own], most, strict=True)))
        free[best] = [a - b for a, b in zip(free[best], server.size, strict=True)]
        placed[server.name] = best
    return True


def _solved(problem: Problem) -> tuple[bool, float]:
    began = time.perf_counter()
    found = solve(problem)
    assert found.verdict != "impossible"
    assert not found.placement or not breaches(problem, found.placement)
    return bool(found.placement), time.perf_counter() - began


def run(first_seed: int = 2000) -> None:
    print("\nplacement")
    for servers, hosts, trials, shared in (
        (30, 8, 100, False),
        (120, 24, 50, False),
        (600, 100, 20, False),
        (1000, 5000, 3, True),
    ):
        ours, theirs = [], 0
        for seed in range(first_seed, first_seed + trials):
            problem = planted(
                seed, servers, hosts, 0.85 + 0.1 * (seed - first_seed) / (trials - 1), shared=shared
            )
            ours.append(_solved(problem))
            theirs += one_at_a_time(problem)
        times = sorted(own[1] for own in ours)
        print(
            f"  {servers} on {hosts}: {sum(own[0] for own in ours)} of {trials}, one at a time "
            f"{theirs}; median {times[trials // 2]:.2f} s, worst {times[-1]:.2f} s",
            flush=True,
        )
    print(f"  peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
