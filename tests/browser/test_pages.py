import pytest
from playwright.sync_api import expect

from tests.support import stacks
from tests.support.axe import serious_findings
from tests.support.designs import ROOT, hot


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_example_is_rehearsed_and_axe_finds_nothing_serious(editor, page, server, theme):
    page.emulate_media(color_scheme=theme)
    found = []
    for path, words in [
        ("accounts/logout/", "Sign out"),
        ("targets", "Rehearsal"),
        ("settings", "Allowed hosts"),
        ("reviews", "Awaiting you"),
        ("audit", "Audit log"),
        ("", "Web server"),
    ]:
        page.goto(f"{server.url}/{path}")
        expect(page.get_by_text(words).first).to_be_visible()
        found += serious_findings(page)
    page.get_by_role("button", name="One web server").click()
    editor.ready().select("server")
    found += serious_findings(page)
    editor.append("  wrong: {value: {get_param: imag}}\n")
    page.get_by_role("tab", name="Files").click()
    expect(editor.problems).to_contain_text("Did you mean image?")
    found += serious_findings(page)
    page.get_by_role("button", name="Undo").click()
    state = editor.deploy("Rehearsal", theme, {"image": "i"})
    expect(editor.dialog.get_by_text("This needs a value.").first).to_be_visible()
    found += serious_findings(page)
    for field in editor.dialog.locator("[aria-invalid=true]").element_handles():
        field.fill("x")
    editor.dialog.get_by_role("button", name="Deploy", exact=True).click()
    expect(state).to_have_text("rehearsed")
    expect(page.get_by_text("Nothing is created in any cloud")).to_be_visible()
    found += serious_findings(page)
    assert not found, "\n".join(found)


def test_a_run_draws_a_group_with_its_own_count(editor):
    text = hot("""
        parameters: {members: {type: number, default: 2}}
        resources:
          pool:
            type: OS::Heat::ResourceGroup
            properties: {count: {get_param: members}, resource_def: {type: OS::Heat::None}}
    """)
    state = editor.open(text).deploy("Rehearsal", "counted", {"members": "5"})
    expect(state).to_have_text("rehearsed")
    expect(editor.node("pool")).to_contain_text("\u00d7 5")


def test_a_failed_update_is_rolled_back_in_one_click(editor, page, server):
    text = hot("""
        parameters: {flavor: {type: string, default: m1.small}}
        resources:
          web:
            type: OS::Nova::Server
            properties: {image: i, flavor: {get_param: flavor}, networks: [network: n]}
          apart: {type: OS::Nova::ServerGroup, properties: {policies: [anti-affinity]}}
    """)
    state = editor.open(text).deploy("Rehearsal", "back", {})
    expect(state).to_have_text("rehearsed")
    crowd = """resources:
  crowd:
    type: OS::Heat::ResourceGroup
    properties:
      count: 99
      resource_def:
        type: OS::Nova::Server
        properties:
          {image: i, flavor: m1.small, networks: [network: n],
           scheduler_hints: {group: {get_resource: apart}}}"""
    stacks.save(server, editor.id, "resources:", crowd)
    page.reload()
    page.get_by_role("button", name="Deploy version 2").click()
    page.get_by_role("button", name="Roll back to version 1").click()
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_test_id("run")).to_have_text(["succeeded", "failed", "succeeded"])


def test_a_pasted_template_names_its_missing_file_and_takes_it(editor, page, server):
    page.goto(server.url)
    page.get_by_role("button", name="Paste").click()
    editor.dialog.get_by_label("Template").fill(hot("resources:\n  a: {type: lib/inner.yaml}\n"))
    page.get_by_role("button", name="Import").click()
    expect(editor.ready().problems).to_contain_text("The file lib/inner.yaml is missing.")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload lib/inner.yaml").click()
    chooser.value.set_files({"name": "x", "mimeType": "text/plain", "buffer": hot("").encode()})
    expect(editor.problems).to_contain_text("No problems")


def test_a_folder_is_imported_with_its_environment(editor, page, server):
    page.goto(server.url)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(ROOT / "examples/worker-pool")
    editor.ready()
    page.get_by_role("tab", name="Files").click()
    page.get_by_role("tabpanel").get_by_text("production.yaml").click()
    expect(editor.panel.get_by_role("heading", name="Environment")).to_be_visible()


def test_a_dropped_file_is_imported(editor, page, server):
    page.goto(server.url)
    transfer = page.evaluate_handle(
        "text => { const own = new DataTransfer();"
        "own.items.add(new File([text], 'a.yaml')); return own }",
        hot("resources:\n  dropped: {type: OS::Heat::None}\n"),
    )
    page.get_by_role("region", name="Import").dispatch_event("drop", {"dataTransfer": transfer})
    expect(editor.node("dropped")).to_be_visible()


def test_the_api_reference_is_served_locally(page, server):
    page.goto(f"{server.url}/api/v1/docs/")
    expect(page.get_by_text("/api/v1/validate/")).to_be_visible()
