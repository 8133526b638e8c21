import pytest
from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.designs import hot
from tests.support.editor import Editor

TEXT = hot("""
    parameters:
      note: {type: string, default: none}
    resources:
      server:
        type: OS::Nova::Server
        properties: {image: i, flavor: f, networks: [{allocate_network: none}]}
      data:
        type: OS::Cinder::Volume
        properties:
          size: 10
          description: {get_param: note}
      mount:
        type: OS::Cinder::VolumeAttachment
        properties: {instance_uuid: {get_resource: server}, volume_id: {get_resource: data}}
""")


@pytest.fixture
def pair(server, page_for, request):
    """Two people, each in a browser of their own, on one design."""
    admin = server.in_new_project(getattr(request, "param", 0))
    design, editors = admin.design({"main.yaml": TEXT}), []
    for name in ("author", "reviewer"):
        person = admin.colleague(f"{name}{admin.project}", "deployer")
        page = page_for(person)
        page.goto(f"{server.url}/designs/{design}")
        editors.append(Editor(page, person).ready())
    return admin, *editors


def retype(editor, old, new):
    editor.find(old)
    editor.page.keyboard.insert_text(new)
    editor.settle()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("pair", [1], indirect=True)
def test_from_draft_to_deployment(pair):
    admin, author, reviewer = pair
    mine, theirs = author.page, reviewer.page
    (target,) = [
        own["id"] for own in admin.call("GET", "targets") if own["project"] == admin.project
    ]
    admin.call("PATCH", f"targets/{target}", protected=True)

    retype(author, "size: 10", "size: 20\n      availability_zone: az2")
    press(mine, "Propose…")
    expect(author.dialog).to_contain_text("Data is lost: data (replaced).")
    author.dialog.get_by_label("Title").fill("Grow the volume")
    author.dialog.get_by_role("combobox", name="Reviewers").click()
    mine.get_by_role("option", name=f"reviewer{admin.project}").click()
    author.dialog.get_by_label("Title").press("Enter")
    expect(mine.get_by_role("button", name="Merge")).to_be_disabled()
    expect(mine.get_by_role("button", name="Approve")).to_have_count(0)

    theirs.goto(f"{admin.url}/reviews")
    theirs.get_by_role("region", name="Inbox").get_by_role("link", name="Grow").first.click()
    expect(theirs.get_by_role("status", name="Impact")).to_contain_text("Downtime: mount")
    expect(reviewer.node("data")).to_contain_text("replaced · data loss")
    press(theirs, "Comment on data.availability_zone")
    theirs.get_by_label("Your comment on").fill("This **wipes** the database.")
    theirs.get_by_role("button", name="Comment", exact=True).first.click()
    expect(theirs.get_by_role("article", name="Thread on data")).to_contain_text("This wipes")
    press(theirs, "Request changes")
    expect(theirs.get_by_text("asked for changes.")).to_be_visible()
    assert serious_findings(theirs) == []

    press(mine, "Open in the editor")
    retype(author.ready(), "availability_zone: az2", "name: data")
    press(mine, "Update the request")
    mine.get_by_role("link", name="Request #").click()
    press(mine, "Resolve")

    press(theirs, "Show the new revision")
    expect(theirs.get_by_role("status", name="Impact")).to_have_text("1 updated in place.")
    theirs.get_by_label("Compare with").select_option(label="Since your last review")
    theirs.get_by_text("Text", exact=True).click()
    expect(theirs.locator(".line[data-kind=removed] code")).to_have_text(["availability_zone: az2"])
    assert serious_findings(theirs) == []
    press(theirs, "Approve")
    press(mine, "Merge")

    mine.get_by_role("link", name="Deploy…").click()
    author.dialog.locator("[name=note]").fill("live")
    press(author.dialog, "Deploy")
    expect(author.dialog).to_contain_text("is protected")
    press(author.dialog, "Ask for approval")
    expect(mine.get_by_role("button", name="Deploy", exact=True)).to_be_disabled()
    theirs.goto(mine.url)
    expect(theirs.get_by_role("region", name="Values")).to_contain_text('"note": "live"')
    press(theirs, "Approve")
    press(mine, "Deploy")
    expect(mine.get_by_test_id("state")).to_have_text("rehearsed")
    expect(mine.get_by_role("banner")).to_contain_text("version 2")


def test_a_conflict_is_shown_side_by_side_and_the_rest_combines(pair):
    _, first, second = pair
    retype(second, "size: 10", "size: 30")
    retype(second, "flavor: f", "flavor: large")
    retype(first, "size: 10", "size: 20")
    retype(first, "image: i", "image: new")
    first.save("First")
    press(second.page, "Save version")
    second.dialog.get_by_role("textbox").press("Enter")
    press(second.page, "Merge and go on")
    expect(second.page.locator("pre.side")).to_have_text(["size: 30", "size: 20"])
    second.page.get_by_label("Theirs").check()
    press(second.dialog, "Merge")
    expect(second.code).to_contain_text("{image: new, flavor: large,")
    assert "size: 20" in second.text()
    second.save("Second")

    second.page.get_by_role("button", name="More").click()
    second.page.get_by_role("menuitem", name="Versions").click()
    press(second.page.get_by_role("region", name="Version 1"), "Restore")
    expect(second.code).to_contain_text("{image: i, flavor: f,")
    second.page.get_by_role("region", name="Version 4").get_by_role("link", name="Compare").click()
    expect(second.page.get_by_role("article", name="server")).to_contain_text("wipes its disk")


def test_a_secret_is_moved_out_before_it_is_saved(editor):
    retype(editor.open(TEXT), "default: none", "hidden: true, default: open-sesame")
    press(editor.page, "Save version")
    editor.dialog.get_by_role("textbox").press("Enter")
    press(editor.page, "Move to the deployment")
    expect(editor.code).to_contain_text("note: {type: string, hidden: true}")
    expect(editor.page.get_by_test_id("status")).to_have_text("Same as version 2")
