from __future__ import annotations

import uuid

from django.db import models
from django.utils import timezone

from designer.accounts.models import InProject, Project, User
from designer.designs.models import Version


class Target(InProject):
    class Kind(models.TextChoices):
        REHEARSAL = "rehearsal"
        OPENSTACK = "openstack"

    project = models.ForeignKey(Project, models.CASCADE, related_name="targets")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.OPENSTACK)
    protected = models.BooleanField(default=False)
    """It takes only an approved version with approved values."""
    auth_url = models.TextField(blank=True)
    region = models.CharField(max_length=255, blank=True)
    interface = models.CharField(max_length=20, default="public")
    ca_bundle = models.TextField(blank=True)
    sealed_auth = models.TextField(blank=True)
    limits = models.JSONField(default=dict, blank=True)
    facts = models.JSONField(default=dict)
    checked = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)
    """Why the last connection test failed."""

    class Meta:
        ordering = ["kind", "name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_target_name")]

    def __str__(self) -> str:
        return self.name


class Deployment(InProject):
    class State(models.TextChoices):
        CREATING = "creating"
        ACTIVE = "active"
        REHEARSED = "rehearsed"
        FAILED = "failed"
        DELETING = "deleting"
        DELETED = "deleted"

    project_path = "target__project"
    target = models.ForeignKey(Target, models.CASCADE, related_name="deployments")
    version = models.ForeignKey(Version, models.CASCADE, related_name="deployments")
    name = models.CharField(max_length=200)
    state = models.CharField(max_length=20, choices=State, default=State.CREATING)
    mark = models.UUIDField(default=uuid.uuid4, unique=True)
    """On the stack as a tag, by which any worker can recognise it."""
    stack_id = models.CharField(max_length=64, blank=True)
    values = models.JSONField(default=dict)
    sealed_values = models.TextField()
    sealed_outputs = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["target", "name"],
                condition=~models.Q(state__in=["deleted", "rehearsed"]),
                name="one_live_stack_name",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def live(cls) -> models.QuerySet[Deployment]:
        """Those that may have something in a cloud."""
        return cls.objects.filter(target__kind=Target.Kind.OPENSTACK).exclude(
            state=cls.State.DELETED
        )


class Run(InProject):
    class Action(models.TextChoices):
        CREATE = "create"
        DELETE = "delete"

    class Status(models.TextChoices):
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project_path = "deployment__target__project"
    deployment = models.ForeignKey(Deployment, models.CASCADE, related_name="runs")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=20, choices=Action)
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    step = models.CharField(max_length=20, default="queued")
    message = models.TextField(blank=True)
    file = models.CharField(max_length=400, blank=True)
    line = models.PositiveIntegerField(default=0)
    resources = models.JSONField(default=dict)
    """For each name, its `status` and `reason`."""
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    due = models.DateTimeField(default=timezone.now)
    """When a worker should next take a step. While one is at it, when its lease ends."""
    fence = models.PositiveIntegerField(default=0)
    """Rises with each claim, so that a worker whose lease has ended can no longer write."""
    woken = models.DateTimeField(default=timezone.now)
    failing_since = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["status", "due"])]
        constraints = [
            models.UniqueConstraint(
                fields=["deployment"],
                condition=models.Q(status="running"),
                name="one_run_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.deployment}"
