"""`hotplate rotate-key`."""

from __future__ import annotations

from argparse import Namespace

from designer.accounts.sealing import reseal_all
from designer.cli import site


def run(_arguments: Namespace) -> int:
    site.set_up()
    site.migrate()  # a release that has more sealed columns than this one is refused
    print(f"{reseal_all()} values are now under the first key. The others can be removed.")
    return 0
