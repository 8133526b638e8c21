import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.placement import planted
from designer.engine.placement import conflicts, contradictions, inventory
from designer.engine.placement.problem import LEVELS, Host, Policy, Problem, Server, Size
from designer.engine.placement.search import solve
from designer.engine.source.files import File
from designer.engine.source.limits import InputError
from tests.support.placement import breaches, cost, least_cost


@st.composite
def problems(draw):
    def size(most):
        return Size(*(draw(st.integers(most // 3, most)) for _ in range(3)))

    hosts = [
        Host(f"h{n}", draw(st.sampled_from("abc")), draw(st.sampled_from(["", "r"])), size(6))
        for n in range(draw(st.integers(2, 4)))
    ]
    fixed = st.sampled_from([("", "")] * 8 + [("a", ""), (hosts[0].zone, "h0")])
    servers = [Server(f"s{n}", size(2), *draw(fixed)) for n in range(draw(st.integers(2, 5)))]
    members = st.lists(st.sampled_from([own.name for own in servers]), min_size=2, unique=True)
    rules = st.sampled_from(["apart", "together", "spread", "quorum"])
    parts = (
        rules,
        st.sampled_from(LEVELS),
        members.map(tuple),
        st.integers(1, 3),
        st.sampled_from([0, 0, 1, 5]),
    )
    policies = [Policy(f"p{n}", *map(draw, parts)) for n in range(draw(st.integers(0, 4)))]
    return Problem(servers, policies, hosts)


@settings(max_examples=250, derandomize=True, deadline=None)
@given(problems())
def test_brute_force_agrees(problem):
    found, least = solve(problem), least_cost(problem)
    assert found.verdict == ("impossible" if least is None else "best")
    if least is not None:
        assert breaches(problem, found.placement) == []
        assert cost(problem, found.placement) == least
        assert list(contradictions.find(*problem[:2])) == []
        return
    parts = conflicts.minimal(found.core)
    assert least_cost(conflicts.reduced(problem, parts)) is None
    for part in parts:
        others = [own for own in parts if own != part]
        assert least_cost(conflicts.reduced(found.core, others)) is not None


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_problem_is_solved_the_same_way_twice(seed):
    problem = planted(seed, 120, 24, 0.85)
    found = solve(problem)
    assert breaches(problem, found.placement) == []
    assert solve(problem) == found


def test_one_policy_is_blamed_among_many_hosts_and_servers():
    hosts = [Host(f"h{n}", f"z{n % 3}", "", Size(64, 64, 64)) for n in range(900)]
    servers = [Server(f"s{n}", Size(1 + n % 7, 1, 1)) for n in range(300)]
    names = tuple(own.name for own in servers)
    policies = [
        Policy("wide", "apart", "host", names[4:]),
        Policy("four", "apart", "zone", names[:4]),
    ]
    (found,) = conflicts.explain(solve(Problem(servers, policies, hosts)).core)
    assert found.resource == "four"
    assert "takes 4 zones, and there are 3" in found.message


def test_numbers_beyond_the_solver_still_give_an_answer():
    hosts = [Host(f"h{n}", "z", "", Size(9, 9, 9)) for n in range(2)]
    policies = [
        Policy("loose", "apart", "host", ("a", "b"), 10**30),
        Policy("wide", "spread", "host", ("a", "b"), 10**30, weight=10**30),
    ]
    found = solve(Problem([Server("a"), Server("b")], policies, hosts))
    assert (found.verdict, set(found.placement.values())) == ("best", set(hosts))


def test_an_inventory_keeps_names_as_they_are_written():
    text = "hosts: [{name: 0010, zone: no, rack: 1.10, vcpus: 1, ram_mb: 1, disk_gb: 1}]"
    (host,) = inventory.read("i.yaml", File(text.encode())).hosts
    assert host[:3] == ("0010", "no", "1.10")
    with pytest.raises(InputError, match="cannot hold a colon"):
        inventory.read("i.yaml", File(text.replace("no,", "'a:b',").encode()))
