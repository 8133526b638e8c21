"""A template's regular expressions, which must not be able to hang a check."""

from __future__ import annotations

import math
import re
import time
import warnings
from collections.abc import Callable
from typing import Any

from designer.engine.model import budget

_SECONDS = 0.05
_FREE_MICROSECONDS = 200
_LONGEST = 5000
_COUNT = re.compile(r"\{\s*+(\d{1,12})")
_GROUP_COUNT = re.compile(r"\)\{(\d{1,12})")
_VERBOSE = re.compile(r"\(\?[a-zA-Z01]*x")
_WIDE_RANGE = re.compile(r"-(?:\\[uUN]|[^\x00-\u07ff])")


def problem(pattern: str) -> str | None:
    """Why Heat cannot compile it, if that can be told in time."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _timed(pattern, lambda: re.compile(pattern))
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        return str(error)
    return None


def matches(pattern: str, text: str, how: str = "match") -> bool | None:
    """None if it is too costly to try. `match` is Heat's way: the first match must be all of it."""
    import regex  # unlike `re`, it can be given a time limit

    try:
        tried = _timed(pattern, lambda: [getattr(regex, how)(pattern, text, timeout=_SECONDS)])
    except (TimeoutError, RecursionError, ValueError, regex.error):
        return None
    if tried is None:
        return None
    return tried[0] is not None and (how != "match" or tried[0].end() == len(text))


def _timed(pattern: str, work: Callable[[], Any]) -> Any:
    if not budget.spend("patterns", 1) or _is_costly(pattern):
        return None
    start = time.thread_time_ns()
    try:
        return work()
    finally:
        if (over := (time.thread_time_ns() - start) // 1000 - _FREE_MICROSECONDS) > 0:
            budget.spend("patterns", over)


def _is_costly(pattern: str) -> bool:
    """Compiling has no time limit. It unrolls counted repeats, and lists a range's characters."""
    if len(pattern) > _LONGEST or len(_WIDE_RANGE.findall(pattern)) > 20:
        return True
    # In verbose mode anything may stand between a group and its count.
    outer = (_COUNT if _VERBOSE.search(pattern) else _GROUP_COUNT).findall(pattern)
    inner = len(pattern) + sum(map(int, _COUNT.findall(pattern)))
    return math.prod(int(count) + 1 for count in outer) * inner > 200_000
