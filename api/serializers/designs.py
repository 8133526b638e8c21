from __future__ import annotations

from typing import Any

from rest_framework import serializers as s

from api.etags import etag
from api.serializers.accounts import Visible
from api.serializers.operations import Text
from designer.accounts.models import Project
from designer.designs import metadata
from designer.designs.models import Design, Version
from designer.designs.vault import Handling
from designer.engine import dialects


def valid_tags(tags: list[str]) -> list[str]:
    if not all(map(metadata.is_tag, tags)):
        rule = f"at most {metadata.TAG_LENGTH} characters and no comma, and is no hotplate-… tag"
        raise s.ValidationError(f"A tag has {rule}.")
    return tags


class DesignSerializer(s.ModelSerializer[Design]):
    tags = s.ListField(child=s.CharField(), max_length=50)
    custom = s.DictField(child=s.CharField(allow_blank=True, max_length=10_000))
    notes_html = s.SerializerMethodField()
    etag = s.SerializerMethodField(help_text="Send it as If-Match to change the design.")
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
            "etag",
        )

    def get_etag(self, design: Design) -> str:
        return etag(design.name, design.owner, design.tags, design.notes, design.custom)

    def get_notes_html(self, design: Design) -> str:
        return metadata.as_html(design.notes)

    def validate_tags(self, tags: list[str]) -> list[str]:
        return valid_tags(tags)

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


class SecretsSerializer(s.Serializer[Any]):
    move_secrets = s.BooleanField(required=False, help_text="Hold them for deployments instead.")
    keep_secrets = s.BooleanField(required=False, help_text="Save those that are not moved.")


def handling(given: dict[str, Any]) -> Handling:
    return Handling(given.get("move_secrets", False), given.get("keep_secrets", False))


class PushSerializer(UploadSerializer, SecretsSerializer):
    message = s.CharField(max_length=1000)
    propose = s.BooleanField(required=False)


class PurgeSerializer(s.Serializer[Any]):
    file = s.CharField(trim_whitespace=False)
    line = s.IntegerField()


class CompareSerializer(s.Serializer[Any]):
    against = Visible(Version, help_text="The older side.")


class ChoiceSerializer(s.Serializer[Any]):
    side = s.ChoiceField(["mine", "theirs", "text"])
    text = Text(required=False)


class MergeSerializer(s.Serializer[Any]):
    revision = s.IntegerField()
    choices = s.DictField(child=ChoiceSerializer(), required=False, help_text="By conflict id.")


class ImportSerializer(UploadSerializer, SecretsSerializer):
    """Files or a zip, pasted text, or an example. With none of them, an empty design."""

    project = Visible(Project)
    name = s.CharField(required=False, allow_blank=True, max_length=200)
    root = s.CharField(required=False, allow_blank=True)  # type: ignore[assignment]
    text = Text(required=False)
    example = s.CharField(required=False)
    dialect = s.ChoiceField(dialects.NAMES, required=False, help_text="Of an empty design.")


class VersionSerializer(s.ModelSerializer[Version]):
    author = s.CharField(source="author.username", read_only=True)
    published = s.SerializerMethodField()
    labels = s.ListField(child=s.CharField(max_length=50), max_length=20)
    etag = s.SerializerMethodField(help_text="Send it as If-Match to change the labels.")

    class Meta:
        model = Version
        read_only_fields = (
            "id",
            "design",
            "number",
            "parent",
            "author",
            "message",
            "digest",
            "created",
            "published",
            "approved",
        )
        fields = (*read_only_fields, "labels", "etag")

    def get_etag(self, version: Version) -> str:
        return etag(version.labels)

    def update(self, instance: Version, validated_data: dict[str, Any]) -> Version:
        instance.labels = list(dict.fromkeys(validated_data.get("labels", instance.labels)))
        instance.save(update_fields=["labels"])
        return instance

    def get_published(self, version: Version) -> bool:
        return hasattr(version, "publication")


class SaveSerializer(SecretsSerializer):
    design = Visible(Design)
    revision = s.IntegerField(help_text="Of the draft that is saved.")
    message = s.CharField(required=False, allow_blank=True, max_length=1000)
