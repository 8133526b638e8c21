"""The seconds that a command of ours takes as a whole process."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path


def whole_process(*words: Path | str, **variables: str) -> float:
    command = [sys.executable, "-m", "designer", *map(str, words)]
    began = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env=os.environ | variables, check=True)
    return time.perf_counter() - began
