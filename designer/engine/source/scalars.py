"""What a scalar means: in YAML 1.1 for Heat, and in 1.2 for TOSCA. Dates stay strings."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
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
_CORE = re.compile(
    r"(?P<null>|~|null|Null|NULL)|(?P<bool>true|True|TRUE|false|False|FALSE)"
    r"|(?P<int>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
_READERS: dict[str, Callable[[str], Any]] = {
    "null": lambda _: None,
    "bool": lambda text: text[0] in "tT",
    "int": int,
    "based": lambda text: int(text, 0),
    "float": float,
    "special": lambda text: float(text.replace(".", "")),
}


def resolve(text: str) -> Any:
    """The value of an unquoted scalar."""
    for tag, pattern in _PATTERNS.get(text[:1], ()):
        if tag in _TYPED and pattern.match(text):
            return construct(tag, text)
    return text


def resolve_core(text: str) -> Any:
    """The same in the core schema of YAML 1.2, where `yes`, `1_000` and `1:30` are text."""
    found = _CORE.fullmatch(text) if len(text) <= 1000 else None
    return _READERS[found.lastgroup or ""](text) if found else text


def construct(tag: str, text: str) -> Any:
    """The value of a tagged scalar. Raises ValueError if the tag is unknown or does not fit."""
    if tag in _TEXTUAL:
        return text
    if tag not in _TYPED:
        raise ValueError(f"A template cannot use the YAML tag {tag.replace(TAG, '!!')}.")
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
