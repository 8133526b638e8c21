from __future__ import annotations

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class RunsConfig(AppConfig):
    name = "designer.runs"

    def ready(self) -> None:
        post_save.connect(_give_rehearsal, sender="accounts.Project")


def _give_rehearsal(instance: Any, created: bool, raw: bool, **_more: Any) -> None:
    if created and not raw:
        instance.targets.create(name="Rehearsal", kind="rehearsal")
