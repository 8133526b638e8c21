"""The editor's page, as a user works it."""

from playwright.sync_api import expect


class Editor:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.panel = page.get_by_role("complementary", name="Properties")
        self.problems = page.get_by_role("region", name="Problems")
        self.dialog = page.get_by_role("dialog")
        self.code = page.locator(".cm-content")

    def open(self, files):
        design = self.server.design(files if isinstance(files, dict) else {"main.yaml": files})
        self.page.goto(f"{self.server.url}/designs/{design}")
        return self.ready()

    def ready(self):
        self.page.wait_for_selector(".canvas[data-laid-out=true]")
        self.id = int(self.page.url.partition("?")[0].rpartition("/")[2])
        return self.settle()

    def settle(self):
        expect(self.page.get_by_test_id("status")).to_have_attribute("data-status", "saved")
        expect(self.page.locator(".canvas[aria-busy=true]")).to_have_count(0)
        return self

    def text(self, path=None):
        """As the server has it."""
        self.settle()
        state = self.server.call("GET", f"drafts/{self.id}")
        return state["texts"][path or state["picture"]["root"]]

    def node(self, name):
        return self.page.locator(f'svg[data-name="{name}"]')

    def spot(self, name):
        self.settle()
        # A new layout reaches the screen a frame after the canvas stops being busy.
        self.node(name).element_handle().wait_for_element_state("stable")
        box = self.node(name).bounding_box()
        return box["x"] + min(box["width"] / 2, 40), box["y"] + min(box["height"] / 2, 12)

    def select(self, name, *more):
        self.page.mouse.click(*self.spot(name))
        expect(self.panel.get_by_role("heading", name=name, exact=True)).to_be_visible()
        self.page.keyboard.down("Shift")
        for other in more:
            self.page.mouse.click(*self.spot(other))
        self.page.keyboard.up("Shift")

    def add(self, search, name):
        self.page.get_by_label("Search types").fill(search)
        self.page.get_by_role("tabpanel").get_by_role("button", name=search).first.click()
        expect(self.node(name)).to_be_attached()

    def grab(self, source):
        self.select(source)
        self.node(source).locator("..").locator(".plug").hover()
        self.page.mouse.down()

    def connect(self, source, target, choice=None):
        """With no target, the drag ends on empty space."""
        canvas = self.page.locator(".canvas").bounding_box()
        end = self.spot(target) if target else (canvas["x"] + 12, canvas["y"] + 12)
        with self.page.expect_response("**/edits/"):
            self.grab(source)
            self.page.mouse.move(*end, steps=3)
            self.page.mouse.up()
            if choice:
                self.page.get_by_role("menuitem", name=choice).first.click()
        self.settle()

    def act(self, label):
        self.panel.get_by_role("button", name="Actions").click()
        self.page.get_by_role("menuitem", name=label).click()

    def answer(self, text):
        self.dialog.get_by_role("textbox").fill(text)
        self.page.keyboard.press("Enter")
        expect(self.dialog).to_have_count(0)

    def fill(self, label, value):
        with self.page.expect_response("**/edits/"):
            self.panel.get_by_label(label, exact=True).fill(value)
            self.page.keyboard.press("Tab")

    def find(self, text):
        """Select the first place that holds this text, with the editor's own search."""
        self.code.focus()
        self.page.keyboard.press("Control+Home")
        self.page.keyboard.press("Control+f")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.page.keyboard.press("Escape")

    def append(self, text):
        self.code.focus()
        self.page.keyboard.press("Control+End")
        self.page.keyboard.insert_text(text)

    def deploy(self, target, name, values):
        self.page.get_by_role("button", name="Deploy…").click()
        self.dialog.get_by_label("Target").select_option(label=target)
        self.dialog.get_by_label("Stack name").fill(name)
        for key, value in values.items():
            self.dialog.locator(f'[name="{key}"]').fill(value)
        self.dialog.get_by_role("button", name="Deploy", exact=True).click()
        return self.page.get_by_test_id("state")

    def save(self, message):
        self.page.get_by_role("button", name="Save version").click()
        self.answer(message)
        expect(self.page.get_by_test_id("status")).to_contain_text("Same as version")

    def delete_stack(self):
        self.page.get_by_role("button", name="More").click()
        self.page.get_by_role("menuitem", name="Delete").click()
        self.answer(self.page.get_by_role("heading", level=1).inner_text())
        expect(self.page.get_by_test_id("state")).to_have_text("deleted", timeout=240_000)
