"""Refuse a request that is too large or too deep before any work is done on it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser, MultiPartParser

from designer.engine.source import limits


def _check_length(context: Mapping[str, Any] | None) -> None:
    most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if context and int(context["request"].META.get("CONTENT_LENGTH") or 0) > most:
        raise ParseError(f"A request is at most {most // limits.MIB} MiB.")


class BoundedJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        _check_length(parser_context)
        too_deep = ParseError(f"A request is nested at most {limits.NESTING} levels deep.")
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise too_deep from error
        level: list[Any] = [data]
        for _ in range(limits.NESTING):
            level = [
                own
                for value in level
                if isinstance(value, dict | list)
                for own in (value.values() if isinstance(value, dict) else value)
            ]
        if level:
            raise too_deep
        return data


class BoundedMultiPartParser(MultiPartParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        _check_length(parser_context)
        return super().parse(stream, media_type, parser_context)
