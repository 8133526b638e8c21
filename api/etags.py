"""Refuse a change that was made on an older state of a row."""

from __future__ import annotations

import hashlib
import json
from typing import Any

from django.db import transaction
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response


class StaleError(APIException):
    status_code, default_code = 412, "stale"
    default_detail = "Someone else has changed this meanwhile. Look at it, and try again."


class UnconditionalError(APIException):
    status_code, default_code = 428, "stale"
    default_detail = "Send the ETag that you last read as If-Match."


def etag(*editable: Any) -> str:
    return f'"{hashlib.sha256(json.dumps(editable, sort_keys=True).encode()).hexdigest()[:16]}"'


class Guarded(GenericAPIView[Any]):
    """Reads and changes a row whose serializer has `get_etag`."""

    def check_may_change(self, row: Any) -> None:
        raise NotImplementedError

    def retrieve(self, _request: Request, pk: int) -> Response:
        return self.reply(self.get_object())

    @extend_schema(parameters=[OpenApiParameter("If-Match", str, "header", required=True)])
    @transaction.atomic
    def partial_update(self, request: Request, pk: int) -> Response:
        row = self.get_object()
        self.check_may_change(row)
        row = type(row).objects.select_for_update().get(id=row.id)
        serializer: Any = self.get_serializer(row, data=request.data, partial=True)
        if "If-Match" not in request.headers:
            raise UnconditionalError
        if request.headers["If-Match"].removeprefix("W/") != serializer.get_etag(row):
            raise StaleError
        serializer.is_valid(raise_exception=True)
        return self.reply(serializer.save())

    def reply(self, row: Any, status: int = 200) -> Response:
        data = self.get_serializer(row).data
        return Response(data, status, headers={"ETag": data["etag"]})
