"""Send e-mail and webhooks, at least once, and try again for about a day."""

from __future__ import annotations

import hmac
import logging
from datetime import timedelta

import requests
from django.core.mail import send_mail
from django.utils import timezone

from designer.accounts import outbound
from designer.accounts.sealing import unseal
from designer.celery import app, every
from designer.engine.source.limits import InputError
from designer.notices.models import Delivery, Webhook

ATTEMPTS = 12
log = logging.getLogger(__name__)


@every(1)
def sweep() -> None:
    now = timezone.now()
    for id, attempts in Delivery.objects.filter(due__lte=now).values_list("id", "attempts")[:100]:
        # The next try is booked first, so a worker that dies loses nothing.
        due = now + timedelta(seconds=45 * 2**attempts)
        if Delivery.objects.filter(id=id, attempts=attempts).update(attempts=attempts + 1, due=due):
            deliver.delay(id)


@app.task
def deliver(id: int) -> None:
    own = Delivery.objects.filter(id=id).first()
    if own is None:
        return
    try:
        if own.webhook:
            _post(own.webhook, own.body.encode())
        else:
            send_mail(own.subject, own.body, None, [own.address])
        problem = ""
    except (OSError, ValueError) as error:
        problem = str(error) if isinstance(error, InputError) else type(error).__name__
        log.warning("Delivery %s failed: %s", id, problem)
    Webhook.objects.filter(id=own.webhook_id or 0).update(problem=problem)
    if not problem or own.attempts >= ATTEMPTS:
        own.delete()


def _post(webhook: Webhook, body: bytes) -> None:
    signature = hmac.new(unseal(webhook.sealed_secret).encode(), body, "sha256").hexdigest()
    headers = {"Content-Type": "application/json", "X-Hotplate-Signature": f"sha256={signature}"}
    with outbound.send(requests.Request("POST", webhook.url, headers, data=body)) as reply:
        if reply.status_code >= 300:
            raise InputError(f"It answered {reply.status_code}.")
