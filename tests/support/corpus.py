"""The shared corpus of real templates, and Heat's own validation."""

import json
import subprocess

from designer.cli.inputs import Disk
from designer.engine.hot.check import check
from tests.support.designs import SHARED

HOT = SHARED / "hot"


def valid():
    """Each template that Heat would create, as its files, root and environments."""
    for own in json.loads((HOT / "verdicts.json").read_text()):
        if own["create"]["verdict"] == "valid":
            yield load(own["path"], own["environments"])


def load(path, environments=()):
    disk, given = Disk(), [f"{HOT}/{own}" for own in environments]
    reached = check(disk, f"{HOT}/{path}", given).run.reachable
    files = {own.removeprefix(f"{HOT}/"): disk.get(own) for own in [*reached, *given]}
    return files, path, list(environments)


def write(files, folder):
    for path, file in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(file.data)
    return folder


def judge(python, paths):
    """Heat's verdict on each, at the level of a create."""
    command = [python, HOT / "oracle.py", "--level", "create", "--json", *paths]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return [json.loads(line) for line in printed.splitlines()]
