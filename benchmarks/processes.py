"""A command of ours as a whole process: its seconds, and its peak megabytes."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path


def whole_process(*words: Path | str, **variables: str) -> tuple[float, int]:
    command = [sys.executable, "-m", "designer", *map(str, words)]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | variables)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - began, usage.ru_maxrss // 1024
