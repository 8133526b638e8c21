"""The engine's records as JSON, and as OpenAPI components, both from their type hints.

Replies skip DRF's serializers, which take longer over a large graph than checking it does.
"""

from __future__ import annotations

import dataclasses
import types
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

_SCALARS = {str: s.CharField, int: s.IntegerField, float: s.FloatField, bool: s.BooleanField}
_made: dict[type, type[s.Serializer[Any]] | None] = {}


def as_data(value: Any) -> Any:
    if isinstance(value, str | int | None):
        return value
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, map(as_data, value), strict=True))
    if isinstance(value, list | tuple):
        return [own if type(own) is str else as_data(own) for own in value]
    if isinstance(value, dict) or dataclasses.is_dataclass(value):
        return {
            key: as_data(own)
            for key, own in (value if isinstance(value, dict) else vars(value)).items()
        }
    return value


def shape(record: type) -> Any:
    if record not in _made:
        _made[record] = None
        fields = {name: _field(hint) for name, hint in get_type_hints(record).items()}
        _made[record] = type(record.__name__, (s.Serializer,), fields)
    return _made[record]


def _field(hint: Any, **options: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        present = [own for own in arguments if own is not type(None)]
        if len(present) == 1:
            return _field(present[0], allow_null=True)
        return _described({"oneOf": [{"type": "string"}, {"type": "integer"}]})
    if origin is Literal:
        return s.ChoiceField(arguments, **options)
    if origin in (list, tuple):
        return s.ListField(child=_field(arguments[0]), **options)
    if origin is dict:
        return s.DictField(child=_field(arguments[1]), **options)
    if hint in _SCALARS:
        return _SCALARS[hint](**options)
    if hint is Any:
        return s.JSONField(allow_null=True)
    if shape(hint) is None:  # it holds others like itself
        return _described({"$ref": f"#/components/schemas/{hint.__name__}"})
    return shape(hint)(**options)


def _described(schema: dict[str, Any]) -> Any:
    return extend_schema_field(schema)(type("Described", (s.JSONField,), {}))()
