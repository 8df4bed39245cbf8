from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.end_to_end import servers

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    """The site from a new data folder: as `make play` runs it, and on PostgreSQL with Redis."""
    environment = {"BARSORBOTS_DATA": str(tmp_path_factory.mktemp("data"))}
    with ExitStack() as stack:
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(servers.postgresql())
            environment["REDIS_URL"] = stack.enter_context(servers.redis(servers.free_port()))
        yield stack.enter_context(servers.site(environment))


@pytest.fixture(scope="module")
def browser():
    chromium = servers.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser, site):
    """A new browser profile. A script error, or anything blocked by policy, fails the test."""
    problems = []

    def open_page():
        context = browser.new_context(
            base_url=site.url,
            viewport={"width": 320, "height": 640},
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
        )
        page = stack.enter_context(context).new_page()
        page.on("pageerror", problems.append)
        page.on(
            "console", lambda m: "Content Security Policy" in m.text and problems.append(m.text)
        )
        return page

    with ExitStack() as stack:
        yield open_page
    assert problems == []


@pytest.fixture
def page(open_page):
    return open_page()
