"""The broker that needs no server: a folder of messages, each written and taken in one step.

kombu's own writes its messages and its table of queues in place, and copies a message to another
folder to take it. A worker that meets half of either ends.
"""

from __future__ import annotations

import os
import time
import uuid
from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

from designer.home import home


class Channel(virtual.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._folder = home("queue")

    def _waiting(self, queue: str) -> list[str]:
        return sorted(own for own in os.listdir(self._folder) if own.endswith(f".{queue}.msg"))

    def _put(self, queue: str, message: Any, **_options: Any) -> None:
        draft = self._folder / f"{time.time_ns()}_{uuid.uuid4()}"
        draft.write_text(dumps(message))
        draft.rename(f"{draft}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for name in self._waiting(queue):
            path = self._folder / name
            # Another worker took it, or a power cut left it empty.
            with suppress(FileNotFoundError, ValueError):
                data = path.read_bytes()
                path.unlink()
                return loads(data)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
    polling_interval = 0.1

    def drain_events(self, connection: Any, timeout: float | None = None, **_more: Any) -> None:
        # Celery acknowledges only between these calls, so a long one idles a busy worker.
        super().drain_events(connection, timeout=self.polling_interval)
