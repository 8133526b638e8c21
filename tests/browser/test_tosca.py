import pytest
import yaml
from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.sshd import Sshd


def test_a_service_is_built_and_rehearsed_without_typing_yaml(editor, page, server):
    page.goto(server.url)
    page.get_by_role("button", name="Start empty TOSCA").click()
    editor.answer("Built")
    editor.ready().add("Compute", "compute")
    editor.fill("count", "3")
    editor.fill("capabilities.host.num_cpus", "2")
    editor.add("WebServer", "web_server")
    expect(editor.problems).to_contain_text("host")
    editor.connect("web_server", "compute")
    editor.select("web_server")
    editor.fill("count", "3")
    expect(editor.problems).to_contain_text("Choose a pattern")
    with page.expect_response("**/edits/"):
        editor.panel.get_by_role("combobox").filter(has_text="Round robin").select_option(
            "Matched pairs"
        )
    assert yaml.safe_load(editor.text())["service_template"]["node_templates"] == {
        "compute": {
            "type": "Compute",
            "count": 3,
            "capabilities": {"host": {"properties": {"num_cpus": 2}}},
        },
        "web_server": {
            "type": "WebServer",
            "count": 3,
            "requirements": [{"host": ["compute", "$node_index"]}],
        },
    }
    found = serious_findings(page)
    page.get_by_label("Draw").select_option(label="Instances")
    editor.select("web_server[2]")
    expect(editor.panel).to_contain_text("compute[2]")
    page.keyboard.press("Control+k")
    page.get_by_placeholder("Search commands").fill("as HOT")
    page.keyboard.press("Enter")
    expect(editor.dialog).to_contain_text("OS::Nova::Server")
    page.keyboard.press("Escape")
    editor.save("Three web servers")
    expect(editor.deploy("Rehearsal", "built", {})).to_have_text("rehearsed")
    assert found + serious_findings(page) == []


@pytest.mark.slow
def test_an_example_is_deployed_to_machines(editor, page, server, tmp_path):
    sshd = Sshd(tmp_path / "sshd")
    try:
        made = sshd.target(server, 6)
        (target,) = (own for own in server.call("GET", "targets") if own["id"] == made)
        page.goto(f"{server.url}/targets")
        expect(page.get_by_text(target["public_key"])).to_be_visible()
        page.get_by_role("button", name="Add machines").click()
        expect(page.get_by_label("Host key of machine 1")).to_be_visible()
        page.goto(server.url)
        page.get_by_role("button", name="Shop in TOSCA 2.0").click()
        state = editor.ready().deploy(target["name"], "shop", {"applications": "2"})
        expect(state).to_have_text("active", timeout=60_000)
        page.get_by_text("Instances", exact=True).click()
        expect(editor.node("app[1]")).to_be_attached()
        expect(editor.node("app[2]")).to_have_count(0)
        assert serious_findings(page) == []
    finally:
        sshd.stop()
