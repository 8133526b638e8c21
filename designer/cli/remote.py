"""A folder that is kept in step with a design on the server."""

from __future__ import annotations

import json
from pathlib import Path

from designer.cli.client import Client
from designer.cli.disk import Below, Disk, as_posix, confined, walk
from designer.engine import dialects, discovery, manifest
from designer.engine.merging import Tree
from designer.engine.source import archive, bundle
from designer.engine.source.files import File
from designer.engine.source.limits import InputError

STATE = ".hotplate.json"


class Remote(Client):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self.folder = Path(folder)
        self.version = self._read_state()

    def _read_state(self) -> int | None:
        path = self.folder / STATE
        if not path.exists():
            return None
        try:
            state = json.loads(path.read_bytes())
            server, version = state["server"], int(state["version"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged. Delete it, and pull with --design.") from error
        if server != self.url:
            raise InputError(
                f"This folder was pulled from {server}, and HOTPLATE_URL is {self.url}."
            )
        return version

    def remember(self, version: int) -> None:
        Path(confined(str(self.folder), STATE)).write_text(
            json.dumps({"server": self.url, "version": version}) + "\n"
        )

    def fetch(self, version: int) -> tuple[Tree, manifest.Manifest]:
        files = archive.unpack("The export", self.call("GET", f"versions/{version}/export").content)
        declared = manifest.read(files)
        del files[manifest.NAME]
        return Tree(files, declared.root, declared.environments or []), declared

    def place(self, path: str) -> Path:
        """A path from the server, which may not leave the folder or reach into a hidden one."""
        full = Path(confined(str(self.folder), path))
        *folders, name = full.resolve().relative_to(self.folder.resolve()).parts
        if any(own.startswith(".") for own in folders) or name.lower() in (STATE, ".git"):
            raise InputError(f"{path} is hidden, so it is not touched.")
        return full

    def local(self, *known: Tree) -> Tree:
        """The files that these have, what the root reads, and other templates and environments."""
        disk = Below(Disk(), as_posix(str(self.folder)))
        declared = manifest.read(disk)
        root = declared.root or known[0].root
        chosen = known[0].environments if declared.environments is None else declared.environments
        present = [disk.inside(own) for own in walk(str(self.folder))]
        paths = {root, *chosen, *dialects.used_files(disk, root, chosen)}
        paths |= {path for own in known for path in own.files}
        paths |= {own for own in present if discovery.role(disk, own) != "file"} - {manifest.NAME}
        files: dict[str, File] = {}
        for path in sorted(paths):
            if self.place(bundle.clean_path(path)).is_file() and (file := disk.get(path)):
                files[path] = file
        return Tree(files, root, chosen)
