"""`hotplate rules`, which is also how `docs/rules.md` is made."""

from __future__ import annotations

from argparse import Namespace

import designer.engine.hot.check  # noqa: F401 - declares the rules
from designer.engine.model.diagnostics import RULES

_HEAD = """\
# Rules

`hotplate rules` prints this page. [Checking](checking.md) explains severities and silencing.

| Rule | Usual severity | Reported when |
|---|---|---|
"""


def reference() -> str:
    return _HEAD + "".join(
        f"| `{own.id}` | {own.severity} | {own.summary} |\n" for own in sorted(RULES.values())
    )


def run(_arguments: Namespace) -> int:
    print(reference(), end="")
    return 0
