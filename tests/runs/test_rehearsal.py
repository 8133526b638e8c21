from datetime import timedelta

import pytest
from django.core import serializers
from django.db import OperationalError, connection
from django.utils import timezone

from designer.engine.model import codes as common
from designer.engine.source.limits import InputError
from designer.runs import tasks
from designer.runs.drivers import rehearsal
from designer.runs.job import Job, LeaseLostError
from designer.runs.models import Deployment, Run, Target
from tests.support.designs import hot

TEXT = hot("""
    parameters:
      length: {type: number, constraints: [{range: {min: 4}}]}
      key: {type: string, hidden: true}
    resources:
      second: {type: OS::Heat::RandomString, properties: {salt: {get_attr: [first, value]}}}
      first:
        type: OS::Heat::RandomString
        properties: {length: {get_param: length}, salt: {get_param: key}}
    outputs:
      o: {value: {get_attr: [second, value]}}
""")


@pytest.fixture
def launch(admin):
    target = admin.call("GET", "targets")[0]["id"]
    values = {"length": "8", "key": "sesame"}
    return {"version": admin.design(TEXT)["head"], "target": target, "name": "s", "values": values}


def step():
    Run.objects.update(due=timezone.now())
    tasks.advance(Run.objects.first().id)
    return {name: own["status"] for name, own in Run.objects.first().resources.items()}


def test_it_walks_the_real_order_and_invents_nothing(admin, launch):
    deployment = admin.call("POST", "deployments", **launch)["id"]
    assert [step(), step(), step()] == [
        {"first": "in_progress"},
        {"first": "rehearsed", "second": "in_progress"},
        {"first": "rehearsed", "second": "rehearsed"},
    ]
    shown = admin.call("GET", f"deployments/{deployment}")
    assert (shown["state"], shown["outputs"]) == ("rehearsed", [])
    assert shown["run"]["message"].startswith("Walked 2 resources in 2 waves. Nothing was created")


def test_a_run_that_ends_during_a_request_is_seen_with_its_deployment(admin, launch):
    deployment = admin.call("POST", "deployments", **launch)["id"]
    ended = []

    def end_before_runs_are_read(execute, sql, *rest):
        if 'FROM "runs_run"' in sql and not ended:
            ended.append(True)
            step(), step(), step()
        return execute(sql, *rest)

    with connection.execute_wrapper(end_before_runs_are_read):
        shown = admin.call("GET", f"deployments/{deployment}")
    assert (shown["run"]["status"], shown["state"]) == ("succeeded", "rehearsed")


def test_values_are_checked_before_anything_starts(admin, launch):
    refusal = admin.refused(400, "POST", "deployments", **launch | {"values": {"length": 2}})
    assert refusal["fields"] == {
        "length": "This must be at least 4, not 2.",
        "key": "This needs a value.",
    }
    refusal = admin.refused(
        400, "POST", "deployments", **launch | {"values": {"length": 900, "key": "k"}}
    )
    assert [own["line"] for own in refusal["diagnostics"]] == [9]
    assert not Run.objects.exists()


def test_a_repeated_request_starts_one_run(admin, launch):
    admin.call("POST", "deployments", **launch)
    admin.refused(409, "POST", "deployments", **launch)
    assert Run.objects.count() == 1


def test_secrets_are_neither_stored_plain_nor_returned(admin, launch):
    clouds = (
        "clouds: {c: {auth: {auth_url: 'https://cloud.example', username: u, password: sesame}}}"
    )
    replies = [
        admin.call("POST", "targets", project=admin.project, name="c", clouds_yaml=clouds),
        admin.call("POST", "deployments", **launch),
        *(admin.call("GET", path) for path in ("targets", "deployments", "runs")),
    ]
    rows = serializers.serialize("json", [*Target.objects.all(), *Deployment.objects.all()])
    assert "sesame" not in f"{replies}{rows}"


def test_a_worker_whose_lease_ran_out_cannot_write(admin, launch):
    admin.call("POST", "deployments", **launch)
    run = Run.objects.get().id
    slow = Job.claim(run)
    assert Job.claim(run) is None
    Run.objects.update(due=timezone.now() - timedelta(seconds=1))
    assert Job.claim(run)
    with pytest.raises(LeaseLostError):
        slow.succeed("late")


def test_a_database_that_is_away_for_a_moment_does_not_end_a_run(admin, launch):
    admin.call("POST", "deployments", **launch)
    refused = []

    def refuse_once(execute, sql, *rest):
        if sql.startswith("UPDATE") and '"submitted"' in sql and not refused:
            refused.append(sql)
            raise OperationalError("database is locked")
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse_once), pytest.raises(OperationalError):
        step()
    assert finish().status == "succeeded"


def test_whatever_ends_a_run_is_masked_and_can_be_stored(admin, launch, monkeypatch):
    def refuse(_job):
        raise InputError("No 'sesame'\0\ud800")

    monkeypatch.setattr(rehearsal, "step", refuse)
    admin.call("POST", "deployments", **launch)
    assert finish().message == "No '******'?"


def test_a_runs_graph_counts_with_its_own_values(admin, launch):
    text = hot("""
        parameters:
          size: {type: number, default: 1}
        resources:
          group:
            type: OS::Heat::ResourceGroup
            properties: {count: {get_param: size}, resource_def: {type: OS::Heat::None}}
    """)
    version = admin.design(text)["head"]
    admin.call("POST", "deployments", **launch | {"version": version, "values": {"size": 4}})
    (box,) = admin.call("GET", f"runs/{Run.objects.get().id}/instances")["boxes"]
    (designed,) = admin.call("GET", f"versions/{version}/picture")["graph"]["boxes"]
    assert (box["id"], box["node"]["size"]) == (designed["id"], "4")


def finish():
    while Run.objects.first().status == "running":
        step()
    return Run.objects.first()


@pytest.fixture
def path(admin, launch):
    made = admin.call("POST", "deployments", **launch, key="k")["id"]
    assert admin.call("POST", "deployments", **launch, key="k")["id"] == made
    finish()
    return f"deployments/{made}"


def test_a_replacement_waits_for_the_confirmation_of_its_plan(admin, path):
    ids = {admin.call("POST", f"{path}/deploy", values={"length": 9})["id"] for _ in range(2)}
    run = finish()
    assert (ids, run.status) == ({run.id}, "waiting")
    assert [(own["node"], own["impact"]) for own in run.plan] == [
        ("first", "replace"),
        ("second", "replace"),
    ]
    admin.refused(409, "POST", f"runs/{run.id}/confirm", plan_digest="another")
    admin.call("POST", f"runs/{run.id}/confirm", plan_digest=run.plan_digest)
    assert finish().status == "succeeded"
    assert admin.call("GET", path)["values"] == {"length": 9, "key": "******"}


def test_other_inputs_void_a_waiting_plan(admin, path):
    admin.call("POST", f"{path}/deploy", values={"length": 9})
    first = finish()
    admin.call("POST", f"{path}/deploy", values={"length": 10})
    admin.refused(409, "POST", f"{path}/deploy", values={"length": 11})
    admin.refused(409, "POST", f"runs/{first.id}/confirm", plan_digest=first.plan_digest)
    admin.call("POST", f"runs/{finish().id}/cancel")
    shown = admin.call("GET", path)
    assert (shown["state"], shown["values"]["length"]) == ("rehearsed", "8")


def test_a_mask_is_never_taken_for_a_value_and_a_hidden_one_stays_hidden(admin, path):
    assert (
        "mask" in admin.refused(400, "POST", f"{path}/deploy", values={"key": "******"})["detail"]
    )
    design = {"id": admin.call("GET", path)["design"]}
    admin.change(design, ", hidden: true", "")
    refusal = admin.refused(400, "POST", f"{path}/deploy", version=admin.save(design)["id"])
    assert "no longer hidden" in refusal["fields"]["key"]


@pytest.mark.parametrize(
    "resource",
    [
        "{type: 'https://files.example/a.yaml'}",
        "{type: OS::Heat::ResourceChain, properties: {resources: ['https://files.example/a.yaml']}}",
        "{type: AWS::CloudFormation::Stack, properties: {TemplateURL: 'https://files.example/a'}}",
    ],
)
def test_heat_is_never_left_to_fetch_a_url(admin, launch, resource):
    admin.call("PATCH", f"projects/{admin.project}", ignored_rules=[common.REMOTE_FILE.id])
    version = admin.design(hot(f"resources: {{a: {resource}}}"))["head"]
    refusal = admin.refused(
        400, "POST", "deployments", **launch | {"version": version, "values": {}}
    )
    assert "fetch" in refusal["detail"]


def test_deleting_needs_the_name_and_ends_the_deployment(admin, path):
    admin.refused(400, "POST", f"{path}/delete", name="other")
    admin.call("POST", f"{path}/delete", name="s")
    finish()
    assert "is deleted" in admin.refused(400, "POST", f"{path}/deploy")["detail"]
