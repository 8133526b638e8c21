"""What a scalar means in YAML 1.1 as Heat reads it: dates stay strings."""

from __future__ import annotations

import json
from typing import Any

from yaml import ScalarNode
from yaml.constructor import SafeConstructor
from yaml.resolver import Resolver

TAG = "tag:yaml.org,2002:"
_PATTERNS: dict[str | None, list[tuple[str, Any]]] = Resolver.yaml_implicit_resolvers
_CONSTRUCTOR = SafeConstructor()
_TYPED = {TAG + name for name in ("null", "bool", "int", "float")}
_TEXTUAL = {TAG + "str", TAG + "timestamp", "!"}
MAY_BE_TYPED = frozenset(_PATTERNS)
"""First characters of the plain scalars that may be something other than a string."""


def resolve(text: str) -> Any:
    """The value of an unquoted scalar."""
    for tag, pattern in _PATTERNS.get(text[:1], ()):
        if tag in _TYPED and pattern.match(text):
            return construct(tag, text)
    return text


def construct(tag: str, text: str) -> Any:
    """The value of a tagged scalar. Raises ValueError if the tag is unknown or does not fit."""
    if tag in _TEXTUAL:
        return text
    if tag not in _TYPED:
        raise ValueError(f"Heat does not know the YAML tag {tag.replace(TAG, '!!')}.")
    problem = f"This is not a valid {tag.removeprefix(TAG)}. Quote it if it is text."
    if len(text) > 1000:
        raise ValueError(problem)
    try:
        return SafeConstructor.yaml_constructors[tag](_CONSTRUCTOR, ScalarNode(tag, text))
    except (KeyError, IndexError, ValueError, OverflowError) as error:
        raise ValueError(problem) from error


def key_name(value: Any) -> str:
    """Templates reach Heat as JSON, where every key is a string."""
    return value if isinstance(value, str) else json.dumps(value)
