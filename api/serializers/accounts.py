from __future__ import annotations

from typing import Any

from django.contrib.auth.password_validation import validate_password
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

import designer.engine.hot.check  # noqa: F401 - declares the rules
from designer.accounts.models import AllowedHost, Membership, Project, Role, Token, User
from designer.engine.model.diagnostics import RULES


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
        fields = ("id", "username", "password", "is_superuser")

    def validate_username(self, name: str) -> str:
        if User.objects.filter(username__iexact=name).exists():
            raise s.ValidationError("That name is taken.")
        return name

    def create(self, validated_data: dict[str, Any]) -> User:
        return User.objects.create_user(**validated_data)


class ProjectSerializer(s.ModelSerializer[Project]):
    role = s.SerializerMethodField()
    ignored_rules = s.ListField(child=s.ChoiceField(sorted(RULES)), required=False)

    class Meta:
        model = Project
        fields = ("id", "name", "ignored_rules", "role")

    @extend_schema_field(s.ChoiceField(Role.values))
    def get_role(self, project: Project) -> str:
        return str(self.context["request"].user.role_in(project.id))


class MemberSerializer(s.ModelSerializer[Membership]):
    project = Visible(Project)
    user: s.SlugRelatedField[User] = s.SlugRelatedField("username", queryset=User.objects.all())

    class Meta:
        model = Membership
        fields = ("id", "project", "user", "role")
        validators = ()


class TokenSerializer(s.ModelSerializer[Token]):
    secret = s.CharField(read_only=True, default="", help_text="Only in the reply that creates it.")

    class Meta:
        model = Token
        fields = ("id", "name", "created", "secret")


class AllowedHostSerializer(s.ModelSerializer[AllowedHost]):
    class Meta:
        model = AllowedHost
        fields = ("id", "host")

    def validate_host(self, host: str) -> str:
        if any(c in host for c in "/@ *\\"):
            raise s.ValidationError("Give a host name alone, with its port if it needs one.")
        return host.lower()
