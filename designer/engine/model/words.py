"""Names, and lists of them in a sentence."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any


def listing(names: Any, word: str = "or", most: int = 12) -> str:
    names = [str(name) for name in names]
    if len(names) > most:
        return f"{', '.join(names[:most])} {word} {len(names) - most} more"
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def unique(wanted: str, taken: Collection[str]) -> str:
    if wanted not in taken:
        return wanted
    stem, number = re.sub(r"_\d+$", "", wanted), 2
    while f"{stem}_{number}" in taken:
        number += 1
    return f"{stem}_{number}"


def snake(text: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", text).lower()
    return re.sub(r"\W+", "_", words).strip("_") or "value"


def words_in(values: list[Any]) -> list[str]:
    """Each text and number, at any depth."""
    found, pending = list[str](), list(values)
    for value in pending:
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str | int | float) and not isinstance(value, bool) and value != "":
            found.append(str(value))
    return found
