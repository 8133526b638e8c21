from __future__ import annotations

import re
from functools import cache
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from designer.designs.editing import FILE_OPERATIONS
from designer.engine import dialects


class Text(s.CharField):
    """A file's content, exactly as it is given."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators.clear()  # theirs look at each character in Python

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if re.search("[\ud800-\udfff]", text):
            raise s.ValidationError("The text holds half of a surrogate pair.")
        return text


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "integer"}]})
class Step(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> str | int:
        if type(data) is str or (type(data) is int and data >= 0):
            return data
        raise s.ValidationError("A step is a key, or a position in a list.")


def _name() -> s.CharField:
    return s.CharField(required=False, trim_whitespace=False, max_length=1000)


class OperationSerializer(s.Serializer[Any]):
    """`docs/api.md` says which operation takes which of these."""

    op = s.ChoiceField(
        [
            *{own: 0 for name in dialects.NAMES for own in dialects.named(name).operations},
            *FILE_OPERATIONS,
        ]
    )
    file = _name()
    start = s.IntegerField(required=False, min_value=0)
    end = s.IntegerField(required=False, min_value=0)
    text = Text(required=False)
    path = s.ListField(child=Step(), required=False, max_length=50)
    value = s.JSONField(required=False, allow_null=True)
    yaml = Text(required=False)
    parameter = _name()
    reference = _name()
    attribute = s.ListField(child=_name(), required=False, min_length=1)
    kind = _name()
    type = _name()
    name = _name()
    names = s.ListField(child=_name(), required=False, min_length=1)
    properties = s.DictField(required=False)
    old = _name()
    new = _name()
    on = _name()
    source = _name()  # type: ignore[assignment]
    target = _name()
    way = _name()
    level = _name()
    to = _name()
    count = s.IntegerField(required=False)
    root = _name()  # type: ignore[assignment]
    environments = s.ListField(child=_name(), required=False)
    version = s.IntegerField(required=False, max_value=2**62)


class BundleSerializer(s.Serializer[Any]):
    files = s.DictField(child=Text(), help_text="Each path, with its text.")
    root = s.CharField(required=False, help_text="Found among the files if it is not given.")  # type: ignore[assignment]
    environments = s.ListField(child=s.CharField(), default=list)


class BundleEditSerializer(BundleSerializer):
    operations = s.ListField(child=OperationSerializer(), max_length=10_000)
    confirmed = s.BooleanField(default=False)


@cache
def _fields_of(kind: type[ViewSerializer]) -> Any:
    return super(ViewSerializer, kind()).fields


class ViewSerializer(s.Serializer[Any]):
    file = s.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="The root, if not given."
    )
    known = s.CharField(
        required=False,
        allow_blank=True,
        help_text="The last graph's token, to get only its changes.",
    )
    node = s.CharField(required=False, allow_blank=True, help_text="A node's id, to get its form.")
    target = s.IntegerField(required=False, max_value=2**62, help_text="A target to check against.")
    lens = s.ChoiceField(
        ["types", "instances", "deploy", "undeploy"],
        required=False,
        help_text="For TOSCA: what to draw in place of the nodes.",
    )
    inputs = s.CharField(
        required=False, help_text="For a lens: values of inputs, as a JSON object."
    )

    @property
    def fields(self) -> Any:
        """Shared, as they hold no state. Copying them took a tenth of each keystroke."""
        return _fields_of(type(self))

    def validate_inputs(self, text: str) -> dict[str, str]:
        given = s.JSONField(binary=True).run_validation(text)
        return dict(s.DictField(child=s.CharField(max_length=10_000)).run_validation(given))


class EditSerializer(ViewSerializer):
    revision = s.IntegerField(min_value=0, max_value=2**62)
    request = s.CharField(
        required=False, max_length=64, help_text="Any id. It comes back as last_request."
    )
    operations = s.ListField(child=OperationSerializer(), max_length=10_000)
    confirmed = s.BooleanField(
        required=False, help_text="Go ahead after a reply whose code was confirm."
    )


class CursorSerializer(ViewSerializer):
    offset = s.IntegerField(min_value=0)


class FormQuerySerializer(ViewSerializer):
    path = s.ListField(child=Step(), required=False, max_length=50)
    offset = s.IntegerField(
        required=False, min_value=0, help_text="In place of path: the entry at this offset."
    )


class NamesSerializer(ViewSerializer):
    names = s.ListField(child=_name(), min_length=1)


class PositionsSerializer(s.Serializer[Any]):
    positions = s.DictField(
        child=s.ListField(
            child=s.FloatField(min_value=-1e7, max_value=1e7), min_length=2, max_length=2
        )
    )


class PinSerializer(s.Serializer[Any]):
    url = s.CharField(max_length=2000)
