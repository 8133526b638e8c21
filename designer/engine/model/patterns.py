"""A template's regular expressions, which must not be able to hang a check."""

from __future__ import annotations

import math
import re

_SECONDS = 0.05


def matches(pattern: str, text: str, how: str = "match") -> bool | None:
    """None if it is too costly to try. `match` is Heat's way: the first match must be all of it."""
    import regex  # unlike `re`, it can be given a time limit

    counts = [int(count) + 1 for count in re.findall(r"\)\{(\d{1,9})", pattern)]
    widest = max((int(count) for count in re.findall(r"\{(\d{1,9})", pattern)), default=1)
    if math.prod(counts) * widest > 100_000:  # compiling unrolls counted repeats
        return None
    try:
        found = getattr(regex, how)(pattern, text, timeout=_SECONDS)
    except (TimeoutError, regex.error):
        return None
    return found is not None and (how != "match" or found.end() == len(text))
