from concurrent.futures import ThreadPoolExecutor

from designer.celery import app


def test_a_reader_never_meets_half_a_message():
    def channel():
        return app.connection_for_write().channel()

    def write():
        own = channel()
        for n in range(300):
            own._put("trial", {"n": n, "padding": "x" * 100_000})

    reader, seen = channel(), []
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done() or reader._size("trial"):
            seen += [reader._get("trial")["n"]] if reader._size("trial") else []
    assert seen == list(range(300))
