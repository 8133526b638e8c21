"""`hotplate plan`."""

from __future__ import annotations

import json
import sys
from argparse import Namespace

from designer.cli import inputs
from designer.cli.terminal import printable
from designer.engine import plans


def run(arguments: Namespace) -> int:
    files, root, environments, _ = inputs.one_design(arguments.path, arguments.environment)
    steps, errors = plans.plan(
        files, root, environments, inputs.pairs(arguments.set), undeploy=arguments.undeploy,
        variables=inputs.pairs(arguments.var),
    )  # fmt: skip
    for error in errors:
        print(printable(str(error)), file=sys.stderr)
    if arguments.format == "json":
        print(
            json.dumps(
                {
                    "steps": [own._asdict() for own in steps],
                    "errors": [own.as_json() for own in errors],
                }
            )
        )
        return bool(errors)
    numbers = {own.id: str(n) for n, own in enumerate(steps, 1)}
    for own in steps:
        after = f"  (after {', '.join(numbers[each] for each in own.after)})" * bool(own.after)
        print(printable(f"{numbers[own.id]:>4}. {own.id}{after}"))
    return bool(errors)
