"""Parse the command line and run one command."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import sys
from importlib import import_module

from designer import __version__
from designer.cli.terminal import printable
from designer.engine.source.limits import InputError

MISUSE = 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hotplate", description="Design, check and deploy Heat and TOSCA templates."
    )
    parser.add_argument("--version", action="version", version=f"hotplate {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *formats: str) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        if formats:
            own.add_argument("--format", choices=formats, default=formats[0])
        return own

    def environments(own: argparse.ArgumentParser) -> None:
        own.add_argument(
            "-e", "--environment", action="append", default=[], metavar="ENV",
            help="an environment or settings file; repeat for several, in order",
        )  # fmt: skip
        own.add_argument(
            "--var", action="append", default=[], metavar="NAME=VALUE",
            help="the value of a TOSCA keyword variable",
        )  # fmt: skip

    def values(own: argparse.ArgumentParser) -> None:
        own.add_argument(
            "--set", action="append", default=[], metavar="NAME=VALUE",
            help="the value of a parameter or input",
        )  # fmt: skip

    serve = command("serve", "Start the web application and a worker.")
    serve.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on")
    serve.add_argument("--no-worker", action="store_true", help="when workers run elsewhere")

    validate = command("validate", "Report every mistake.", "text", "json", "sarif", "github")
    validate.add_argument("paths", nargs="+", metavar="PATH", help="a file, folder or zip")
    environments(validate)
    validate.add_argument("--ignore", action="append", default=[], metavar="RULE")
    validate.add_argument("--strict", action="store_true", help="fail on warnings too")
    validate.add_argument("--verbose", action="store_true", help="show info in text too")
    validate.add_argument(
        "--affected", action="store_true",
        help="check the templates in the current folder that use any PATH, as a hook does",
    )  # fmt: skip
    validate.add_argument(
        "--cloud", metavar="NAME", help="also check against this clouds.yaml entry"
    )
    validate.add_argument("--refresh", action="store_true", help="ask the cloud again")

    graph = command("graph", "Print the resources and what each needs.", "text", "json")
    graph.add_argument("path", metavar="PATH")
    environments(graph)

    plan = command("plan", "Print the steps of deploying, and what each waits for.", "text", "json")
    plan.add_argument("path", metavar="PATH")
    plan.add_argument("--undeploy", action="store_true", help="those of removing it instead")
    values(plan)
    environments(plan)

    place = command("place", "Decide where the servers go, or say why they cannot.", "text", "json")
    place.add_argument("path", metavar="PATH")
    place.add_argument("--inventory", required=True, metavar="FILE", help="hosts and flavors")
    place.add_argument("--answer", metavar="FILE", help="write an environment for Heat")
    place.add_argument("--zones-only", action="store_true", help="for a user who cannot pin hosts")
    values(place)
    environments(place)

    export = command("export", "Write a TOSCA design for other tools.")
    export.add_argument("path", metavar="PATH")
    export.add_argument("output", metavar="OUTPUT", help="a .csar or .zip; for --hot, a .yaml")
    export.add_argument("--hot", action="store_true", help="compile it for Heat")
    values(export)
    export.add_argument("--cloud", metavar="NAME", help="match flavors and images of this entry")
    environments(export)

    edit = command("edit", "Change a template in place, and no other byte of it.")
    edit.add_argument("path", metavar="PATH")
    rename = edit.add_subparsers(dest="edit", required=True, metavar="EDIT").add_parser(
        "rename", help="Rename a resource, with every reference."
    )
    rename.add_argument("old", metavar="OLD")
    rename.add_argument("new", metavar="NEW")
    rename.add_argument(
        "--kind",
        default="resource",
        help="also parameter, output or condition; in TOSCA, group, policy, node_type and the like",
    )
    rename.add_argument("--file", help="the nested template that defines it, if not the root")
    rename.add_argument("--yes", action="store_true", help="also change other users of an anchor")
    environments(rename)

    diff = command("diff", "Tell what an update would do.", "text", "json", "markdown")
    diff.add_argument("old", metavar="OLD", help="a file, folder or zip")
    diff.add_argument("new", metavar="NEW")
    environments(diff)
    diff.add_argument(
        "--old-environment", action="append", metavar="ENV", help="for OLD, in place of -e"
    )

    pull = command("pull", "Bring a design's newest version into a folder, keeping your edits.")
    pull.add_argument("folder", nargs="?", default=".", metavar="FOLDER")
    pull.add_argument("--design", type=int, metavar="ID", help="needed the first time")
    pull.add_argument("--prefer", choices=("mine", "theirs"), help="settles every conflict")

    push = command("push", "Save a folder as a design's next version, or propose it.")
    push.add_argument("folder", nargs="?", default=".", metavar="FOLDER")
    push.add_argument("-m", "--message", required=True)
    push.add_argument("--propose", action="store_true", help="open a change request")
    push.add_argument("--keep-secrets", action="store_true", help="save secrets in the text")

    deploy = command("deploy", "Create or update a deployment.")
    deploy.add_argument("name", metavar="STACK")
    deploy.add_argument("--design", type=int, required=True, metavar="ID")
    deploy.add_argument("--target", required=True, metavar="NAME")
    deploy.add_argument("--number", type=int, metavar="N", help="a version; the newest by default")
    values(deploy)
    deploy.add_argument(
        "--set-from", action="append", default=[], metavar="PARAMETER=VARIABLE",
        help="take a value from the environment, which keeps it out of the process list",
    )  # fmt: skip
    deploy.add_argument("--wait", action="store_true", help="show progress until the run ends")
    deploy.add_argument(
        "--allow", action="append", default=[], metavar="RESOURCE",
        help="with --wait, it may be replaced, rebuilt or deleted; * matches any text",
    )  # fmt: skip

    command("worker", "Start a worker alone.")
    command("backup", "Write the whole database to a file.").add_argument("file", metavar="FILE")
    command("restore", "Fill an empty database from a backup.").add_argument("file", metavar="FILE")
    command("rotate-key", "Encrypt everything again under the first encryption key.")
    command("rules", "Print the reference of rules, in Markdown.")
    return parser


def main(words: list[str] | None = None) -> int:
    arguments = _parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    if arguments.command not in ("serve", "worker"):
        # A check makes many objects and no garbage, so frequent collections only cost time.
        gc.set_threshold(2_000_000)
        atexit.register(gc.freeze)  # nor is there any point in collecting on the way out
    try:
        return int(
            import_module(f"designer.cli.{arguments.command.replace('-', '_')}").run(arguments)
        )
    except BrokenPipeError:
        return 0
    except (InputError, OSError) as error:
        print(f"hotplate: {printable(str(error))}", file=sys.stderr)
        return MISUSE
