"""A command of ours as a whole process: its seconds, and its peak megabytes."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path


def whole_process(name: str, *paths: Path | str) -> tuple[float, int]:
    command = [sys.executable, "-m", "designer", name, "--format", "json", *map(str, paths)]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss // 1024
