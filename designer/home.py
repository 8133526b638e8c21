"""The folder that holds the database, the keys and the queue."""

from __future__ import annotations

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def home(*below: str) -> Path:
    root = Path(
        os.environ.get("HOTPLATE_HOME") or platformdirs.user_data_dir("hotplate")
    ).absolute()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*below)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def write_once(path: Path, text: str) -> str:
    """The file's content, which is `text` unless another process was first."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(text)
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def key(name: str) -> str:
    return write_once(home() / name, secrets.token_urlsafe(48)).strip()
