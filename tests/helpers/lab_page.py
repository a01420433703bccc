"""Reading the lab's page in a browser, and a study to open it on."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.helpers.lab import PATIENCE_SECONDS, lab

expect.set_options(timeout=1000 * PATIENCE_SECONDS)

DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCa,12,5\nCl,12,6\nNe,12,9\n"
TITLE = "<img src=x onerror=alert(1)> & co"
STUDY = f"""game = "casino"
title = "{TITLE}"
players = "greedy"
games = 8000
[set]
deck = "deck.csv"
"""


@contextmanager
def lab_in_browser(browser, *arguments):
    """Starts a lab and opens it. Fails on any error in the page, or a request to elsewhere."""
    faults = []
    with lab(*arguments) as server, browser.new_context() as context:
        own = (f"http://127.0.0.1:{server.port}/", "data:", "blob:")
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: faults.append(dialog.message))
        context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        page = context.new_page()
        page.goto(server.address)
        yield page, server
    assert faults == []


def field(page, key):
    return page.locator(f"[name='{key}']")


def turns(page, change):
    """Once the figures of that change are final."""
    expect(page.locator("#pinned")).to_contain_text(change)
    page.wait_for_selector("#figures.final")
    return float(page.inner_text("#metric-turns strong"))


@contextmanager
def new_tab(page):
    tabs = []
    with page.context.expect_page() as opening:
        yield tabs
    opening.value.wait_for_load_state()
    tabs.append(opening.value)
