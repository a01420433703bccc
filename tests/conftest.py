import gc
import logging
import os
import shutil
import signal
from contextlib import contextmanager
from functools import cache

import pytest
from hypothesis import settings
from typer import testing

from assay.cli import app
from sim.scripts import programs
from tests import scheduling, training_limits
from tests.helpers.uranium import write_full_board

# As in the command itself: compiling makes many objects, and collecting among them is slow.
gc.set_threshold(200_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job ignores Ctrl-C, and so would the commands that tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Typer would build every command anew for each call.
testing._get_command = cache(testing._get_command)
# The tests' hundreds of small programs would push the example games out of the cache.
programs.MOST_KEPT = 2000

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: scheduling.place_of(item.nodeid))


def pytest_xdist_make_scheduler(config, log):
    return scheduling.GroupScheduling(config, log) if config.option.dist == "loadfile" else None


def pytest_runtest_setup(item):
    training_limits.allow_long_training(any(map(item.get_closest_marker, ("slow", "trains"))))


def pytest_sessionfinish():
    gc.freeze()  # pytest collects several times as it ends, which takes seconds after compiling


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def brief_training():
    with training_limits.briefly():
        yield


@pytest.fixture
def cli(folder):
    """Runs `assay` in this process, in an empty folder, and checks its exit status."""
    runner = testing.CliRunner()

    def invoke(*arguments, status=0, input=None):
        result = runner.invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert status in (result.exit_code, None), result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("ASSAY_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH; ASSAY_BROWSER can name one")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@pytest.fixture
def open_page(browser):
    """Opens a file with no network, and fails on any console error or request."""

    @contextmanager
    def opened(path, width=1200):
        complaints, address = [], path.resolve().as_uri()

        def note_request(request):
            if request.url != address and not request.url.startswith(("data:", "blob:")):
                complaints.append(request.url)

        with browser.new_context(offline=True, viewport={"width": width, "height": 900}) as context:
            page = context.new_page()
            page.on("console", lambda m: m.type == "error" and complaints.append(m.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("request", note_request)
            page.goto(address)
            yield page
        assert complaints == []

    return opened


@pytest.fixture(scope="session")
def full_board(tmp_path_factory):
    return write_full_board(tmp_path_factory.mktemp("boards"))


@pytest.fixture
def notes():
    """The warnings that a user would see."""
    said, log = [], logging.getLogger("assay")

    def keep(record):
        said.append(record.getMessage())
        return True

    log.addFilter(keep)
    yield said
    log.removeFilter(keep)
