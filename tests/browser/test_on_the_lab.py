import difflib
import secrets

import pytest
from playwright.sync_api import expect

from designer.engine.source import archive
from tests.support import stacks
from tests.support.axe import serious_findings
from tests.support.corpus import HOT
from tests.support.designs import hot
from tests.support.server import PASSWORD, USER

pytestmark = pytest.mark.lab
MINUTES = 150_000


def test_from_a_real_template_to_a_running_stack(editor, page, server, lab):
    source = HOT / "corpus/heat-templates/hot/servers_in_new_neutron_net.yaml"
    page.context.clear_cookies()
    page.goto(server.url)
    page.get_by_label("Username").fill(USER)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_role("link", name="Targets").click()
    page.get_by_role("button", name="Add a cloud").click()
    editor.dialog.get_by_label("Name").fill("Lab")
    editor.dialog.get_by_label("clouds.yaml").fill(lab.clouds_yaml())
    page.get_by_role("button", name="Save and test").click()
    expect(page.get_by_text("Stacks can be created").first).to_be_visible(timeout=MINUTES)
    expect(editor.dialog).to_have_count(0, timeout=MINUTES)

    page.get_by_role("link", name="Designs", exact=True).click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(source)
    editor.ready()
    expect(page.locator("svg[data-name]")).to_have_count(10)
    expect(editor.code).to_contain_text("heat_template_version")

    editor.add("Cinder Volume", "volume")
    editor.connect("volume", "server1", "Attach the volume")
    editor.select("server2")
    editor.fill("name", "Second")

    editor.find("server1_port }")
    page.keyboard.insert_text("server1_prot }")
    expect(editor.node("server1")).to_have_attribute("data-mark", "error")
    expect(page.locator(".cm-line:has(.cm-lintRange-error)")).to_contain_text("server1_prot")
    expect(editor.problems).to_contain_text(f"{source.name}:75")
    editor.problems.get_by_role("button", name="Change to server1_port").click()
    expect(editor.problems).to_contain_text("No problems")
    editor.save("Add a volume")

    head = server.call("GET", f"designs/{editor.id}")["head"]
    saved = archive.unpack(
        "z", server.http.get(f"{server.url}/api/v1/versions/{head}/export/").content
    )
    changes = difflib.ndiff(source.read_text().splitlines(), saved[source.name].raw.splitlines())
    assert [line for line in changes if line[0] in "+-"] == [
        "-       name: Server2",
        "+       name: Second",
        "+   volume:",
        "+     type: OS::Cinder::Volume",
        "+     properties:",
        "+       size: 1",
        "+ ",
        "+   volume_attachment:",
        "+     type: OS::Cinder::VolumeAttachment",
        "+     properties:",
        "+       instance_uuid: { get_resource: server1 }",
        "+       volume_id: { get_resource: volume }",
        "+ ",
    ]

    name = f"path-{secrets.token_hex(3)}"
    values = {
        "key_name": lab.key_pair(),
        "image": "lab-image",
        "flavor": "m1.tiny",
        "public_net": "public",
        "private_net_name": name,
        "private_net_cidr": "10.9.0.0/24",
        "private_net_gateway": "10.9.0.1",
        "private_net_pool_start": "10.9.0.10",
        "private_net_pool_end": "10.9.0.99",
    }
    state = editor.deploy("Lab", name, values)
    expect(page.locator("svg[data-mark=in_progress]").first).to_be_visible(timeout=MINUTES)
    expect(state).to_have_text("active", timeout=MINUTES)
    expect(page.locator("svg[data-mark=complete]")).to_have_count(12)
    expect(page.get_by_role("region", name="Outputs")).to_contain_text("10.9.0.")
    assert lab.cloud.compute.find_server("Second", details=True).attached_volumes == []
    assert lab.cloud.compute.find_server("Server1", details=True).attached_volumes

    editor.delete_stack()
    assert (lab.stack(name), lab.cloud.network.find_network(name)) == (None, None)
    assert lab.cloud.compute.find_server("Second") is None


def test_three_tiers_are_built_with_no_yaml_and_deploy(editor, page, server, lab):
    lab.target(server, "Tiers")
    page.goto(server.url)
    page.get_by_role("button", name="Start empty HOT").click()
    editor.answer("Three tiers")
    editor.ready()

    editor.add("Neutron Net", "network")
    editor.connect("network", None, "New Neutron Subnet")
    editor.connect("subnet", None, "New Neutron Router")
    for tier in ("web", "app", "database"):
        editor.connect("subnet", None, "New Nova Server")
        editor.select("server")
        editor.act("Rename")
        editor.answer(tier)
    editor.connect("web", None, "New Neutron FloatingIP")
    editor.connect("web", None, "New Neutron SecurityGroup")
    editor.panel.get_by_role("button", name="Add to rules").click()
    editor.panel.get_by_label("rules.0.protocol", exact=True).select_option("tcp")
    editor.fill("rules.0.port_range_min", "443")
    editor.fill("rules.0.port_range_max", "443")
    editor.connect("database", None, "New Cinder Volume")
    editor.connect("app", "database", "Only wait for it")
    editor.select("app")
    editor.act("Scale into a group")
    expect(editor.node("app")).to_contain_text("\u00d7 2")

    page.get_by_role("tab", name="Outline").click()
    page.get_by_role("button", name="New output").click()
    editor.answer("address")
    editor.panel.get_by_role("button", name="Options for value").click()
    page.get_by_role("menuitem", name="Attribute").click()
    editor.panel.get_by_label("value: resource").select_option("floating_ip")
    editor.panel.get_by_label("value: attribute").select_option("floating_ip_address")
    expect(editor.code).to_contain_text("floating_ip_address")
    expect(editor.problems).to_contain_text("No problems")
    editor.save("Three tiers")

    name = f"tiers-{secrets.token_hex(3)}"
    values = {"image": "lab-image", "flavor": "m1.tiny", "public_network": "public"}
    expect(editor.deploy("Tiers", name, values)).to_have_text("active", timeout=MINUTES)
    assert len(list(lab.cloud.compute.servers(name=name))) == 4
    expect(page.get_by_role("region", name="Outputs")).to_contain_text("address")
    editor.delete_stack()


def test_a_new_version_is_one_click_and_a_replacement_is_confirmed(editor, page, server, lab):
    lab.target(server, "Updates")
    text = hot("""
        resources:
          disk: {type: OS::Cinder::Volume, properties: {size: 1}}
          slow: {type: OS::Heat::TestResource, depends_on: disk, properties: {wait_secs: 2}}
    """)
    state = editor.open(text).deploy("Updates", f"click-{secrets.token_hex(3)}", {})
    expect(state).to_have_text("active", timeout=MINUTES)
    stacks.save(server, editor.id, "size: 1", "size: 1, scheduler_hints: {a: b}")
    page.reload()
    page.get_by_role("button", name="Deploy version 2").dblclick()
    expect(page.get_by_role("region", name="Plan")).to_contain_text(
        "disk: replaced", timeout=MINUTES
    )
    expect(editor.node("disk")).to_contain_text("will replace · data loss")
    assert serious_findings(page) == []
    page.get_by_role("button", name="Confirm and deploy").click()
    expect(page.get_by_text("The stack is up.")).to_be_visible(timeout=MINUTES)
    for tab, words in (("Timeline", "disk complete"), ("Events", "disk create complete")):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("region", name=tab)).to_contain_text(words)
        assert serious_findings(page) == []
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_test_id("run")).to_have_text(["succeeded", "succeeded"])
    page.get_by_role("button", name="Show the create").click()
    page.get_by_role("button", name="Roll back to this").click()
    page.get_by_role("button", name="Cancel the run").click()
    page.get_by_role("button", name="More").click()
    page.get_by_role("menuitem", name="Promote").click()
    editor.dialog.get_by_label("Target").select_option(label="Rehearsal")
    editor.dialog.get_by_role("button", name="Deploy", exact=True).click()
    expect(state).to_have_text("rehearsed")
    page.go_back()
    expect(state).to_have_text("active", timeout=MINUTES)
    editor.delete_stack()
