"""Choose racks or zones first. Policies that overlap there cannot be mended host by host."""

from __future__ import annotations

import numpy as np

from designer.engine.placement.board import Board, Mask
from designer.engine.placement.exact import kinds_of, rearrange
from designer.engine.placement.problem import UNLIMITED, Host, Level, Policy, Problem, Size

_MOST_COUNTERS = 12_000
_EFFORT = 1.0


def advise(board: Board) -> tuple[dict[int, Mask], float]:
    """The hosts that each server of a wide policy should choose among, and the effort spent."""
    level: Level
    for level in ("rack", "zone"):
        policies = [
            own._replace(level=level) if own.rule == "together" and own.level != "zone" else own
            for own in board.policies
            if not own.weight and (own.rule == "together" or own.level in (level, "zone"))
        ]
        names = {name for own in policies for name in own.members}
        tied = [n for n, own in enumerate(board.servers) if own.name in names]
        places = list(dict.fromkeys(own.domain(level) for own in board.hosts))
        if tied and len(kinds_of(board, tied)) * len(places) <= _MOST_COUNTERS:
            return _among(board, tied, policies, level, places)
    return {}, 0


def _among(
    board: Board,
    tied: list[int],
    policies: list[Policy],
    level: Level,
    places: list[tuple[str, ...]],
) -> tuple[dict[int, Mask], float]:
    index = {own: n for n, own in enumerate(places)}
    home = np.array([index[own.domain(level)] for own in board.hosts])
    free = np.zeros((len(places), 3))
    np.add.at(free, home, board.free)
    share, spent = (board.sizes[tied].sum(0) / np.maximum(free.sum(0), 1)).max(), 0.0
    # A place that is filled to the brim cannot be packed, so the first tries leave room.
    for part in (share + (1 - share) * 0.3, share + (1 - share) * 0.6, 1):
        sizes = np.minimum(free * part, UNLIMITED).astype(int).tolist()
        hosts = [Host(str(n), own[0], own[-1], Size(*sizes[n])) for n, own in enumerate(places)]
        servers = [board.servers[n]._replace(host="") for n in tied]
        coarse = Board(Problem(servers, policies, hosts))
        for at, n in enumerate(tied):
            fits = board.allowed[n] & (board.free >= board.need[n]).all(1)
            coarse.allowed[at] = np.bincount(home[fits], minlength=len(places)) > 0
        coarse.fill()
        if coarse.waiting():
            spent += rearrange(coarse, range(len(tied)), range(len(hosts)), _EFFORT, every=True)[1]
        if not coarse.waiting():
            return {n: home == coarse.at[at] for at, n in enumerate(tied)}, spent
    return {}, spent
