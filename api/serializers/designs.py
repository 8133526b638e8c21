from __future__ import annotations

from typing import Any

from rest_framework import serializers as s

from api.serializers.accounts import Visible
from api.serializers.operations import Text
from designer.accounts.models import Project
from designer.designs import metadata
from designer.designs.models import Design, Version


class DesignSerializer(s.ModelSerializer[Design]):
    tags = s.ListField(child=s.CharField(), max_length=50)
    custom = s.DictField(child=s.CharField(allow_blank=True, max_length=10_000))
    notes_html = s.SerializerMethodField()
    head_number = s.IntegerField(source="head.number", read_only=True)

    class Meta:
        model = Design
        read_only_fields = ("id", "project", "head", "updated")
        fields = (
            *read_only_fields,
            "name",
            "owner",
            "tags",
            "notes",
            "notes_html",
            "custom",
            "head_number",
        )

    def get_notes_html(self, design: Design) -> str:
        return metadata.notes_html(design)

    def validate_tags(self, tags: list[str]) -> list[str]:
        if not all(map(metadata.is_tag, tags)):
            raise s.ValidationError(
                f"A tag has at most {metadata.TAG_LENGTH} characters, and no comma."
            )
        return tags

    def update(self, instance: Design, validated_data: dict[str, Any]) -> Design:
        # Only what was sent, so that a version saved meanwhile stays the head.
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.save(update_fields=[*validated_data, "updated"])
        return instance


class UploadSerializer(s.Serializer[Any]):
    files = s.ListField(child=s.FileField(allow_empty_file=True), required=False)
    paths = s.ListField(
        child=s.CharField(),
        required=False,
        help_text="Where each file goes, if not under its own name.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        files = attrs.get("files", [])
        paths = attrs.get("paths") or [file.name for file in files]
        if len(paths) != len(files):
            raise s.ValidationError("Give one path for each file.")
        return attrs | {
            "uploads": [(path, file.read()) for path, file in zip(paths, files, strict=True)]
        }


class ImportSerializer(UploadSerializer):
    """Files or a zip, pasted text, or an example. With none of them, an empty design."""

    project = Visible(Project)
    name = s.CharField(required=False, allow_blank=True, max_length=200)
    root = s.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    text = Text(required=False)
    example = s.CharField(required=False)


class VersionSerializer(s.ModelSerializer[Version]):
    author = s.CharField(source="author.username", read_only=True)
    published = s.SerializerMethodField()

    class Meta:
        model = Version
        fields = (
            "id",
            "design",
            "number",
            "parent",
            "author",
            "message",
            "digest",
            "created",
            "published",
        )
        read_only_fields = fields

    def get_published(self, version: Version) -> bool:
        return hasattr(version, "publication")


class SaveSerializer(s.Serializer[Any]):
    design = Visible(Design)
    revision = s.IntegerField(help_text="Of the draft that is saved.")
    message = s.CharField(required=False, allow_blank=True, max_length=1000)
    supersede = s.BooleanField(
        required=False, help_text="Save although another version is newer than the draft's base."
    )
