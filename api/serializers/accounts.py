from __future__ import annotations

from typing import Any

from django.contrib.auth.password_validation import validate_password
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from designer.accounts.models import (
    AllowedHost,
    AuditEntry,
    Invitation,
    Membership,
    Project,
    Role,
    Token,
    User,
)
from designer.engine import dialects
from designer.engine.model.diagnostics import RULES
from designer.notices.models import Notice, Webhook

dialects.declare_rules()


class Visible(s.PrimaryKeyRelatedField[Any]):
    """An id of something that the user may see. Any other is reported as not existing."""

    def __init__(self, model: Any, **options: Any) -> None:
        self.model = model
        super().__init__(
            queryset=model.objects.none(), pk_field=s.IntegerField(max_value=2**62), **options
        )

    def get_queryset(self) -> Any:
        return self.model.visible_to(self.context["request"].user)


class UserSerializer(s.ModelSerializer[User]):
    password = s.CharField(write_only=True, trim_whitespace=False, validators=[validate_password])
    is_superuser = s.BooleanField(read_only=True)

    class Meta:
        model = User
        fields = ("id", "username", "email", "password", "is_superuser")

    def validate_username(self, name: str) -> str:
        if User.objects.filter(username__iexact=name).exists():
            raise s.ValidationError("That name is taken.")
        return name

    def create(self, validated_data: dict[str, Any]) -> User:
        return User.objects.create_user(**validated_data)


class ProfileSerializer(s.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ("email",)


class ProjectSerializer(s.ModelSerializer[Project]):
    role = s.SerializerMethodField()
    ignored_rules = s.ListField(child=s.ChoiceField(sorted(RULES)), required=False)

    class Meta:
        model = Project
        fields = ("id", "name", "ignored_rules", "approvals", "role")

    @extend_schema_field(s.ChoiceField(Role.values))
    def get_role(self, project: Project) -> str:
        return str(self.context["request"].user.role_in(project.id))


class Username(s.SlugRelatedField[User]):
    def to_internal_value(self, data: Any) -> User:
        # As text first: PostgreSQL cannot even look for a zero byte.
        return super().to_internal_value(s.CharField().run_validation(data))


class MemberSerializer(s.ModelSerializer[Membership]):
    project = Visible(Project)
    user = Username("username", queryset=User.objects.all())

    class Meta:
        model = Membership
        fields = ("id", "project", "user", "role")
        validators = ()


class TokenSerializer(s.ModelSerializer[Token]):
    secret = s.CharField(read_only=True, default="", help_text="Only in the reply that creates it.")

    project = Visible(Project, required=False, allow_null=True)
    days = s.IntegerField(write_only=True, required=False, min_value=1, max_value=366)

    class Meta:
        model = Token
        read_only_fields = ("id", "created", "expires")
        fields = (*read_only_fields, "name", "project", "role", "days", "secret")


class InvitationSerializer(s.ModelSerializer[Invitation]):
    project = Visible(Project)
    link = s.CharField(read_only=True, default="", help_text="Only in the reply that creates it.")

    class Meta:
        model = Invitation
        read_only_fields = ("id", "expires")
        fields = (*read_only_fields, "project", "name", "role", "link")


class WebhookSerializer(s.ModelSerializer[Webhook]):
    project = Visible(Project)
    secret = s.CharField(read_only=True, default="", help_text="Only in the reply that creates it.")

    class Meta:
        model = Webhook
        read_only_fields = ("id", "problem")
        fields = (*read_only_fields, "project", "url", "secret")


class AuditSerializer(s.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = read_only_fields = (
            "id",
            "project",
            "actor",
            "action",
            "subject",
            "link",
            "created",
        )


class NoticeSerializer(s.ModelSerializer[Notice]):
    class Meta:
        model = Notice
        fields = read_only_fields = ("id", "text", "link", "created")


class AllowedHostSerializer(s.ModelSerializer[AllowedHost]):
    class Meta:
        model = AllowedHost
        fields = ("id", "host")

    def validate_host(self, host: str) -> str:
        if any(c in host for c in "/@ *\\"):
            raise s.ValidationError("Give a host name alone, with its port if it needs one.")
        return host.lower()
