"""Did you mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from designer.engine.model import budget


class Guess(NamedTuple):
    name: str
    certain: bool
    """No other name comes as close, so replacing the word is a safe one-click fix."""


def guess(word: str, names: Iterable[str]) -> Guess | None:
    # Only a template with a mistake in it pays for this import.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    reach = 1 if len(word) < 6 else 2 if len(word) < 14 else 3
    found = process.extract(
        word, sorted(names), scorer=OSA.distance, processor=_fold, score_cutoff=reach, limit=2
    )
    if not found:
        return None
    return Guess(found[0][0], len(found) == 1 or found[0][1] < found[1][1])


def hint(word: str, names: Iterable[str]) -> Guess | None:
    """Within the check's budget, since a guess for each of many mistakes is quadratic."""
    known = list(names) if budget.current().left["guesses"] else []
    return guess(word, known) if known and budget.spend("guesses", len(known)) else None


def _fold(name: str) -> str:
    return name[:200].lower().replace("-", "_")
