#!/usr/bin/env python3
import os
from pathlib import Path

instance = os.environ["instance"]  # noqa: SIM112 - an operation's inputs keep their names
with (Path.home() / os.environ["journal"]).open("a") as journal:  # noqa: SIM112
    print(instance, "create", file=journal)
Path(os.environ["heat_outputs_path"] + ".url").write_text(f"sql://{instance}")  # noqa: SIM112
