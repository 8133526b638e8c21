"""A partial placement that breaks nothing hard, and a quick way to fill it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from designer.engine.placement.problem import LEVELS, UNLIMITED, Policy, Problem

_HEAVIEST = 1_000_000

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def _bounded(policy: Policy) -> Policy:
    """Within what the solver can count. A number past the members means the same as one more."""
    number = min(policy.number, len(policy.members) + 1)
    return policy._replace(number=number, weight=min(policy.weight, _HEAVIEST))


class Board:
    """Servers, hosts and policies go by their index. A server that is not placed is at -1."""

    def __init__(self, problem: Problem) -> None:
        self.servers, policies, self.hosts = problem
        self.policies = [_bounded(own) for own in policies if own.members]
        index = {own.name: n for n, own in enumerate(self.servers)}
        self.sizes = np.array([own.size for own in self.servers], np.int64).reshape(-1, 3)
        self.free = np.array([own.free for own in self.hosts], np.int64).reshape(-1, 3)
        self.capacity = self.free.copy()
        self.at = [-1] * len(self.servers)
        self.on: list[set[int]] = [set() for _ in self.hosts]
        self.members = [[index[name] for name in own.members] for own in self.policies]
        self.policies_of: list[list[int]] = [[] for _ in self.servers]
        for policy, members in enumerate(self.members):
            for server in members:
                self.policies_of[server].append(policy)
        domains = {}
        for level in LEVELS:
            ids: dict[Any, int] = {}
            found = [ids.setdefault(own.domain(level), len(ids)) for own in self.hosts]
            domains[level] = np.array(found, np.int64)
        self.domain = [domains[own.level] for own in self.policies]
        self.counts = [np.zeros(own.max(initial=0) + 1, np.int32) for own in self.domain]
        masks: dict[Any, Mask] = {}
        for own in self.servers:
            if own.bounds not in masks:
                masks[own.bounds] = np.fromiter(map(own.may_use, self.hosts), bool)
        self.allowed = [masks[own.bounds] for own in self.servers]
        supply = np.maximum(self.free.sum(0), 1)
        self.scarcity = self.sizes.sum(0) / supply / supply * (supply < UNLIMITED)
        bulk = self.sizes @ self.scarcity
        largest = bulk.max(initial=0) or 1
        self.worth: list[int] = [1 + int(100 * own / largest) for own in bulk]

    def move(self, server: int, host: int) -> None:
        for place, step in ((self.at[server], -1), (host, 1)):
            if place >= 0:
                self.free[place] -= step * self.sizes[server]
                self.on[place] ^= {server}
                for policy in self.policies_of[server]:
                    self.counts[policy][self.domain[policy][place]] += step
        self.at[server] = host

    def waiting(self) -> list[int]:
        return [server for server, host in enumerate(self.at) if host < 0]

    def shortfall(self, policy: int) -> int:
        places = (self.at[own] for own in self.members[policy])
        return self.policies[policy].shortfall(self.domain[policy][h] for h in places if h >= 0)

    def cost(self) -> int:
        return sum(
            own.weight * self.shortfall(n) for n, own in enumerate(self.policies) if own.weight
        )

    def mates(self, server: int, *, together: bool) -> list[int]:
        """All that hard policies tie to it, itself first."""
        found, seen = [server], {server}
        used = set()
        for own in found:
            for n in self.policies_of[own]:
                policy = self.policies[n]
                ties = not together or (policy.rule, policy.level) == ("together", "host")
                if n not in used and ties and not policy.weight:
                    used.add(n)
                    found += [other for other in self.members[n] if other not in seen]
                    seen.update(self.members[n])
        return found

    @cached_property
    def need(self) -> Numbers:
        """The size of each server with all that must share its host."""
        found, seen = self.sizes.copy(), set[int]()
        for server in range(len(self.servers)):
            if server not in seen:
                seen.update(mates := self.mates(server, together=True))
                found[mates] = self.sizes[mates].sum(0)
        return found

    def fill(self, advised: Mapping[int, Mask] | None = None) -> None:
        """The least free and the largest go first, each where most is left of what it needs."""
        bulk, load = self.need @ self.scarcity, np.array([len(own) for own in self.on])
        order = sorted(self.waiting(), key=lambda n: (not self.servers[n].host, -bulk[n]))
        for server in order:
            size = self.sizes[server]
            usable = self.allowed[server] & (self.free >= size).all(1)
            penalty = np.zeros(len(self.hosts), np.int64)
            for policy in self.policies_of[server]:
                worse, weight = self.worsens(policy), self.policies[policy].weight
                usable &= ~worse | bool(weight)
                penalty += worse * weight
            if advised and server in advised:
                usable &= advised[server]
            if not usable.any():
                continue
            whole = usable & (self.free >= self.need[server]).all(1)
            usable = whole if whole.any() else usable
            usable &= penalty == penalty[usable].min()
            room = self.free @ (size * self.scarcity**2) if bulk[server] else -load
            host = int(np.where(usable, room, -np.inf).argmax())
            self.move(server, host)
            load[host] += 1

    def worsens(self, n: int) -> Mask:
        """For each host, whether one more member there adds to the policy's shortfall."""
        policy, counts = self.policies[n], self.counts[n]
        if policy.rule == "together":
            bad = counts < counts.max()
        else:
            spent = np.maximum(counts - policy.limit, 0).sum() >= policy.slack
            bad = (counts >= policy.limit) & spent
        return np.asarray(bad[self.domain[n]])
