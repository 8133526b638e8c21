"""`hotplate edit`."""

from __future__ import annotations

import os
import shutil
import tempfile
from argparse import Namespace

from designer.cli import inputs
from designer.engine.hot.edits.context import Context
from designer.engine.hot.edits.rename import rename
from designer.engine.source.editor import Workspace
from designer.engine.source.limits import InputError


def run(arguments: Namespace) -> int:
    if arguments.path.lower().endswith(".zip"):
        raise InputError("Unpack the archive to edit it.")
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    workspace = Workspace(files, confirmed=arguments.yes)
    context = Context(workspace, root, environments, inputs.as_posix(arguments.file or root))
    rename(context, arguments.old, arguments.new, arguments.kind)
    for path, file in workspace.changed.items():
        _replace(os.path.realpath(path), file.data)
    return 0


def _replace(path: str, data: bytes) -> None:
    """A crash leaves the old file or the new one, never half of either."""
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), delete=False) as scratch:
        scratch.write(data)
    shutil.copymode(path, scratch.name)
    os.replace(scratch.name, path)
