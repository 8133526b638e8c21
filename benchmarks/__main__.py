"""`python -m benchmarks [checking] [editor]`. `make bench` runs both."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks import checking, editor, shapes
from tests.support.server import Server

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("parts", nargs="*", default=["checking", "editor"])
parser.add_argument("--shape", action="append", choices=shapes.SHAPES)
parser.add_argument("--heat", help="a command that runs Heat's validation on a file")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    server = Server(Path(folder)).create_administrator()
    try:
        for name in arguments.shape or shapes.SHAPES:
            print(f"\n{name}")
            if "checking" in arguments.parts:
                checking.run(server, shapes.SHAPES[name], arguments.heat)
            if "editor" in arguments.parts:
                editor.run(server, shapes.SHAPES[name])
    finally:
        server.stop()
