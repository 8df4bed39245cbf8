"""What every browser test does to a page."""

import os
from itertools import count

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


_shots = count()


def check_accessible(page):
    if folder := os.environ.get("BARSORBOTS_SCREENSHOTS"):
        number = next(_shots)
        for width in (1100, 320):
            page.set_viewport_size({"width": width, "height": 640})
            page.screenshot(path=f"{folder}/{number:02}-{width}.png", full_page=True)
    results = Axe().run(page, options={"runOnly": WCAG_AA})
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.body.scrollWidth <= innerWidth")


def question(page, number):
    expect(page.locator("#round-number")).to_have_text(str(number))
    expect(page.locator("#choices")).to_be_visible()
    return page.locator("#verse p").all_text_contents()
