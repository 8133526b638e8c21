"""`hotplate rules`, which is also how `docs/rules.md` is made."""

from __future__ import annotations

from argparse import Namespace

from designer.engine import dialects
from designer.engine.model.diagnostics import RULES

_HEAD = """\
# Rules

`hotplate rules` prints this page. [Checking](checking.md) explains severities and silencing.

| Rule | Usual severity | Reported when |
|---|---|---|
"""


def reference() -> str:
    dialects.declare_rules()
    return _HEAD + "".join(
        f"| `{own.id}` | {own.severity} | {own.summary} |\n" for own in sorted(RULES.values())
    )


def run(_arguments: Namespace) -> int:
    print(reference(), end="")
    return 0
