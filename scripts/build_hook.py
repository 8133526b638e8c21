"""Build the browser code into the wheel, with a Node that comes from PyPI."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BrowserCode(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # a checkout serves static/dist, which `make` builds
        # In a copy, so that building a wheel leaves a working checkout as it was.
        self._scratch = tempfile.TemporaryDirectory()
        root, copy = Path(self.root), Path(self._scratch.name, "static")
        shutil.copytree(
            root / "static", copy, ignore=shutil.ignore_patterns("node_modules", "dist")
        )
        for words in (["ci", "--omit=dev"], ["run", "build"]):
            subprocess.run([sys.executable, root / "scripts/npm.py", *words], cwd=copy, check=True)
        build_data["force_include"] |= {
            str(copy / "dist"): "designer/static/dist",
            str(root / "templates"): "designer/templates",
            str(root / "examples"): "designer/examples",
        }
