"""History, search and start-up, as a project gathers versions and designs."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import pages, shapes
from benchmarks.cases import save, seconds
from benchmarks.processes import whole_process
from tests.support.server import Server

COUNTS = (5, 300, 3000)


def run(server: Server) -> Iterator[tuple[str, str, float]]:
    """For each count in turn: the interface, the feature and its seconds."""
    text, made = shapes.tiers(20), 0
    design = server.design({shapes.ROOT: text})
    first = server.get(f"designs/{design}")["head"]
    token = server.call("POST", "tokens", name="benchmark")["secret"]
    for count in COUNTS:
        for n in range(made, count):
            last = save(server, design, {"op": "set", "path": ["description"], "value": f"v{n}"})
            server.call("POST", "designs", project=server.project, name=f"Shop {n}x", text=text)
        made, words = count, f"type:nova {count - 2}x"
        listing = seconds(server.get, "versions", design=design)
        comparing = seconds(server.get, f"versions/{last}/compare", against=first)
        yield "REST", "history", listing + comparing
        yield "REST", "search", seconds(server.get, "designs", q=words)
        pull = ("pull", server.home / f"history{count}", "--design", str(design))
        remote = {"HOTPLATE_URL": server.url, "HOTPLATE_TOKEN": token}
        yield "command line", "history", whole_process(*pull, **remote)
        yield "command line", "start-up", whole_process("--version")
        server.crash()
        yield "REST", "start-up", seconds(server.start) + seconds(server.get, "designs")
        yield from (("browser", *own) for own in _in_the_browser(server, design, words))


def _in_the_browser(server: Server, design: int, words: str) -> Iterator[tuple[str, float]]:
    with pages.signed_in(server) as page:
        yield "start-up", pages.visit(page, server.url, "tbody tr")
        box = page.get_by_label("Search designs")
        yield "search", pages.after(page, lambda: box.fill(words), "tbody tr", words.split()[1])
        pages.visit(page, f"{server.url}/designs/{design}", pages.LAID_OUT)
        yield "history", pages.after(page, pages.menu(page, "Versions"), "[role=dialog] section")
