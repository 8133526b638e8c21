from __future__ import annotations

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from api.etags import etag
from api.serializers.accounts import Visible
from api.serializers.designs import SecretsSerializer, VersionSerializer
from api.serializers.runs import stack_name
from api.shapes import as_data, shape
from designer.designs.metadata import as_html
from designer.designs.models import Design, Version
from designer.reviews import approvals, proposing
from designer.reviews.models import ChangeRequest, Comment, Review, Thread
from designer.reviews.threads import Anchor
from designer.runs.models import Run, Target


def _names(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(), max_length=50, **options)


@extend_schema_field(str)
class Markdown(s.ReadOnlyField):
    def to_representation(self, value: str) -> str:
        return as_html(value)


class Names(s.ListField):
    child = s.CharField()

    def to_representation(self, data: Any) -> list[str]:
        return sorted(own.username for own in data.all())


class ReviewSerializer(s.ModelSerializer[Review]):
    user = s.CharField(source="user.username", read_only=True)
    version = s.IntegerField(source="version_id", help_text="The revision that you have read.")
    html = Markdown(source="text")

    class Meta:
        model = Review
        fields = ("id", "user", "version", "verdict", "text", "html", "created")


class RequestRowSerializer(s.ModelSerializer[ChangeRequest]):
    author = s.CharField(source="author.username", read_only=True)
    design_name = s.CharField(source="design.name", read_only=True)
    reviewers = Names(max_length=50)

    class Meta:
        model = ChangeRequest
        read_only_fields = ("id", "design", "state", "current", "target", "created", "updated")
        fields: tuple[str, ...] = (*read_only_fields, "title", "author", "design_name", "reviewers")


class ChangeRequestSerializer(RequestRowSerializer):
    project = s.IntegerField(source="design.project_id", read_only=True)
    html = Markdown(source="description")
    contributors = Names(read_only=True)
    revisions = VersionSerializer(many=True, read_only=True)
    reviews = ReviewSerializer(many=True, read_only=True)
    stack_name = s.CharField(read_only=True)
    values = s.DictField(read_only=True)
    base = s.SerializerMethodField(help_text="The version to compare it with.")
    standing = s.SerializerMethodField()
    obstacle = s.SerializerMethodField()
    behind = s.SerializerMethodField()
    etag = s.SerializerMethodField(help_text="Send it as If-Match to change the request.")

    class Meta(RequestRowSerializer.Meta):
        fields = (
            *RequestRowSerializer.Meta.fields,
            *("project", "description", "html", "contributors", "revisions", "reviews"),
            *("stack_name", "values", "base", "standing", "obstacle", "behind", "etag"),
        )

    def get_base(self, request: ChangeRequest) -> int:
        """For a deployment, what last went to that target."""
        last = Run.objects.filter(
            deployment__target=request.target_id or 0,
            deployment__name=request.stack_name,
            version__design=request.design_id,
            status=Run.Status.SUCCEEDED,
            created__lt=request.created,
        ).first()
        return last.version_id if last else request.current.parent_id or request.current_id

    @extend_schema_field(shape(approvals.Standing))
    def get_standing(self, request: ChangeRequest) -> Any:
        return as_data(approvals.standing(request))

    def get_obstacle(self, request: ChangeRequest) -> str:
        return approvals.standing(request).obstacle

    def get_behind(self, request: ChangeRequest) -> bool:
        return request.state == "open" and proposing.is_behind(request)

    def get_etag(self, request: ChangeRequest) -> str:
        return etag(
            request.title, request.description, Names().to_representation(request.reviewers)
        )

    def update(self, instance: ChangeRequest, validated_data: dict[str, Any]) -> ChangeRequest:
        if "reviewers" in validated_data:
            proposing.ask(self.context["request"].user, instance, validated_data.pop("reviewers"))
        return super().update(instance, validated_data)


class ReviseSerializer(SecretsSerializer):
    revision = s.IntegerField(help_text="Of your draft.")


class ProposeSerializer(ReviseSerializer):
    design = Visible(Design)
    title = s.CharField(max_length=200)
    description = s.CharField(required=False, allow_blank=True, max_length=100_000)
    reviewers = _names(required=False)


class AskToDeploySerializer(s.Serializer[Any]):
    version = Visible(Version)
    target = Visible(Target)
    name = stack_name()
    values = s.DictField(child=s.JSONField(allow_null=True))
    reviewers = _names()
    like = Visible(Run, required=False)


class SeenSerializer(s.Serializer[Any]):
    version = s.IntegerField(help_text="The revision that you have read.")


class ConfirmSerializer(s.Serializer[Any]):
    confirmed = s.BooleanField(required=False)


class CommentSerializer(s.ModelSerializer[Comment]):
    author = s.CharField(source="author.username", read_only=True)
    html = Markdown(source="text")

    class Meta:
        model = Comment
        fields = ("id", "author", "text", "html", "created")


class ThreadSerializer(s.ModelSerializer[Thread]):
    comments = CommentSerializer(many=True, read_only=True)
    at = s.SerializerMethodField(help_text="In the current revision.")
    resolved = s.BooleanField(read_only=True)

    class Meta:
        model = Thread
        fields = ("id", "resolved", "at", "comments")

    @extend_schema_field(shape(Anchor))
    def get_at(self, thread: Thread) -> Any:
        return as_data(self.context["finder"].place(thread))


class StartThreadSerializer(s.Serializer[Any]):
    """With no file, it is about the request as a whole."""

    version = Visible(Version)
    text = s.CharField(max_length=20_000)
    file = s.CharField(required=False, max_length=400, trim_whitespace=False)
    node = s.CharField(required=False, max_length=1000, trim_whitespace=False)
    field = s.CharField(required=False, max_length=1000, trim_whitespace=False)
    line = s.IntegerField(required=False, min_value=1, max_value=2**30)


class ResolveSerializer(s.Serializer[Any]):
    resolved = s.BooleanField()
