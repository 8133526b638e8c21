"""A judge of placements that shares no logic with the solver."""

from collections import Counter
from itertools import product

from designer.engine.placement.problem import Host, Problem


def missing(policy, placement):
    """How many members would have to move."""
    hosts = [placement[name] for name in policy.members]
    place = {"host": lambda h: h.name, "rack": lambda h: (h.zone, h.rack), "zone": lambda h: h.zone}
    counts = list(Counter(map(place[policy.level], hosts)).values())
    if policy.rule == "together":
        return len(hosts) - max(counts)
    if policy.rule == "spread":
        return max(0, policy.number - len(counts))
    if policy.rule == "apart":
        return sum(max(0, own - policy.number) for own in counts)
    majority = len(hosts) // 2 + 1
    return sum(max(0, majority - (len(hosts) - own)) for own in counts)


def breaches(problem: Problem, placement: dict[str, Host]) -> list[str]:
    found = [own.name for own in problem.policies if not own.weight and missing(own, placement)]
    used = Counter()
    for server in problem.servers:
        host = placement[server.name]
        if (server.zone or host.zone) != host.zone or (server.host or host.name) != host.name:
            found.append(server.name)
        used.update({(host, n): amount for n, amount in enumerate(server.size)})
    return found + [host.name for (host, n), amount in used.items() if amount > host.free[n]]


def cost(problem, placement):
    return sum(own.weight * missing(own, placement) for own in problem.policies)


def least_cost(problem):
    """By trying everything. None if it is impossible."""
    names = [own.name for own in problem.servers]
    every = (
        dict(zip(names, own, strict=True)) for own in product(problem.hosts, repeat=len(names))
    )
    return min((cost(problem, own) for own in every if not breaches(problem, own)), default=None)
