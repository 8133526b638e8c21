import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from designer import turns


def test_requests_do_not_overlap_within_a_turn(monkeypatch):
    monkeypatch.setattr(turns, "_TURN", 60)
    inside = []

    def view(request):
        inside.append(request)
        threading.Event().wait(0.001)
        seen = list(inside)
        inside.remove(request)
        return seen

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(turns.TakeTurns(view), range(40))) == [[n] for n in range(40)]


def test_a_request_that_waits_holds_nobody_up():
    all_inside = threading.Barrier(3, timeout=30)
    with ThreadPoolExecutor(3) as pool:
        places = pool.map(turns.TakeTurns(lambda _: all_inside.wait()), range(3))
        assert sorted(places) == [0, 1, 2]


def test_a_failure_gives_up_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "_TURN", 600)
    divide = turns.TakeTurns(lambda number: 6 / number)
    with pytest.raises(ZeroDivisionError):
        divide(0)
    assert divide(2) == 3
