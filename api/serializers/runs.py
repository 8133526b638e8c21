from __future__ import annotations

from typing import Any, NamedTuple

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from api.serializers.accounts import Visible
from api.serializers.designs import SecretsSerializer, valid_tags
from api.shapes import shape
from designer.accounts.models import Project, Role
from designer.accounts.sealing import unseal
from designer.designs.models import Version
from designer.engine.hot.cloud import HEAT_LIMITS
from designer.engine.placement import inventory
from designer.engine.placement.reports import PlacementReport
from designer.runs.drift import Drift
from designer.runs.models import Deployment, Event, Run, Target
from designer.runs.planning import Step
from designer.runs.progress import Progress


class Output(NamedTuple):
    name: str
    value: Any
    error: str


class MachineSerializer(s.Serializer[Any]):
    name = s.CharField(max_length=100)
    host = s.RegexField(r"^[\w.:-]+\Z", max_length=255, help_text="Also its private_address.")
    port = s.IntegerField(min_value=1, max_value=65535, default=22)
    user = s.CharField(max_length=100)
    host_key = s.CharField(max_length=4000, help_text="Its public host key, which is pinned.")
    node = s.CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Keeps it for the node of this name.",
    )


class TargetSerializer(s.ModelSerializer[Target]):
    kind = s.ChoiceField(Target.Kind.choices, required=False, help_text="Chosen when it is added.")
    machines = s.ListField(child=MachineSerializer(), required=False, max_length=1000)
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
    inventory = s.CharField(
        required=False, allow_blank=True, trim_whitespace=False, max_length=2**21
    )
    sample = s.SerializerMethodField(help_text="Of an inventory.")

    def get_sample(self, _target: Target) -> str:
        return inventory.SAMPLE

    class Meta:
        model = Target
        read_only_fields = ("id", "auth_url", "public_key", "checked", "problem")
        fields = (
            *read_only_fields,
            "project",
            "name",
            "kind",
            "machines",
            "clouds_yaml",
            "cloud",
            "region",
            "interface",
            "ca_bundle",
            "limits",
            "inventory",
            "pins_hosts",
            "sample",
            "protected",
        )
        validators = ()

    def validate_machines(self, listed: list[Any]) -> list[Any]:
        """A partial update would let a machine lack its keys."""
        whole = MachineSerializer(data=listed, many=True)
        whole.is_valid(raise_exception=True)
        return list(whole.validated_data)

    def validate_limits(self, limits: dict[str, int]) -> dict[str, int]:
        if not limits.keys() <= HEAT_LIMITS.keys():
            raise s.ValidationError(f"The limits are {', '.join(HEAT_LIMITS)}.")
        return limits


class RunRowSerializer(s.ModelSerializer[Run]):
    user = s.CharField(source="user.username", read_only=True)
    version_number = s.IntegerField(source="version.number", read_only=True)

    class Meta:
        model = Run
        fields: tuple[str, ...] = (
            *("id", "deployment", "user", "action", "status", "version", "version_number"),
            *("created", "finished"),
        )
        read_only_fields = fields


@extend_schema_field(s.DictField(child=shape(Progress)()))
class ProgressField(s.ReadOnlyField):
    pass


@extend_schema_field(shape(Step)(many=True))
class PlanField(s.ReadOnlyField):
    pass


@extend_schema_field(shape(PlacementReport)(allow_null=True))
class PlacementField(s.ReadOnlyField):
    def to_representation(self, value: Any) -> Any:
        return value or None


class RunSerializer(RunRowSerializer):
    placement = PlacementField()
    resources = ProgressField()
    plan = PlanField()
    values = s.DictField(read_only=True)

    class Meta(RunRowSerializer.Meta):
        fields = read_only_fields = (
            *RunRowSerializer.Meta.fields,
            *("step", "message", "file", "line", "values", "resources", "plan", "plan_digest"),
            *("cancelling", "stalled", "progressed", "placement"),
        )


class EventSerializer(s.ModelSerializer[Event]):
    log = s.SerializerMethodField(help_text="Of a script. Empty below the deployer role.")

    def get_log(self, event: Event) -> str:
        return event.log if self.context["with_logs"] else ""

    class Meta:
        model = Event
        fields = read_only_fields = ("id", "time", "resource", "status", "reason", "log")


def _key() -> s.CharField:
    advice = "Any id of yours. A request that repeats it gets the same run."
    return s.CharField(write_only=True, required=False, max_length=64, help_text=advice)


class RedeploySerializer(s.Serializer[Any]):
    version = Visible(Version, required=False)
    like = Visible(Run, required=False, help_text="Start from this run's version and values.")
    values = s.DictField(
        child=s.JSONField(allow_null=True),
        required=False,
        help_text="Over the saved ones. A null takes one away.",
    )
    key = _key()


class NameSerializer(s.Serializer[Any]):
    name = s.CharField()


class ConfirmPlanSerializer(s.Serializer[Any]):
    plan_digest = s.CharField()


class AdoptSerializer(SecretsSerializer):
    stack_id = s.CharField()


class SettingsSerializer(s.ModelSerializer[Deployment]):
    """The next run sends the first three to Heat."""

    tags = s.ListField(child=s.CharField(), max_length=50, required=False)
    timeout = s.IntegerField(min_value=1, max_value=10_080, required=False, help_text="Minutes.")
    drift_hours = s.IntegerField(
        min_value=0, max_value=720, required=False, help_text="0 for never."
    )

    class Meta:
        model = Deployment
        fields: tuple[str, ...] = ("tags", "timeout", "rollback", "drift_hours")

    def validate_tags(self, tags: list[str]) -> list[str]:
        return valid_tags(tags)


def stack_name() -> s.RegexField:
    return s.RegexField(
        r"^[a-zA-Z][a-zA-Z0-9_.-]*\Z",
        max_length=200,
        error_messages={"invalid": "Start with a letter. Use only letters, digits and . - _"},
    )


class DeploymentSerializer(SettingsSerializer):
    version = Visible(Version)
    target = Visible(Target)
    name = stack_name()
    values = s.DictField(
        child=s.JSONField(allow_null=True), help_text="Parameters. Hidden ones come back masked."
    )
    key = _key()
    kept = s.ListField(child=s.CharField(), read_only=True)
    drift = s.ListField(child=shape(Drift)(), read_only=True)
    project = s.IntegerField(source="target.project_id", read_only=True)
    design = s.IntegerField(source="version.design_id", read_only=True)
    design_name = s.CharField(source="version.design.name", read_only=True)
    version_number = s.IntegerField(source="version.number", read_only=True)
    target_name = s.CharField(source="target.name", read_only=True)
    target_kind = s.CharField(source="target.kind", read_only=True)

    class Meta:
        model = Deployment
        read_only_fields = ("id", "state", "stack_id", "created", "drift_checked")
        fields = (
            *SettingsSerializer.Meta.fields,
            "key",
            "kept",
            "drift",
            "project",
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
        fields = (*DeploymentSerializer.Meta.fields, "run", "outputs")

    @extend_schema_field(RunSerializer)
    def get_run(self, _deployment: Deployment) -> Any:
        return RunSerializer(self.context["run"]).data

    @extend_schema_field(s.ListField(child=shape(Output)(), allow_null=True))
    def get_outputs(self, deployment: Deployment) -> Any:
        if not self.context["request"].user.may(Role.DEPLOYER, deployment.target.project_id):
            return None
        return unseal(deployment.sealed_outputs) if deployment.sealed_outputs else []
