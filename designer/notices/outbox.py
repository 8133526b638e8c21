"""Queue what is to be told. Nothing is sent from a request."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.db import transaction

from designer.accounts import outbound
from designer.accounts.models import AuditEntry, Project, Role, User
from designer.accounts.sealing import seal
from designer.notices.models import Delivery, Notice, Webhook


def tell(actor: User, project: Project, people: Iterable[User], text: str, link: str) -> None:
    others = list(project.people().filter(id__in=[own.id for own in people]).exclude(id=actor.id))
    text = " ".join(text.split())
    Notice.objects.bulk_create(
        Notice(project=project, user=own, text=text, link=link) for own in others
    )
    body = f"{text}\n\n{settings.PUBLIC_URL}{link}\n"
    Delivery.objects.bulk_create(
        Delivery(address=own.email, subject=text, body=body)
        for own in others
        if own.email and settings.SENDS_EMAIL
    )


def announce(instance: AuditEntry, **_more: Any) -> None:
    """A project's webhooks get each entry of its audit log."""
    names = "id", "actor", "action", "subject"
    event = {name: getattr(instance, name) for name in names} | {
        "project": instance.project_id,
        "time": instance.created.isoformat(),
        "url": instance.link and settings.PUBLIC_URL + instance.link,
    }
    hooks = Webhook.objects.filter(project=instance.project_id)
    Delivery.objects.bulk_create(Delivery(webhook=own, body=json.dumps(event)) for own in hooks)


@transaction.atomic
def add_webhook(user: User, project: Project, url: str) -> tuple[Webhook, str]:
    user.require(Role.ADMIN, project.id)
    outbound.allowed(requests.Request("POST", url))
    secret = secrets.token_urlsafe(32)
    webhook = project.webhooks.create(url=url, sealed_secret=seal(secret))
    # Only the host, since many services put a key in the path.
    AuditEntry.record(user, project.id, "webhook.added", urlsplit(url).netloc)
    return webhook, secret
