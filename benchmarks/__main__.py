"""`python -m benchmarks [checking] [editor] [tosca] [placement] [runs]`."""

from __future__ import annotations

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

from benchmarks import checking, editor, placement, runs, shapes, tosca
from tests.support.server import Server

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("parts", nargs="*", default=["checking", "editor", "tosca", "placement"])
parser.add_argument("--shape", action="append", choices=shapes.SHAPES)
parser.add_argument("--heat", help="a command that runs Heat's validation on a file")
parser.add_argument("--generator", help="a command that prints a template of {size} resources")
parser.add_argument("--runs", type=int, default=200)
arguments = parser.parse_args()


def generated(size: int) -> str:
    return subprocess.check_output(shlex.split(arguments.generator.format(size=size)), text=True)


chosen = {name: shapes.SHAPES[name] for name in arguments.shape or shapes.SHAPES}
if arguments.generator:
    chosen["generator"] = generated

with tempfile.TemporaryDirectory() as folder:
    server = Server(Path(folder)).create_administrator()
    try:
        # Checking goes first: a child's peak memory starts at this process's, which grows later.
        for part in sorted(arguments.parts):
            if part == "runs":
                runs.run(server, arguments.runs)
            if part == "placement":
                placement.run()
            if part == "tosca":
                tosca.run(server)
            for name, shape in chosen.items() if part in ("checking", "editor") else ():
                print(f"\n{part}: {name}")
                if part == "checking":
                    checking.run(server, shape, arguments.heat)
                else:
                    editor.run(server, shape)
    finally:
        server.stop()
