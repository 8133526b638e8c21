"""Let short requests run one after another, instead of all at once.

Only one thread runs Python at a time. Threads that interleave all finish late, and one that is
switched out while it holds SQLite's lock makes the others sleep.
"""

from __future__ import annotations

import threading
from time import monotonic

from django.http import HttpRequest, HttpResponse

from designer.middleware import View

_TURN = 0.05
"""Seconds. A request that takes longer, such as one that waits for a cloud, holds nobody up."""


class TakeTurns:
    def __init__(self, view: View) -> None:
        self._view = view
        self._free = threading.Condition()
        self._ends = 0.0

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with self._free:
            while (left := self._ends - monotonic()) > 0:
                self._free.wait(left)
            self._ends = mine = monotonic() + _TURN
        try:
            return self._view(request)
        finally:
            with self._free:
                if self._ends == mine:
                    self._ends = 0.0
                    self._free.notify()
