"""A real `assay lab`, started in the working directory."""

import http.client
import json
import signal
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.helpers.processes import python, wait_for

PATIENCE_SECONDS = 180


class Lab:
    def __init__(self, process):
        self.process = process
        self.address = wait_for(process.stdout, "The lab is at").split()[-1]
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")

    def request(self, path, body=None, **headers):
        """The status, text and headers. A path with no leading slash is under the token."""
        path = path if path.startswith("/") else f"/{self.token}/{path}"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace"), response.headers

    def ask(self, act, **values):
        status, text, _ = self.request(act, json.dumps(values))
        assert status == 200, text
        return json.loads(text)

    def refusal(self, act, **values):
        status, text, _ = self.request(act, json.dumps(values))
        assert status == 400, text
        return json.loads(text)["error"]

    def until(self, is_ready):
        state, end = {"version": ""}, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < end:
            state = json.loads(self.request(f"state?after={state['version']}")[1])
            if is_ready(state):
                return state
        raise AssertionError(f"The lab never got there: {state['status']}, {state['fault']}")

    def interrupt(self):
        """Press Ctrl-C. Gives what the lab then wrote, once it has ended without a failure."""
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGINT)
            self.said = self.process.communicate(timeout=60)[1]
        assert "Traceback" not in self.said
        assert self.process.returncode == 0
        return self.said

    def final(self):
        return self.until(lambda state: state["is_current"] and state["figures"]["is_final"])


def greedy_study(game):
    """A study of a game with greedy players, on which a lab opens without training."""
    Path("greedy.toml").write_text(f"game = '{game}'\nplayers = 'greedy'")
    return "greedy.toml"


@contextmanager
def lab(*arguments):
    """It must end at Ctrl-C, having logged no failure."""
    with python("-m", "assay", "lab", *arguments, "--no-browser") as process:
        yield (started := Lab(process))
        started.interrupt()
