"""Working the desk in a browser."""

from playwright.sync_api import expect

from tests.browser.steps import sign_in

PAIR = ".pair:not([hidden])"


def open_desk(page, address, name="assessor"):
    sign_in(page, address, name)
    page.goto(f"{address}/c/rivers/judge/")
    return page


def wait_for_batch(page, pairs):
    page.locator(".pair").nth(pairs - 1).wait_for(state="attached")


def on_show(page):
    return page.locator(PAIR).get_attribute("data-document")


def press(page, key):
    """Returns the document that was on show."""
    document = on_show(page)
    page.keyboard.press(key)
    return document


def wait_until_saved(page):
    expect(page.locator("#unsaved")).to_have_text("All saved", timeout=30_000)
