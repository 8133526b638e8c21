"""A template used as a type: parameters are its properties, and outputs its attributes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from designer.engine.hot import catalogue, codes
from designer.engine.hot.bindings import Given
from designer.engine.hot.catalogue import ResourceType
from designer.engine.hot.instances import Props
from designer.engine.hot.placing import ANSWER
from designer.engine.hot.template import Template
from designer.engine.hot.values import Unknown, detached, may_be, noun
from designer.engine.model.fields import Field
from designer.engine.model.words import listing


def as_type(template: Template, defaulted: Collection[str]) -> ResourceType:
    """`defaulted` names the environment's parameter_defaults. The same inputs give one object."""
    optional = frozenset(
        name for name in template.parameters if name in defaulted or name == ANSWER
    )
    memo = template.root.part.memo
    key = ResourceType, template.path, optional
    if key not in memo:
        # No defaults here: the nested stack applies its own to what is not passed.
        fields = {
            name: replace(
                own.field, required=own.field.required and name not in optional, default=None
            )
            for name, own in template.parameters.items()
        }
        attributes = dict.fromkeys(template.outputs, "any")
        memo[key] = ResourceType(
            template.path, Field("map", fields=fields), attributes, template=template.path
        )
    return memo[key]  # type: ignore[no-any-return]


def check_lists(p: Props, kind: ResourceType) -> None:
    """Heat joins a list with commas to pass it on, and the nested stack splits it again."""
    fields = kind.properties.fields or {}
    for name in p.values:
        values = p[name] if name in fields and fields[name].kind == "list" else None
        if not values:
            continue
        advice = "Declare the parameter as json."
        if isinstance(values[0], dict):
            message = f"The maps in {name} arrive flattened, as .member.0.key=value. {advice}"
            p.refuse(name, message, codes.FLATTENED_LIST)
        elif odd := [own for own in values if not may_be(own, "string", "null")]:
            message = f"Heat passes on only a list of text, and {name} holds {noun(odd[0])}."
            p.refuse(name, f"{message} Use quotes, or declare it as json.", codes.PROPERTY_TYPE)
        elif any(isinstance(own, str) and "," in own for own in values):
            message = f"An item of {name} has a comma, so it arrives as several items. {advice}"
            p.refuse(name, message, codes.FLATTENED_LIST)


def passed(
    kind: ResourceType,
    values: dict[str, Any],
    secret: Collection[str],
    from_default: Collection[str],
) -> dict[str, Given]:
    given = {}
    for name, value in values.items():
        if (kind.properties.fields or {})[name].kind == "list" and isinstance(value, list):
            value = _flatten(value)
        given[name] = Given(
            detached(value), secret=name in secret, from_default=name in from_default
        )
    return given


def _flatten(values: list[Any]) -> Any:
    if all(isinstance(own, str) or own is None for own in values):
        return ",".join(own or "" for own in values)
    if all(isinstance(own, dict) for own in values):
        return ",".join(
            f".member.{n}.{key}={value}"
            for n, own in enumerate(values)
            for key, value in own.items()
        )
    return Unknown("list")


def interface_problem(provider: ResourceType, replaced: str) -> str | None:
    """A template that stands in for a built-in type has to look like it."""
    original = catalogue.find(replaced)
    if original is None:
        return None
    theirs, ours = original.properties.fields or {}, provider.properties.fields or {}
    problems = {
        "lacks the parameter": [n for n, own in theirs.items() if own.required and n not in ours],
        "lacks the output": [n for n in original.attributes if n not in provider.attributes],
        "needs the extra parameter": [
            n for n, own in ours.items() if own.required and n not in theirs
        ],
        "has another type for": [
            name
            for name, own in ours.items()
            if name in theirs and theirs[name].kind.replace("integer", "number") != own.kind
        ],
    }
    told = [f"{what} {listing(names, 'and', 5)}" for what, names in problems.items() if names]
    return f"{provider.template} replaces {replaced}, but {listing(told, 'and')}." if told else None
