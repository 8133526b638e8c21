from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.designs import hot

SERVER = (
    "{type: OS::Nova::Server, properties: {image: i, flavor: m1.small, networks: [network: n]}}"
)


def test_servers_are_kept_apart_and_a_rehearsal_shows_where(editor, page):
    editor.open(hot(f"resources:\n  a: {SERVER}\n  b: {SERVER}\n"))
    editor.select("a", "b")
    editor.act("Spread over zones")
    expect(editor.panel.get_by_role("heading", name="spread")).to_be_visible()
    editor.save("Spread")
    expect(editor.deploy("Rehearsal", "spread", {})).to_have_text("rehearsed")
    page.get_by_role("tab", name="Placement").click()
    expect(page.get_by_role("region", name="zone az2")).to_contain_text("half of spread")
    assert serious_findings(page) == []
