import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from designer.designs.models import Design, Version
from designer.reviews.models import ChangeRequest
from designer.runs.models import Target
from tests.support.designs import hot

TEXT = hot("""
    parameters:
      word: {type: string, default: w}
    resources:
      disk:
        type: OS::Cinder::Volume
        properties:
          size: 1
      other:
        type: OS::Heat::RandomString
        properties:
          length: 8
""")
APPROVE = {"verdict": "approve"}


@pytest.fixture
def team(member, project):
    project.approvals = 1
    project.save()
    return [member("deployer", name) for name in ("first", "second", "third")]


@pytest.fixture
def design(team):
    return team[0].design(TEXT)


@pytest.fixture
def request_(team, design):
    team[0].change(design, "size: 1", "size: 2")
    return team[0].propose(design, reviewers=["second"])


def revise(client, design, request, old, new):
    client.on(request, "checkout")
    client.on(request, "revise", revision=client.change(design, old, new)["revision"])


def head_text(client, design):
    client.call("DELETE", f"drafts/{design['id']}")
    return client.draft(design)["texts"]["main.yaml"]


def test_a_change_needs_someone_elses_approval(team, design, request_):
    first, second, _ = team
    body = {"design": design["id"], "revision": first.draft(design)["revision"]}
    assert first.refused(409, "POST", "versions", **body)["code"] == "review"
    first.on(request_, "review", 403, **APPROVE)
    assert first.on(request_, "merge", 409)["detail"] == "It needs 1 more approval."
    assert second.call("GET", "requests", show="awaiting")["count"] == 1
    second.on(request_, "review", **APPROVE)
    assert second.call("GET", "requests", show="awaiting")["count"] == 0
    version = second.on(request_, "merge")
    assert (version["number"], version["author"], version["approved"]) == (2, "first", True)
    state = first.draft(design)
    assert (state["base_number"], state["changed"], state["request"]) == (2, False, None)
    assert [own["text"] for own in first.call("GET", "notices")["results"]] == [
        "second merged #1 T".replace("1", str(request_["id"])),
        "second approved #1 T".replace("1", str(request_["id"])),
    ]


def test_a_revision_dismisses_approvals_and_makes_a_contributor(team, design, request_):
    first, second, third = team
    third.on(request_, "review", **APPROVE)
    revise(second, design, request_, "size: 2", "size: 3")
    first.on(request_, "merge", 409)
    third.on(request_, "review", 409, version=request_["current"], **APPROVE)
    second.on(request_, "review", 403, **APPROVE)
    third.on(request_, "review", **APPROVE)
    first.on(request_, "merge")
    assert "size: 3" in first.draft(design)["texts"]["main.yaml"]


def test_taking_over_a_request_keeps_its_authors(team, design, request_):
    team[1].on(request_, "checkout")
    team[0].on(team[1].propose(design), "review", 403, **APPROVE)


def test_a_request_for_changes_blocks_and_a_lost_role_does_not_count(team, request_):
    first, second, third = team
    second.on(request_, "review", **APPROVE)
    third.on(request_, "review", verdict="changes")
    assert first.on(request_, "merge", 409)["detail"] == "third asked for changes."
    for own in (second, third):
        own.user.memberships.update(role="viewer")
    assert first.on(request_, "merge", 409)["detail"] == "It needs 1 more approval."


def test_a_revision_is_never_written_over_another(team, design, request_):
    first, second, _ = team
    revision = first.change(design, "length: 8", "length: 9")["revision"]
    revise(second, design, request_, "size: 2", "size: 3")
    assert first.on(request_, "revise", 409, revision=revision)["code"] == "behind"
    assert first.call("POST", f"drafts/{design['id']}/merge", revision=revision) == []
    first.on(request_, "revise", revision=first.draft(design)["revision"])
    assert first.draft(design)["texts"]["main.yaml"] == TEXT.replace(": 1", ": 3").replace(
        ": 8", ": 9"
    )


@pytest.mark.parametrize("conflicting", [False, True])
def test_a_design_that_moved_on_needs_a_new_approval(team, design, request_, conflicting):
    first, second, third = team
    second.on(request_, "review", **APPROVE)
    third.change(design, *(("size: 1", "size: 7") if conflicting else ("length: 8", "length: 9")))
    second.on(rival := third.propose(design), "review", **APPROVE)
    third.on(rival, "merge")
    assert first.on(request_, "merge", 409)["code"] == "behind"
    if conflicting:
        second.on(request_, "update", 409)
        path, revision = f"drafts/{design['id']}/merge", first.draft(design)["revision"]
        (conflict,) = first.call("POST", path, revision=revision)
        assert (conflict["mine"].strip(), conflict["theirs"].strip()) == ("size: 2", "size: 7")
        choice = {"side": "text", "text": "      size: 9"}
        assert first.call("POST", path, revision=revision, choices={conflict["id"]: choice}) == []
        first.on(request_, "revise", revision=first.draft(design)["revision"])
    else:
        second.on(request_, "update")
    first.on(request_, "merge", 409)
    second.on(request_, "review", **APPROVE)
    first.on(request_, "merge")
    both = (
        TEXT.replace(": 1", ": 9")
        if conflicting
        else TEXT.replace(": 1", ": 2").replace(": 8", ": 9")
    )
    assert head_text(second, design) == both


def test_threads_follow_renames_and_lines(team, design, request_, member):
    first, watcher = team[0], member("viewer")
    place = {"file": "main.yaml", "text": "<b>Why</b>, @third?"}
    watcher.on(request_, "threads", **place, node="disk", field="size")
    for line in (8, 12):
        watcher.on(request_, "threads", **place, line=line)
    first.edit(design, {"op": "rename", "old": "disk", "new": "data"})
    first.change(design, "size: 2", "size: 3")
    revise(first, design, request_, "resources:", "# One more line.\nresources:")
    found = watcher.call("GET", f"requests/{request_['id']}/threads")
    assert [(own["at"]["node"], own["at"]["line"], own["at"]["outdated"]) for own in found] == [
        ("data", 0, False),
        ("", 9, True),
        ("", 13, False),
    ]
    assert found[0]["comments"][0]["html"] == "<p>&lt;b&gt;Why&lt;/b&gt;, @third?</p>\n"
    assert team[2].call("GET", "notices")["results"][0]["text"].startswith("viewer mentioned you")


def test_a_protected_target_takes_only_what_was_approved(team, design, request_):
    first, second, third = team
    Target.objects.update(protected=True)
    launch = {
        "target": Target.objects.get().id,
        "name": "s",
        "version": design["head"],
        "values": {},
    }
    assert first.refused(409, "POST", "deployments", **launch)["code"] == "approval"
    first.refused(400, "POST", "deployments", **launch | {"version": request_["current"]})
    second.on(request_, "review", **APPROVE)
    launch["version"] = first.on(request_, "merge")["id"]
    first.call("POST", "deployments", **launch | {"name": "plain"})
    launch["values"] = {"word": "x"}
    first.refused(409, "POST", "deployments", **launch)
    asked = second.call("POST", "requests/deployment", **launch, reviewers=["third"])
    second.on(asked, "deploy", 409)
    second.on(asked, "review", 403, **APPROVE)
    third.on(asked, "review", **APPROVE)
    for other in ({"values": {"word": "y"}}, {"name": "t"}, {"version": design["head"]}):
        first.refused(409, "POST", "deployments", **launch | other)
    assert second.on(asked, "deploy")["values"] == {"word": "x"}


def test_nobody_approves_their_own_unreviewed_version_for_deployment(team, design):
    Target.objects.update(protected=True)
    launch = {
        "target": Target.objects.get().id,
        "name": "s",
        "version": design["head"],
        "values": {},
    }
    asked = team[1].call("POST", "requests/deployment", **launch, reviewers=[])
    team[0].on(asked, "review", 403, **APPROVE)


def test_restoring_is_reviewed_too(team, design, request_):
    team[1].on(request_, "review", **APPROVE)
    team[1].on(request_, "merge")
    restored = team[0].call("POST", f"versions/{design['head']}/restore")
    assert restored["version"] is None
    assert ChangeRequest.objects.get(id=restored["request"]).title == "Restore version 1"


def test_lists_take_as_many_queries_for_ten_thousand_designs_as_for_ten(admin):
    first = Design.objects.get(id=admin.design(TEXT)["id"])

    def grow(count):
        designs = Design.objects.bulk_create(
            Design(project=first.project, name=f"d{n}", head=first.head, search=first.search)
            for n in range(count)
        )
        versions = Version.objects.bulk_create(
            Version(design=own, number=1, author=admin.user) for own in designs
        )
        ChangeRequest.objects.bulk_create(
            ChangeRequest(design=own.design, author=admin.user, current=own) for own in versions
        )

    def counts():
        pages = [("designs", {}), ("designs", {"q": "volume"}), ("versions", {}), ("requests", {})]
        found = []
        for path, query in [*pages, ("deployments", {}), ("audit", {}), ("notices", {})]:
            with CaptureQueriesContext(connection) as queries:
                admin.call("GET", path, **query)
            found.append(len(queries))
        return found

    grow(9)
    few = counts()
    grow(9990)
    assert counts() == few
