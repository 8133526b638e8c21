"""A quick fill, then CP-SAT on all of a small problem or on parts of a large one."""

from __future__ import annotations

import random
from typing import NamedTuple

import numpy as np

from designer.engine.placement import coarse
from designer.engine.placement.board import Board
from designer.engine.placement.exact import kinds_of, rearrange
from designer.engine.placement.problem import Host, Problem
from designer.engine.placement.reports import Verdict

EFFORT = 10.0
"""In CP-SAT's deterministic seconds. A round also pays for building its model."""
_ROUND, _BUILDING = 0.01, 0.008
_SMALL, _LARGE = 600, 60_000
"""Counters in a model."""
_FEW = 40
"""Kinds of server in a part. With more, a proof seldom ends in time."""
_PATIENCE = 25


class Solution(NamedTuple):
    verdict: Verdict
    placement: dict[str, Host]
    core: Problem | None = None
    """A part of the problem that is impossible by itself."""


def solve(problem: Problem, effort: float = EFFORT) -> Solution:
    board = Board(problem)
    hard = [own for own in board.policies if not own.weight]
    if broken := [own for own in hard if own.slack < 0]:
        return Solution("impossible", {}, problem.only(set(broken[0].members)))
    if (board.sizes.sum(0) > board.free.sum(0)).any():
        return Solution("impossible", {}, problem)
    board.fill()
    search = _Search(board, effort)
    verdict = "found"
    if _counters(board) > _SMALL:
        search.start_over()
        search.repair(_PATIENCE)
        if core := search.impossible_part(problem):
            return Solution("impossible", {}, core)
        search.repair(20 * _PATIENCE)
        search.improve()
    if (board.waiting() or board.cost()) and _counters(board) <= _LARGE:
        verdict = search.whole()
    if verdict == "impossible":
        return Solution("impossible", {}, problem)
    if board.waiting():
        return Solution("unknown", {})
    placement = {own.name: board.hosts[at] for own, at in zip(board.servers, board.at, strict=True)}
    return Solution("best" if verdict == "best" or not board.cost() else "found", placement)


def _counters(board: Board) -> int:
    return len(kinds_of(board, range(len(board.servers)))) * len(board.hosts)


class _Search:
    def __init__(self, board: Board, effort: float) -> None:
        self.board, self.left, self.reserve = board, effort, effort / 4
        self.chance = random.Random(0)
        self.noise = np.random.default_rng(0)

    def start_over(self) -> None:
        board = self.board
        if board.waiting():
            self._restore(dict.fromkeys(range(len(board.servers)), -1))
            advised, spent = coarse.advise(board)
            self.left -= spent
            board.fill(advised)

    def whole(self) -> str:
        board = self.board
        before, cost = list(board.at), None if board.waiting() else board.cost()
        everything = range(len(board.servers)), range(len(board.hosts))
        verdict, _ = rearrange(board, *everything, max(self.left, self.reserve), every=True)
        if cost is not None and board.cost() > cost:
            self._restore(dict(enumerate(before)))
        return verdict

    def impossible_part(self, problem: Problem) -> Problem | None:
        """Servers that hard policies tie together may not fit even with the hosts to themselves."""
        seen: set[int] = set()
        for server in self.board.waiting():
            if server not in seen and self.left > self.reserve:
                mates = self.board.mates(server, together=False)
                seen.update(mates)
                part = problem.only({self.board.servers[own].name for own in mates})
                board = Board(part._replace(policies=[p for p in part.policies if not p.weight]))
                board.fill()
                self.left -= _BUILDING
                if board.waiting() and _counters(board) <= min(_LARGE, _FEW * len(board.hosts)):
                    self.left -= 0.5
                    if _Search(board, 0.5).whole() == "impossible":
                        return part
        return None

    def repair(self, patience: int) -> None:
        """Until all are placed, or `patience` rounds in a row have set no record."""
        board, stuck, fewest = self.board, 0, len(self.board.servers)
        while (waiting := board.waiting()) and stuck < patience and self.left > self.reserve:
            stuck, fewest = (0, len(waiting)) if len(waiting) < fewest else (stuck + 1, fewest)
            seed = self.chance.choice(waiting)
            self._round(seed, self.chance.sample(waiting, min(len(waiting), 3)), every=False)
            if board.at[seed] < 0:  # next time it may push out others, which may be easier to place
                board.worth[seed] += 5 + min(board.worth[seed] // 3, 100)

    def improve(self) -> None:
        board, stuck = self.board, 0
        while not board.waiting() and stuck < _PATIENCE and self.left > self.reserve:
            unmet = [n for n, own in enumerate(board.policies) if own.weight and board.shortfall(n)]
            if not unmet:
                return
            cost, members = board.cost(), board.members[self.chance.choice(unmet)]
            some = self.chance.sample(members, min(len(members), 8))
            self._round(some[0], some, every=True)
            stuck = 0 if board.cost() < cost else stuck + 1

    def _round(self, seed: int, more: list[int], *, every: bool) -> None:
        """Lift a server, its fellow members and all on a few hosts, and place them anew."""
        board, chance = self.board, self.chance
        mates = [own for n in board.policies_of[seed] for own in board.members[n]]
        mates = chance.sample(mates, min(len(mates), 8)) if chance.random() < 0.3 else []
        lifted = [*board.mates(seed, together=True), *more, *mates]
        roomy = np.argsort(-(board.free @ board.scarcity) * self.noise.random(len(board.hosts)))
        fits = board.allowed[seed] & (board.capacity >= board.need[seed]).all(1)
        for n in board.policies_of[seed] if not mates else ():
            narrowed = fits & ~board.worsens(n)
            fits = narrowed if narrowed.any() else fits
        usable = roomy[fits[roomy]].tolist()
        others = chance.sample(usable, min(len(usable), 2))
        emptied = list(dict.fromkeys([*usable[:2], *others, *roomy[:2].tolist()]))
        hosts = sorted(
            {*emptied, *usable[:6], *roomy[:8].tolist(), *(board.at[own] for own in lifted)} - {-1}
        )
        for host in emptied:
            lifted += sorted(board.on[host])[:40]
        before = {own: board.at[own] for own in lifted}

        def loss() -> int:
            return board.cost() if every else sum(board.worth[own] for own in board.waiting())

        was = loss()
        self.left -= _BUILDING + rearrange(board, list(before), hosts, _ROUND, every=every)[1]
        if loss() > was:
            self._restore(before)

    def _restore(self, places: dict[int, int]) -> None:
        for server, host in places.items():
            self.board.move(server, host)
