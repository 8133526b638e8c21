"""Place some servers on some hosts with CP-SAT, around those that stay."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from ortools.sat.python import cp_model

from designer.engine.placement.board import Board

_SUM = cp_model.LinearExpr.sum
_WEIGHED = cp_model.LinearExpr.weighted_sum


def kinds_of(board: Board, servers: Sequence[int]) -> list[list[int]]:
    """Servers that nothing tells apart share a counter on each host, which removes symmetry."""
    kinds = defaultdict(list)
    for n in servers:
        own = board.servers[n]
        kinds[own.size, own.bounds, tuple(board.policies_of[n])].append(n)
    return list(kinds.values())


def rearrange(
    board: Board, servers: Sequence[int], hosts: Sequence[int], effort: float, *, every: bool
) -> tuple[str, float]:
    """Returns `best`, `found`, `impossible` or `unknown`, and the effort that was spent.

    With `every`, all are placed and soft policies are minimised. Else as much as fits is.
    Effort is the solver's deterministic time, so that a slow machine gives the same answer.
    """
    before = {server: board.at[server] for server in servers}
    for server in servers:
        board.move(server, -1)
    model, kinds = cp_model.CpModel(), kinds_of(board, servers)
    counters = _counters(model, board, kinds, hosts)
    cost = _policies(model, board, kinds, counters, soft=every)
    for kind, own in zip(kinds, counters, strict=True):
        model.add_linear_constraint(_SUM([*own.values()]), len(kind) * every, len(kind))
        present = Counter(before[server] for server in kind)
        for host, counter in own.items():
            model.add_hint(counter, present[host])
    if not every:
        cost = [
            -max(board.worth[n] for n in k) * _SUM([*own.values()])
            for k, own in zip(kinds, counters, strict=True)
        ]
    if cost:
        model.minimize(_SUM(cost))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_deterministic_time = effort
    solver.parameters.linearization_level = 2 if every else 1
    if not every:  # these models are many and small, so preparing them costs more than it saves
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        solver.parameters.max_presolve_iterations = 1
    status = solver.solve(model)
    solved = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    for kind, own in zip(kinds, counters, strict=True) if solved else ():
        places = [host for host, counter in own.items() for _ in range(solver.value(counter))]
        before |= dict.fromkeys(kind, -1) | dict(zip(kind, places, strict=False))
    for server, host in before.items():
        board.move(server, host)
    words = {
        cp_model.OPTIMAL: "best",
        cp_model.FEASIBLE: "found",
        cp_model.INFEASIBLE: "impossible",
    }
    return words.get(status, "unknown"), solver.deterministic_time


def _counters(
    model: cp_model.CpModel, board: Board, kinds: list[list[int]], hosts: Sequence[int]
) -> list[dict[int, Any]]:
    counters: list[dict[int, Any]] = [{} for _ in kinds]
    sizes = [board.servers[kind[0]].size for kind in kinds]
    for host in hosts:
        free, present = board.free[host].tolist(), []
        for kind, size, own in zip(kinds, sizes, counters, strict=True):
            most = min([len(kind), *(f // s for f, s in zip(free, size, strict=True) if s)])
            if most > 0 and board.allowed[kind[0]][host]:
                own[host] = model.new_int_var(0, most, "")
                present.append((own[host], size, most))
        for n, room in enumerate(free):
            if sum(size[n] * most for _, size, most in present) > room:
                model.add(
                    _WEIGHED([own[0] for own in present], [own[1][n] for own in present]) <= room
                )
    return counters


def _policies(
    model: cp_model.CpModel,
    board: Board,
    kinds: list[list[int]],
    counters: list[dict[int, Any]],
    *,
    soft: bool,
) -> list[Any]:
    arriving: dict[int, dict[int, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for kind, own in zip(kinds, counters, strict=True):
        for n in board.policies_of[kind[0]]:
            for host, counter in own.items():
                arriving[n][int(board.domain[n][host])].append(counter)
    cost = []
    for n, by_domain in arriving.items():
        policy, staying = board.policies[n], board.counts[n]
        if policy.weight and not soft:
            continue
        size = len(policy.members)
        domains = dict.fromkeys([*by_domain, *staying.nonzero()[0].tolist()])
        counts = [_SUM(by_domain.get(own, [])) + int(staying[own]) for own in domains]
        if policy.rule != "together" and not (policy.weight or policy.slack):
            for count in counts:
                model.add(count <= policy.limit)
            continue
        over = [model.new_int_var(0, size, "") for _ in counts]
        chosen = [model.new_bool_var("") for _ in counts] if policy.rule == "together" else []
        if chosen:
            model.add_exactly_one(chosen)
        for at, count in enumerate(counts):
            model.add(over[at] >= count - (size * chosen[at] if chosen else policy.limit))
        short = model.new_int_var(0, size + max(0, -policy.slack) if policy.weight else 0, "")
        model.add(short >= _SUM(over) - policy.slack)
        cost += [policy.weight * short] * bool(policy.weight)
    return cost
