from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers.lab import PATIENCE_SECONDS, lab
from tests.helpers.lab_page import DECK, STUDY


@pytest.fixture
def visit(browser, folder):
    """Starts a lab and opens it. Fails on any error in the page, or a request to elsewhere."""
    Path("deck.csv").write_text(DECK)
    Path("study.toml").write_text(STUDY)

    @contextmanager
    def visited(*arguments):
        faults = []
        with lab(*arguments) as server, browser.new_context() as context:
            own = (f"http://127.0.0.1:{server.port}/", "data:", "blob:")
            context.set_default_timeout(1000 * PATIENCE_SECONDS)
            context.on("weberror", lambda error: faults.append(error.error))
            context.on("dialog", lambda dialog: faults.append(dialog.message))
            context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            page = context.new_page()
            page.goto(server.address)
            yield page
        assert faults == []

    return visited
