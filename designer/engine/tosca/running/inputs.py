"""The values that deploying a service asks for."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from designer.engine.model.findings import Findings
from designer.engine.model.views import Input
from designer.engine.source import documents
from designer.engine.source.limits import InputError
from designer.engine.source.tree import child, plain
from designer.engine.tosca import fitting, wording
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.measures import text_of
from designer.engine.tosca.topology import Topology

if TYPE_CHECKING:
    from designer.engine.tosca.check import Analysis

_SECRET = re.compile(
    r"passw|pwd|rootpw|passphrase|secret|token|(private|api|access)[-_]?key|credential",
    re.IGNORECASE,
)
KINDS = {"integer": "number", "float": "number", "boolean": "boolean"}
"""As forms and Heat's parameters call them."""
_NEEDED = "This needs a value."
_TEXTUAL = ("string", "version", "timestamp", "bytes")


def is_hidden(topology: Topology, name: str) -> bool:
    """TOSCA has no word for it, so the input's metadata decides, or else its name or type."""
    said = plain(child(topology.body, "inputs", name, "metadata", "hidden"))
    kind = topology.inputs[name].type
    if said is not None:
        return str(said).lower() == "true"
    textual = kind is None or kind.base in ("string", "bytes", "complex", "map", "list")
    return textual and bool(_SECRET.search(f"{name} {kind or ''}"))


def as_text(value: Any) -> str:
    return json.dumps(value, default=str) if isinstance(value, dict | list) else text_of(value)


def describe(analysis: Analysis, held: Collection[str] = ()) -> list[Input]:
    topology, found = analysis.service, []
    ev = Evaluator(topology, analysis.values)
    for name, schema in topology.inputs.items():
        hidden, known = is_hidden(topology, name), schema.default or name in analysis.values
        own = Input(
            name,
            name,
            "",
            schema.help,
            KINDS.get(schema.base, "string"),
            schema.required and not known and name not in held,
            hidden,
            as_text(ev.input(name)) if known and not hidden else "",
        )
        own.choices, own.constraints = wording.tests_of(schema)
        own.choices = [as_text(each) for each in own.choices]
        if not schema.fixed:
            found.append(own)
    return found


def typed(analysis: Analysis, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The values as their types have them, over those of the settings, and what is wrong."""
    topology, values, problems = analysis.service, dict(analysis.values), {}
    ev = Evaluator(topology)
    for name, value in given.items():
        if (schema := topology.inputs.get(name)) is None or schema.fixed or schema.at is None:
            problems[name] = "The template has no such input."
            continue
        if isinstance(value, str) and schema.base not in (*_TEXTUAL, "any"):
            try:
                value = plain(documents.parse_whole(value, core=True).root)
            except InputError as error:
                problems[name] = str(error)
                continue
        if value is None and schema.required:
            if name not in values and not schema.default:
                problems[name] = _NEEDED
            continue
        ev.muted = Findings()
        fitter = fitting.Fitter(ev, topology.module, None)
        fitter.computed = True
        values[name] = fitter.fit(schema, value, schema.at.node, "This")
        if ev.muted.items:
            problems[name] = ev.muted.items[0].message
    return values, problems


def lacking(analysis: Analysis, values: Mapping[str, Any]) -> dict[str, str]:
    needed = (own.name for own in describe(analysis) if own.required)
    return {name: _NEEDED for name in needed if name not in values}
