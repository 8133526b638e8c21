"""The values that a node, capability, relationship, group or policy gives its properties."""

from __future__ import annotations

from designer.engine.model.diagnostics import Severity
from designer.engine.source.tree import child, entries
from designer.engine.tosca import codes, fitting
from designer.engine.tosca.entities import Entity
from designer.engine.tosca.evaluator import Evaluator
from designer.engine.tosca.modules import Written
from designer.engine.tosca.things import Thing


def check(
    ev: Evaluator,
    entity: Entity,
    here: Thing | None,
    path: list[str | int] | None = None,
    *,
    complete: bool = True,
    lenient: bool = False,
) -> None:
    """`path` is the entity's own, for fixes. Unless it is `complete`, values may be left out."""
    module, found, body = entity.module, entity.module.found, entries(entity.body)
    severity: Severity | None = "warning" if lenient else None
    for section, noun in (("properties", "property"), ("attributes", "attribute")):
        if section not in body:
            continue
        known = entity.shape.properties
        if noun == "attribute":
            known = known | entity.shape.attributes
        for name, key, value, _ in entries(body[section].value).values():
            schema = known.get(name)
            if schema is None and entity.type:
                message = f"{entity.type} has no {noun} {name}."
                found.unknown(codes.UNKNOWN_PROPERTY, key, name, known, message, severity)
            if (
                module.major == 1
                and noun == "attribute"
                and entries(value).keys() & {"value", "description"}
            ):
                value = child(value, "value") or key
                schema = None
            fitting.read(ev, schema, Written(module, value), here, name)
            if (
                schema
                and schema.fixed
                and ev.evaluate(module, value, here) != ev.evaluate(*schema.fixed, here)
            ):
                found.add(codes.VALUE, key, f"{name} has a fixed value, which cannot be changed.")
    for name, origin in entity.shared.items():
        fitting.read(ev, entity.shape.properties[name], origin.written, here, f"{name} of {entity}")
    for name, schema in entity.shape.properties.items() if complete else ():
        if schema.required and not (schema.default or entity.origin("properties", name)):
            fix = fitting.fix_for([*path, "properties"], name, schema) if path else None
            # Processors of 1.x disagree on which normative properties are required.
            disputed = module.major == 1 and schema.at and schema.at.module.built_in
            message = f"{entity} needs {name}."
            found.add(
                codes.MISSING_PROPERTY,
                entity.key,
                message,
                "warning" if disputed else severity,
                fix=fix,
            )
