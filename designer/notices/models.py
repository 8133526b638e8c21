from __future__ import annotations

from django.db import models
from django.utils import timezone

from designer.accounts.models import InProject, Project, User


class Notice(InProject):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    text = models.TextField()
    link = models.CharField(max_length=100)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text


class Webhook(InProject):
    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=2000)
    sealed_secret = models.TextField()
    problem = models.TextField(blank=True)
    """Why the last delivery failed."""

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """Written with the change that it tells of, and deleted once it is sent."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="+")
    address = models.EmailField(blank=True)
    subject = models.TextField(blank=True)
    body = models.TextField()
    due = models.DateTimeField(default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.address or str(self.webhook)
