from __future__ import annotations

from django.db import models

from designer.accounts.models import InProject, User
from designer.designs.models import Design, Version
from designer.runs.models import Target


class ChangeRequest(InProject):
    """Asks to merge a change or, with a target, to deploy a version there with certain values."""

    class State(models.TextChoices):
        OPEN = "open"
        MERGED = "merged"
        DEPLOYED = "deployed"
        CLOSED = "closed"

    project_path = "design__project"
    design = models.ForeignKey(Design, models.CASCADE, related_name="requests")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=100_000)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    reviewers = models.ManyToManyField(User, related_name="asked_to_review", blank=True)
    contributors = models.ManyToManyField(User, related_name="contributed_to")
    current = models.ForeignKey(Version, models.CASCADE, related_name="+")
    revisions = models.ManyToManyField(Version, related_name="requests")
    target = models.ForeignKey(Target, models.CASCADE, null=True, related_name="+")
    stack_name = models.CharField(max_length=200, blank=True)
    values = models.JSONField(default=dict)
    """Hidden ones are masked."""
    sealed_values = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"#{self.id} {self.title}"

    @property
    def link(self) -> str:
        return f"/reviews/{self.id}"


class Review(models.Model):
    class Verdict(models.TextChoices):
        APPROVE = "approve"
        CHANGES = "changes"

    request = models.ForeignKey(ChangeRequest, models.CASCADE, related_name="reviews")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    verdict = models.CharField(max_length=10, choices=Verdict)
    text = models.TextField(blank=True, max_length=20_000)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.user}: {self.verdict}"


class Thread(InProject):
    """Its place is kept as it was in `version`, and found again in later ones."""

    project_path = "request__design__project"
    request = models.ForeignKey(ChangeRequest, models.CASCADE, related_name="threads")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    file = models.CharField(max_length=400, blank=True)
    node = models.TextField(blank=True)
    field = models.TextField(blank=True)
    line = models.PositiveIntegerField(default=0)
    resolved = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.file} {self.node or self.line}"


class Comment(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField(max_length=20_000)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:50]
