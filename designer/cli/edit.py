"""`hotplate edit`."""

from __future__ import annotations

import os
import shutil
import tempfile
from argparse import Namespace

from designer.cli import inputs
from designer.cli.disk import as_posix, as_stored
from designer.engine import dialects
from designer.engine.source.bundle import ARCHIVES
from designer.engine.source.editor import Workspace
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    if arguments.path.lower().endswith(ARCHIVES):
        raise InputError("Unpack the archive to edit it.")
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    workspace = Workspace(files, confirmed=arguments.yes)
    dialect, context = dialects.editing(
        workspace, root, environments, as_posix(arguments.file or root)
    )
    dialect.perform(
        context,
        {"op": "rename", "old": arguments.old, "new": arguments.new, "kind": arguments.kind},
    )
    for path, file in workspace.changed.items():
        _replace(os.path.realpath(as_stored(path)), file.data)
    return 0


def _replace(path: str, data: bytes) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), delete=False) as scratch:
        scratch.write(data)
    shutil.copymode(path, scratch.name)
    os.replace(scratch.name, path)
