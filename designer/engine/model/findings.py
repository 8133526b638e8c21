"""What a check found, tied to nodes, so that it stays true when the text around them moves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from designer.engine.model.diagnostics import Diagnostic, Fix, Place, Rule, Severity
from designer.engine.model.spelling import hint
from designer.engine.source.bundle import Source
from designer.engine.source.tree import Node, Scalar, path_at

_MOST_HINTS = 200


class Rewrite(NamedTuple):
    """A fix that puts other text in a node's place."""

    title: str
    node: Node
    text: str


class Finding(NamedTuple):
    rule: Rule
    severity: Severity
    node: Node
    message: str
    fix: Fix | Rewrite | None = None
    parameter: str | None = None
    """The parameter that supplied the faulty value: whoever set it is told too."""
    related: tuple[tuple[Source | None, Node, str], ...] = ()


class Findings:
    """The findings in one file."""

    def __init__(self, *, dormant: bool = False) -> None:
        self.items: list[Finding] = []
        self.dormant = dormant
        """Heat may never read this part, as a condition guards it, so nothing is an error."""
        self.volatile = False
        """A finding depends on more than was recorded, and cannot be reused."""

    def add(
        self, rule: Rule, node: Node, message: str, severity: Severity | None = None, **more: Any
    ) -> None:
        severity = severity or rule.severity
        if self.dormant and severity == "error":
            severity = "warning"
        self.volatile |= bool(more.get("related"))
        self.items.append(Finding(rule, severity, node, message, **more))

    def unknown(
        self,
        rule: Rule,
        node: Node,
        word: str,
        names: Iterable[str],
        message: str,
        severity: Severity | None = None,
        **more: Any,
    ) -> None:
        """A name that is not one of `names`, with the nearest one if it is near."""
        self.volatile = True
        if len(self.items) < _MOST_HINTS and (near := hint(word, names)):
            message += f" Did you mean {near.name}?"
            if near.certain and isinstance(node, Scalar) and word in node.written:
                text = node.written.replace(word, near.name)
                more["fix"] = Rewrite(f"Change to {near.name}", node, text)
        self.add(rule, node, message, severity, **more)


def to_diagnostic(source: Source, finding: Finding) -> Diagnostic:
    path, document = source
    start, end = document.span(finding.node)
    line, column = document.lines.position(start)
    end_line, end_column = document.lines.position(end)
    if end_line > line and not isinstance(finding.node, Scalar):
        end_line, end_column = line, len(document.lines.text[line - 1]) + 1
    fix = finding.fix
    if isinstance(fix, Rewrite):
        low, high = document.span(fix.node)
        splice = {"op": "splice", "file": path, "start": low, "end": high, "text": fix.text}
        fix = Fix(fix.title, splice)
    elif fix:
        fix = Fix(fix.title, {"file": path} | fix.operation)
    where = path_at(document, start)
    where = where[1:] if where[1:2] == ["node_templates"] else where
    in_resource = len(where) > 1 and where[0] in ("resources", "Resources", "node_templates")
    return Diagnostic(
        path,
        line,
        column,
        end_line,
        end_column,
        finding.rule.id,
        finding.severity,
        finding.message,
        str(where[1]) if in_resource else None,
        fix,
        tuple(_place(other or source, node, why) for other, node, why in finding.related),
    )


def _place(source: Source, node: Node, message: str) -> Place:
    line, column = source.document.lines.position(source.document.span(node)[0])
    return Place(source.path, line, column, message)
