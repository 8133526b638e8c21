from __future__ import annotations

from typing import Any, NamedTuple

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from api.serializers.accounts import Visible
from api.shapes import shape
from designer.accounts.models import Project, Role
from designer.accounts.sealing import unseal
from designer.designs.models import Version
from designer.engine.hot.cloud import HEAT_LIMITS
from designer.runs.models import Deployment, Run, Target


class ResourceState(NamedTuple):
    status: str
    reason: str


class Output(NamedTuple):
    name: str
    value: Any
    error: str


class TargetSerializer(s.ModelSerializer[Target]):
    project = Visible(Project)
    clouds_yaml = s.CharField(
        write_only=True, required=False, allow_blank=True, trim_whitespace=False, max_length=100_000
    )
    cloud = s.CharField(
        write_only=True,
        required=False,
        allow_blank=True,
        help_text="Which entry, if there are several.",
    )
    interface = s.ChoiceField(["public", "internal", "admin"], required=False, allow_blank=True)
    limits = s.DictField(child=s.IntegerField(min_value=1), required=False)

    class Meta:
        model = Target
        read_only_fields = ("id", "kind", "auth_url", "checked", "problem")
        fields = (
            *read_only_fields,
            "project",
            "name",
            "clouds_yaml",
            "cloud",
            "region",
            "interface",
            "ca_bundle",
            "limits",
            "protected",
        )
        validators = ()

    def validate_limits(self, limits: dict[str, int]) -> dict[str, int]:
        if not limits.keys() <= HEAT_LIMITS.keys():
            raise s.ValidationError(f"The limits are {', '.join(HEAT_LIMITS)}.")
        return limits


class RunSerializer(s.ModelSerializer[Run]):
    user = s.CharField(source="user.username", read_only=True)
    resources = s.DictField(child=shape(ResourceState)(), read_only=True)

    class Meta:
        model = Run
        fields = (
            "id",
            "deployment",
            "user",
            "action",
            "status",
            "step",
            "message",
            "file",
            "line",
            "resources",
            "created",
            "finished",
        )
        read_only_fields = fields


def stack_name() -> s.RegexField:
    return s.RegexField(
        r"^[a-zA-Z][a-zA-Z0-9_.-]*\Z",
        max_length=200,
        error_messages={"invalid": "Start with a letter. Use only letters, digits and . - _"},
    )


class DeploymentSerializer(s.ModelSerializer[Deployment]):
    version = Visible(Version)
    target = Visible(Target)
    name = stack_name()
    values = s.DictField(
        child=s.JSONField(), help_text="Parameters. Hidden ones are never returned."
    )
    design = s.IntegerField(source="version.design_id", read_only=True)
    design_name = s.CharField(source="version.design.name", read_only=True)
    version_number = s.IntegerField(source="version.number", read_only=True)
    target_name = s.CharField(source="target.name", read_only=True)
    target_kind = s.CharField(source="target.kind", read_only=True)

    class Meta:
        model = Deployment
        read_only_fields = ("id", "state", "stack_id", "created")
        fields = (
            *read_only_fields,
            "version",
            "target",
            "name",
            "values",
            "design",
            "design_name",
            "version_number",
            "target_name",
            "target_kind",
        )
        validators = ()


class DeploymentDetailSerializer(DeploymentSerializer):
    run = s.SerializerMethodField()
    outputs = s.SerializerMethodField(
        help_text="Null below the deployer role: outputs often hold generated passwords."
    )

    class Meta(DeploymentSerializer.Meta):
        fields = (*DeploymentSerializer.Meta.fields, "run", "outputs")  # type: ignore[assignment]

    @extend_schema_field(RunSerializer)
    def get_run(self, deployment: Deployment) -> Any:
        return RunSerializer(deployment.runs.first()).data

    @extend_schema_field(s.ListField(child=shape(Output)(), allow_null=True))
    def get_outputs(self, deployment: Deployment) -> Any:
        if not self.context["request"].user.may(Role.DEPLOYER, deployment.target.project_id):
            return None
        return unseal(deployment.sealed_outputs) if deployment.sealed_outputs else []
