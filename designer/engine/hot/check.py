"""Check a design. Everything that shows or deploys one starts here."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from designer.engine.hot.placing import ANSWER
from designer.engine.hot.run import Run
from designer.engine.hot.stack import Stack
from designer.engine.model import budget, codes
from designer.engine.model.diagnostics import Diagnostic
from designer.engine.model.silencing import unsilenced
from designer.engine.model.words import listing
from designer.engine.source.bundle import Files

if TYPE_CHECKING:
    from designer.engine.hot.cloud import Cloud

_SKIPPED = {
    "values": "large values",
    "nested": "values passed to nested templates",
    "yaql": "yaql expressions",
    "patterns": "patterns",
}


class Analysis(NamedTuple):
    diagnostics: list[Diagnostic]
    stack: Stack | None
    """None while the root template cannot be read."""
    run: Run

    @property
    def errors(self) -> list[Diagnostic]:
        return [own for own in self.diagnostics if own.severity == "error"]

    def stack_of(self, path: str) -> Stack | None:
        """A template as the design uses it, or by itself if nothing does."""
        for stack in self.run.stacks.values():
            if stack.template.path == path:
                return stack
        return self.run.alone(path)


def check(
    files: Files,
    root: str,
    environments: Sequence[str] = (),
    *,
    values: dict[str, Any] | None = None,
    cloud: Cloud | None = None,
    ignore: Collection[str] = (),
) -> Analysis:
    run = Run(files, cloud)
    with budget.fresh() as account:
        stack = run.check(root, environments, values or {})
    if stack and (skipped := [own for kind, own in _SKIPPED.items() if kind in account.refused]):
        template = stack.template
        message = (
            f"This is too costly to check in full. Some {listing(skipped, 'and')} are skipped."
        )
        place = template.root.pairs[0].key
        run.found(template.source).add(codes.CHECK_LIMIT, place, message)
    found = list(run.in_stacks())
    if stack and any(ANSWER in own.template.parameters for own in run.stacks.values()):
        from designer.engine.hot.placing.census import report_errors  # few designs need it

        report_errors(stack)
    return Analysis(unsilenced(run.diagnostics(found), run.sources, ignore), stack, run)
