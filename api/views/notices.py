from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from rest_framework import mixins

from api.serializers import accounts as shapes
from api.views.base import AdminView, View, filtered
from designer.accounts.models import AuditEntry
from designer.notices import outbox
from designer.notices.models import Notice, Webhook


class Notices(mixins.ListModelMixin, mixins.DestroyModelMixin, View):
    """Your own, until you dismiss them."""

    model = Notice
    serializer_class = shapes.NoticeSerializer

    def filter_queryset(self, queryset: Any) -> Any:
        return queryset.filter(user=self.user)


@filtered
class Webhooks(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, AdminView):
    model = Webhook
    serializer_class = shapes.WebhookSerializer
    pagination_class = None

    def perform_create(self, serializer: Any) -> None:
        serializer.instance, secret = outbox.add_webhook(self.user, **serializer.validated_data)
        serializer.instance.secret = secret

    def perform_destroy(self, instance: Webhook) -> None:
        host = urlsplit(instance.url).netloc
        AuditEntry.record(self.user, instance.project_id, "webhook.removed", host)
        instance.delete()


@filtered
class Audit(mixins.ListModelMixin, AdminView):
    """Entries with no project are about the site, and only its administrators see them."""

    model = AuditEntry
    serializer_class = shapes.AuditSerializer
