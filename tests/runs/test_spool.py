from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty

from designer.celery import app
from designer.home import home


def channel():
    return app.connection_for_write().channel()


def test_two_readers_get_each_message_once_and_whole():
    def write():
        own = channel()
        for n in range(300):
            own._put("trial", {"n": n, "padding": "x" * 100_000})

    def read():
        own, seen = channel(), []
        while not writing.done() or own._size("trial"):
            with suppress(Empty):
                seen.append(own._get("trial")["n"])
        return seen

    with ThreadPoolExecutor(3) as pool:
        writing = pool.submit(write)
        readers = [pool.submit(read) for _ in range(2)]
    assert sorted(n for own in readers for n in own.result()) == list(range(300))


def test_a_message_that_a_power_cut_left_empty_is_passed_over():
    (home("queue") / "0_0.cut.msg").touch()
    own = channel()
    own._put("cut", {"n": 1})
    assert (own._get("cut"), own._size("cut")) == ({"n": 1}, 0)
