"""The pages that Django renders itself."""

from __future__ import annotations

import json
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie


def _entry() -> dict[str, Any] | None:
    manifest = settings.ASSETS / "static/dist/manifest.json"
    return json.loads(manifest.read_text())["src/main.tsx"] if manifest.exists() else None


@login_required
@ensure_csrf_cookie
@never_cache
def shell(request: HttpRequest) -> HttpResponse:
    return render(request, "shell.html", {"entry": _entry()})


def health(_request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})
