"""Check and edit designs that are given as text."""

import json
import os
import textwrap
from pathlib import Path

import yaml

from designer.engine import dialects
from designer.engine.hot.check import check
from designer.engine.hot.edits.context import Context
from designer.engine.source.editor import Workspace
from designer.engine.source.files import File

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("HOTPLATE_SHARED", ROOT.parent / "shared")).resolve()
HEAD = "heat_template_version: 2021-04-16\n"


def hot(text):
    text = textwrap.dedent(text).lstrip("\n")
    return text if "_version" in text or "FormatVersion" in text else HEAD + text


def as_files(texts):
    return {path: File(t if isinstance(t, bytes) else t.encode()) for path, t in texts.items()}


def bundle(text, others=None):
    more = {path: textwrap.dedent(own).lstrip("\n") for path, own in (others or {}).items()}
    return as_files({"main.yaml": hot(text)} | more)


def environments(files):
    return [path for path in files if path.startswith(("env", "settings"))]


def analyse(text, others=None, **options):
    files = bundle(text, others)
    return check(files, "main.yaml", environments(files), **options)


def context(files, root="main.yaml", file=None, confirmed=False):
    return Context(Workspace(files, confirmed=confirmed), root, environments(files), file or root)


def edited(files, *operations, root="main.yaml", confirmed=False):
    workspace = Workspace(files, confirmed=confirmed)
    for own in operations:
        dialect, context = dialects.editing(
            workspace, root, environments(files), own.get("file", root)
        )
        dialect.perform(context, own)
    return files | workspace.changed


class Loader(yaml.SafeLoader):
    """Dates stay text, as in Heat."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_yaml_str)


def meaning(file):
    """By a reader other than ours."""
    return json.loads(json.dumps(yaml.load(file.text, Loader)))


def example(name):
    folder = ROOT / "examples" / name
    paths = sorted(own for own in folder.rglob("*") if own.is_file())
    files = as_files({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
    return files, meaning(files.pop("hotplate.yaml"))["root"]


EXAMPLES = sorted(own.name for own in (ROOT / "examples").iterdir() if "tosca" not in own.name)
