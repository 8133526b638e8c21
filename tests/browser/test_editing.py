import re

import pytest
from playwright.sync_api import expect

from tests.support.designs import hot
from tests.support.server import until

TEXT = hot("""
    parameters:
      size: {type: number, default: 1}
    resources:
      # Holds the data. 😀
      disk:
        type: OS::Cinder::Volume
        properties:
          size: {get_param: size}  # in GB
      server:
        type: OS::Nova::Server
        properties:
          image: debian
          flavor: small
          networks: [{network: private}]
      secret:
        type: OS::Heat::RandomString
""")


@pytest.fixture
def opened(editor):
    return editor.open(TEXT)


def test_one_history_undoes_text_canvas_and_panel(opened, page):
    opened.append("# typed\n")
    opened.connect("disk", "server", "Attach the volume")
    opened.select("server")
    opened.fill("flavor", "large")
    expect(opened.code).to_contain_text("flavor: large")
    changed = opened.text()
    assert changed.startswith(TEXT.replace("small", "large"))
    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    assert opened.text() == TEXT
    expect(opened.node("disk_attachment")).to_have_count(0)
    for _ in range(3):
        page.keyboard.press("Control+Shift+Z")
    assert opened.text() == changed


def test_dragging_lights_only_the_targets_that_fit(opened, page):
    opened.grab("disk")
    page.mouse.move(*opened.spot("secret"))
    expect(opened.node("secret")).to_have_attribute("opacity", "0.2")
    expect(opened.node("server")).to_have_attribute("opacity", "1")


def test_the_selection_is_shared_and_can_be_linked_to(opened, page):
    opened.find("flavor: sm")
    expect(opened.panel.get_by_role("heading", name="server")).to_be_visible()
    expect(opened.node("server")).to_have_attribute("data-ring", re.compile("."))
    opened.select("disk")
    page.reload()
    expect(opened.panel.get_by_role("heading", name="disk")).to_be_visible()
    expect(page.locator(".cm-chosen").first).to_have_text("  disk:")


def test_broken_text_keeps_the_last_good_graph(opened, page):
    opened.append("  broken: [\n")
    expect(page.get_by_text("This is its last good graph")).to_be_visible()
    expect(opened.node("disk")).to_be_visible()
    assert opened.text() == TEXT + "  broken: [\n"


def test_nodes_stay_put_when_a_problem_appears(opened):
    before = opened.spot("secret")
    opened.append("    unknown_key: 1\n")
    expect(opened.problems).to_contain_text("1 error")
    assert opened.spot("secret") == before


def test_a_long_list_of_choices_is_whole_once_it_is_reached(editor):
    more = "".join(f"  p{n}: {{type: number, default: 1}}\n" for n in range(60))
    editor.open(TEXT.replace("parameters:\n", f"parameters:\n{more}")).select("disk")
    choice = editor.panel.get_by_label("size", exact=True)
    choice.focus()
    choice.select_option("p59")
    expect(editor.code).to_contain_text("{get_param: p59}")


def test_a_field_writes_to_its_resource_after_a_rename(opened):
    opened.select("server")
    opened.act("Rename")
    opened.answer("web")
    expect(opened.panel.get_by_role("heading", name="web")).to_be_visible()
    opened.fill("flavor", "large")
    assert opened.text() == TEXT.replace("server:", "web:").replace("small", "large")


def test_completion_hover_and_definition(opened, page):
    opened.append("    properties:\n      ")
    page.keyboard.type("len")
    page.get_by_role("option", name="length").click()
    page.keyboard.type("8")
    assert opened.text().endswith("      length: 8")
    opened.code.get_by_text("flavor").hover()
    expect(page.locator(".cm-hint")).to_contain_text("size of the server")
    opened.find("param: si")
    page.keyboard.press("F12")
    expect(opened.panel.get_by_role("heading", name="size")).to_be_visible()


def test_a_field_can_become_a_parameter_or_an_expression(opened, page):
    opened.select("server")
    opened.panel.get_by_role("button", name="Options for flavor").click()
    page.get_by_role("menuitem", name="Extract to a parameter").click()
    opened.answer("flavor")
    opened.panel.get_by_role("button", name="Options for image").click()
    page.get_by_role("menuitem", name="Expression").click()
    opened.fill("image", "{get_attr: [secret, value]}")
    text = opened.text()
    assert "image: {get_attr: [secret, value]}\n      flavor: {get_param: flavor}" in text
    assert "default: small" in text


def test_extracting_opens_with_breadcrumbs_and_inlines_again(opened, page):
    opened.select("disk", "server")
    opened.act("Extract to a template")
    opened.answer("machine")
    expect(opened.node("disk")).to_have_count(0)
    assert "# Holds the data." in opened.text("machine.yaml")
    page.keyboard.press("x")
    expect(opened.node("disk")).to_be_visible()
    page.mouse.dblclick(*opened.spot("machine"))
    expect(opened.node("secret")).to_have_count(0)
    page.get_by_role("button", name="main.yaml").click()
    expect(opened.node("secret")).to_be_visible()
    opened.select("machine")
    opened.act("Inline the template")
    expect(opened.node("machine")).to_have_count(0)
    for _ in range(2):
        page.get_by_role("button", name="Undo").click()
    assert opened.text() == TEXT
    assert list(opened.server.call("GET", f"drafts/{opened.id}")["texts"]) == ["main.yaml"]


def test_what_is_placed_stays_through_a_rename_and_a_reload(opened, page):
    def distance(name):
        zoom = opened.node("disk").bounding_box()["width"] / 196
        return round((opened.spot(name)[1] - opened.spot("disk")[1]) / zoom / 10)

    x, y = opened.spot("secret")
    page.mouse.move(x, y)
    page.mouse.down()
    with page.expect_response("**/layout/"):
        page.mouse.move(x, y + 200, steps=4)
        page.mouse.up()
    placed = distance("secret")
    assert placed > 10
    opened.find("secret")
    page.keyboard.type("token")
    opened.add("Nova KeyPair", "key_pair")
    opened.settle()
    page.reload()
    opened.ready()
    assert distance("token") == placed


def test_resources_are_copied_between_designs_with_what_they_need(opened, page):
    opened.select("disk")
    page.keyboard.press("Control+c")
    expect(page.get_by_text("Copied.")).to_be_visible()
    opened.open(hot("resources:\n"))
    page.keyboard.press("Control+v")
    expect(opened.node("disk")).to_be_visible()
    assert "size: {get_param: size}  # in GB" in opened.text()
    expect(opened.problems).to_contain_text("No problems")


def test_the_keyboard_alone_finds_connects_and_deletes(opened, page):
    page.keyboard.press("Control+k")
    page.get_by_label("Search commands, resources").fill("disk")
    page.keyboard.press("Enter")
    expect(opened.dialog).to_have_count(0)
    page.keyboard.press("c")
    expect(opened.dialog.get_by_label("To", exact=True).first).to_be_focused()
    page.keyboard.type("server: Attach")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(opened.node("disk_attachment")).to_be_visible()
    expect(opened.dialog).to_have_count(0)
    opened.select("disk")
    page.keyboard.press("Delete")
    expect(opened.dialog).to_contain_text("disk is used by disk_attachment (volume_id)")
    expect(opened.dialog.get_by_role("button", name="Continue")).to_be_focused()
    page.keyboard.press("Enter")
    expect(opened.node("disk")).to_have_count(0)


def test_text_typed_offline_survives_a_closed_tab(opened, page):
    page.context.route("**/edits/", lambda route: route.abort())
    opened.append("# offline\n")
    expect(page.get_by_test_id("status")).to_contain_text("Offline")
    url = page.url
    page.close()
    page.context.unroute("**/edits/")
    page.context.new_page().goto(url)
    until(
        lambda: (
            opened.server.call("GET", f"drafts/{opened.id}")["texts"]
            == {"main.yaml": TEXT + "# offline\n"}
        ),
        15,
    )


def test_a_lost_reply_does_not_double_the_text(opened, page):
    page.route("**/edits/", lambda route: (route.fetch(), route.abort()), times=1)
    opened.append("# once\n")
    expect(page.get_by_test_id("status")).to_contain_text("Offline")
    assert opened.text() == TEXT + "# once\n"


def test_two_tabs_keep_both_their_edits(opened, page):
    other = type(opened)(page.context.new_page(), opened.server)
    other.page.goto(page.url)
    other.ready()
    other.page.route("**/api/**", lambda route: route.abort())
    other.append("# second\n")
    opened.find("debian")
    page.keyboard.insert_text("alpine")
    opened.settle()
    other.page.unroute("**/api/**")
    assert other.text() == TEXT.replace("debian", "alpine") + "# second\n"
    expect(opened.code).to_contain_text("# second")


def test_names_stay_text_on_the_page_and_in_exports(editor, page):
    name = "<img src=x onerror=a>"
    editor.open(hot(f"resources:\n  '{name}': {{type: OS::Heat::None, depends_on: '<b>'}}\n"))
    expect(editor.problems).to_contain_text("There is no resource <b>.")
    saved = {}
    for kind in ("SVG", "PNG"):
        page.get_by_role("button", name="More", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("menuitem", name=kind).click()
        saved[kind] = download.value.path().read_bytes()
    assert b"&lt;img src=x" in saved["SVG"]
    assert saved["PNG"].startswith(b"\x89PNG")
