from __future__ import annotations

from typing import Any

from django.db import models

from designer.accounts.models import InProject, Project, User


class Design(InProject):
    project = models.ForeignKey(Project, models.PROTECT, related_name="designs")
    name = models.CharField(max_length=200)
    owner = models.CharField(max_length=200, blank=True)
    tags = models.JSONField(default=list, blank=True)
    notes = models.TextField(blank=True, max_length=100_000)
    custom = models.JSONField(default=dict, blank=True)
    head = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    updated = models.DateTimeField(auto_now=True)
    types = models.JSONField(default=list)
    """Of the resources in the newest version."""
    search = models.TextField(blank=True)
    """A line for the name, the owner, each tag and each type, in one case."""
    sealed_values = models.TextField(blank=True)
    """Secrets that were moved out of the text. A deployment that gives no other gets these."""

    class Meta:
        ordering = ["-updated", "-id"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        facts = {"name": [self.name], "owner": [self.owner], "tag": self.tags, "type": self.types}
        self.search = "".join(f"\n{key}:{own}" for key in facts for own in facts[key]).casefold()
        if fields := options.get("update_fields"):
            options["update_fields"] = [*fields, "search"]
        super().save(**options)


class Contents(models.Model):
    """What a draft and a version both have, besides files."""

    root = models.CharField(max_length=400)
    environments = models.JSONField(default=list)
    identities = models.JSONField(default=dict)
    """For each template, its `engine.model.identity.Identities`."""
    positions = models.JSONField(default=dict)
    """For each node's id, `[x, y]` within its container."""

    class Meta:
        abstract = True


class Blob(models.Model):
    """Versions share the files that they have in common."""

    hash = models.CharField(max_length=64, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.hash


class Version(Contents, InProject):
    """Its contents never change, except by a purge."""

    project_path = "design__project"
    design = models.ForeignKey(Design, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    """None for a revision of a change request."""
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    """The numbered version that it builds on."""
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+")
    """The revision that it follows, or that was merged as this version."""
    approved = models.BooleanField(default=False)
    labels = models.JSONField(default=list, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    message = models.CharField(max_length=1000, blank=True)
    digest = models.CharField(max_length=64)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["design", "number"], name="one_number")]

    def __str__(self) -> str:
        return f"{self.design}, version {self.number}"


class VersionFile(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="files")
    path = models.CharField(max_length=400)
    blob = models.ForeignKey(Blob, models.PROTECT, related_name="uses")

    def __str__(self) -> str:
        return self.path


class Draft(Contents):
    """One person's working copy."""

    design = models.ForeignKey(Design, models.CASCADE, related_name="drafts")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    base = models.ForeignKey(Version, models.CASCADE, related_name="+")
    proposal = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    """The revision of a change request that it was last the same as."""
    revision = models.PositiveBigIntegerField(default=0)
    last_request = models.CharField(max_length=64, blank=True)
    """Lets a client that lost a reply learn whether its edit was applied."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["design", "user"], name="one_draft")]

    def __str__(self) -> str:
        return f"{self.design} by {self.user}"


class DraftFile(models.Model):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="files")
    path = models.CharField(max_length=400)
    hash = models.CharField(max_length=64)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "path"], name="one_path")]

    def __str__(self) -> str:
        return self.path


class Publication(InProject):
    """A version that the project's other designs can use as a type."""

    project_path = "version__design__project"
    version = models.OneToOneField(Version, models.CASCADE, related_name="publication")

    class Meta:
        ordering = ["-version_id"]

    def __str__(self) -> str:
        return str(self.version)
