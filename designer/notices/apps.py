from __future__ import annotations

from django.apps import AppConfig
from django.db.models.signals import post_save


class NoticesConfig(AppConfig):
    name = "designer.notices"

    def ready(self) -> None:
        from designer.notices.outbox import announce

        post_save.connect(announce, sender="accounts.AuditEntry")
