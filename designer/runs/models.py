from __future__ import annotations

import uuid

from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

from designer.accounts.models import InProject, Project, User
from designer.designs.models import Version


class Target(InProject):
    class Kind(models.TextChoices):
        REHEARSAL = "rehearsal"
        OPENSTACK = "openstack"
        SSH = "ssh"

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
    public_key = models.TextField(blank=True)
    machines = models.JSONField(default=list, blank=True)
    """Each an `ssh.Machine`."""
    inventory = models.TextField(blank=True)
    """YAML. With none, the cloud is asked."""
    pins_hosts = models.BooleanField(default=False)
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
    """A design on a target. Its version and values are those last sent to the cloud."""

    class State(models.TextChoices):
        CREATING = "creating"
        UPDATING = "updating"
        ACTIVE = "active"
        REHEARSED = "rehearsed"
        FAILED = "failed"
        DELETING = "deleting"
        DELETED = "deleted"
        DETACHED = "detached"

    ENDED = (State.DELETED, State.DETACHED)
    project_path = "target__project"
    target = models.ForeignKey(Target, models.CASCADE, related_name="deployments")
    version = models.ForeignKey(Version, models.CASCADE, related_name="deployments")
    name = models.CharField(max_length=255)
    state = models.CharField(max_length=20, choices=State, default=State.CREATING)
    mark = models.UUIDField(default=uuid.uuid4, unique=True)
    """On the stack as a tag, by which any worker can recognise it."""
    stack_id = models.CharField(max_length=64, blank=True)
    values = models.JSONField(default=dict)
    sealed_values = models.TextField()
    sealed_outputs = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    timeout = models.PositiveIntegerField(default=60, validators=[MinValueValidator(1)])
    """In minutes."""
    rollback = models.BooleanField(default=False)
    kept = models.JSONField(default=list)
    """Hidden parameters of an imported stack, whose values only Heat has."""
    file_keys = models.JSONField(default=dict)
    """What an imported stack calls each file. With other keys, Heat would see a change."""
    machines = models.JSONField(default=dict)
    """The machine that each Compute instance has."""
    sealed_ledger = models.TextField(blank=True)
    """What has been done on those machines."""
    baseline = models.JSONField(default=dict)
    """Digests of what Heat held after the last run."""
    drift = models.JSONField(default=list)
    drift_hours = models.PositiveSmallIntegerField(default=24)
    drift_checked = models.DateTimeField(null=True)
    drift_due = models.DateTimeField(null=True, db_index=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["target", "name"],
                condition=~models.Q(state__in=["deleted", "detached"]),
                name="one_live_stack_name",
            ),
            models.UniqueConstraint(
                fields=["stack_id"],
                condition=~models.Q(state__in=["deleted", "detached"]) & ~models.Q(stack_id=""),
                name="one_owner",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"/stacks/{self.name}/{self.stack_id}"

    @property
    def link(self) -> str:
        return f"/deployments/{self.id}"

    @staticmethod
    def tag_for(mark: uuid.UUID) -> str:
        return f"hotplate-{mark.hex}"

    @classmethod
    def live(cls) -> models.QuerySet[Deployment]:
        """Those that may have something in a cloud or on a machine."""
        return cls.objects.exclude(target__kind=Target.Kind.REHEARSAL).exclude(state__in=cls.ENDED)


class Run(InProject):
    class Action(models.TextChoices):
        CREATE = "create"
        UPDATE = "update"
        DELETE = "delete"
        IMPORT = "import"

    class Status(models.TextChoices):
        RUNNING = "running"
        WAITING = "waiting"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (Status.RUNNING, Status.WAITING)
    project_path = "deployment__target__project"
    deployment = models.ForeignKey(Deployment, models.CASCADE, related_name="runs")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    action = models.CharField(max_length=20, choices=Action)
    key = models.CharField(max_length=64, blank=True, db_index=True)
    """Chosen by the client, so that a repeated request finds this run."""
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    values = models.JSONField(default=dict)
    sealed_values = models.TextField()
    """Those that were `given`, and `all`, which adds those that the design holds.

    For compiled TOSCA, `heat` has the parameters.
    """
    compiled = models.JSONField(default=dict)
    """See `services.Prepared`."""
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    step = models.CharField(max_length=20, default="queued")
    submitted = models.BooleanField(default=False)
    """The cloud may have been changed."""
    placement = models.JSONField(default=dict)
    """A `PlacementReport`, if the stack has servers."""
    plan = models.JSONField(default=list)
    plan_digest = models.CharField(max_length=64, blank=True)
    """Of the plan, and of the stack that it was made for."""
    confirmed = models.CharField(max_length=64, blank=True)
    cancelling = models.BooleanField(default=False)
    stalled = models.BooleanField(default=False)
    message = models.TextField(blank=True)
    file = models.CharField(max_length=400, blank=True)
    line = models.PositiveIntegerField(default=0)
    resources = models.JSONField(default=dict)
    """Each `progress.Progress`, by its names from the root, parted by slashes."""
    marker = models.JSONField(default=dict)
    """The id of the last event read, and the time of the last one before the run."""
    created = models.DateTimeField(auto_now_add=True)
    progressed = models.DateTimeField(default=timezone.now)
    finished = models.DateTimeField(null=True)
    due = models.DateTimeField(default=timezone.now)
    """When a worker should next take a step. While one is at it, when its lease ends."""
    leased = models.BooleanField(default=False)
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
                condition=models.Q(status__in=["running", "waiting"]),
                name="one_run_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.deployment}"


class Event(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    cloud_id = models.CharField(max_length=64)
    time = models.DateTimeField()
    resource = models.TextField(blank=True)
    """Empty for the stack itself."""
    status = models.CharField(max_length=40)
    reason = models.TextField(blank=True)
    log = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "cloud_id"], name="one_event")]

    def __str__(self) -> str:
        return f"{self.resource} {self.status}"
