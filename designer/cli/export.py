"""`hotplate export`."""

from __future__ import annotations

import os
import posixpath
import sys
from argparse import Namespace
from pathlib import Path

from designer.cli import inputs
from designer.cli.disk import Below, as_posix, confined
from designer.cli.terminal import printable
from designer.engine import dialects
from designer.engine.source import archive, bundle
from designer.engine.source.limits import InputError
from designer.engine.tosca import exporting


def run(arguments: Namespace) -> int:
    whole, root, environments, _ = inputs.one_design(
        os.path.abspath(arguments.path), [os.path.abspath(own) for own in arguments.environment]
    )
    if dialects.name_of(whole, root) != "tosca":
        raise InputError(f"{root} is not TOSCA.")
    variables = inputs.pairs(arguments.var)
    if arguments.hot and arguments.path.lower().endswith(bundle.ARCHIVES):
        raise InputError("Heat reads scripts from the disk. Unpack the archive, and export that.")
    if arguments.hot:
        cloud = None
        if arguments.cloud:
            from designer.cli.cloud_cache import load

            cloud = load(arguments.cloud, refresh=False)
        output = as_posix(os.path.abspath(arguments.output))
        text, problems = exporting.as_hot(
            whole, root, environments, inputs.pairs(arguments.set), cloud, variables, output
        )
        for own in problems:
            print(printable(f"{own.severity}: {own}"), file=sys.stderr)
        if text:
            Path(arguments.output).write_text(text, "utf-8")
        return not text
    is_file = os.path.isfile(arguments.path) and not arguments.path.lower().endswith(
        bundle.ARCHIVES
    )
    folder = posixpath.dirname(root) if is_file else as_posix(os.path.abspath(arguments.path))
    seen = Below(whole, folder)
    root, settings = seen.inside(root), [seen.inside(own) for own in environments]
    paths = {*dialects.used_files(seen, root, settings, variables), *settings}
    if outside := [own for own in paths - {*settings} if not bundle.is_inside(own)]:
        raise InputError(f"{outside[0]} lies outside the folder. Export a folder that holds it.")
    for path in paths - {*settings}:
        confined(folder, path)
    files = exporting.plain_files(
        {own: file for own in paths if (file := seen.get(own))}, root, settings, variables
    )
    files |= exporting.csar_meta(files, root)
    Path(arguments.output).write_bytes(
        archive.pack({path: own.portable() for path, own in files.items()})
    )
    return 0
