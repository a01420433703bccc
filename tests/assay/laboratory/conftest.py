from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.helpers.lab_page import DECK, STUDY, lab_in_browser


@pytest.fixture
def visit(browser, folder):
    """Starts a lab in a folder that has a study and its deck, and opens it."""
    Path("deck.csv").write_text(DECK)
    Path("study.toml").write_text(STUDY)

    @contextmanager
    def visited(*arguments):
        with lab_in_browser(browser, *arguments) as (page, _):
            yield page

    return visited
