import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import chromium
from tests.support.designs import ROOT
from tests.support.editor import Editor

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def page_for(browser, request):
    """A script error, a blocked load or a request to another host fails the test."""
    pages, faults, failed = [], [], request.session.testsfailed

    def open_page(person):
        context = chromium.context(browser, person)
        context.on("weberror", lambda own: faults.append(own.error))
        context.on("console", lambda own: "Security Policy" in own.text and faults.append(own.text))
        context.on("request", lambda own: person.url in own.url or faults.append(own.url))
        pages.append(context.new_page())
        return pages[-1]

    yield open_page
    for n, page in enumerate(pages):
        if request.session.testsfailed > failed and not page.is_closed():
            page.screenshot(path=ROOT / "test-results" / f"{request.node.name}-{n}.png")
        page.context.close()
    assert faults == []


@pytest.fixture
def page(page_for, server):
    return page_for(server)


@pytest.fixture
def editor(page, server):
    return Editor(page, server)
