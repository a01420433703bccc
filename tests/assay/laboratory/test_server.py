"""The lab's answers and its guards, asked without a browser."""

import json
import os
import socket
from contextlib import chdir
from pathlib import Path

import pytest

import assay
from assay.laboratory.figures_panel import STILL_LEARNING
from tests.helpers.lab import greedy_study, lab
from tests.helpers.processes import results_of

pytestmark = pytest.mark.slow

TELLTALE = "open(__file__ + '.ran', 'w').close()\n"
DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCl,12,6\n"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("around")
    for name, text in {"deck.csv": DECK, "rule.py": TELLTALE, "inside/deck.csv": DECK}.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    with chdir(root / "inside"), lab(greedy_study("casino")) as started:
        started.folder = Path.cwd()
        yield started


@pytest.fixture
def server(shared):
    with chdir(shared.folder):
        shared.ask("start-over")
        Path("deck.csv").write_text(DECK)
        shared.ask("edit", key="@games", text="3000")
        yield shared


def test_it_listens_on_loopback_alone():
    from assay.laboratory import _listen

    with _listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot use port {port}" in cli("lab", "--port", port, status=2).stderr


@pytest.mark.parametrize("path", ["/", "/?token=", "/?token=%C3%A9", "/state", "/wrong/state"])
def test_nothing_is_served_without_the_token(server, path):
    status, text, _ = server.request(path)
    assert status == 403
    assert server.token not in text


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}],
    ids=str,
)
def test_another_site_can_change_nothing_even_with_the_token(server, headers):
    edit = json.dumps({"key": "target", "text": "50"})
    assert server.request("edit", edit, **headers)[0] == 403
    assert server.final()["design"]["edited"] == []
    assert server.request("edit", edit, Origin=f"http://127.0.0.1:{server.port}")[0] == 200
    assert server.final()["design"]["edited"] == ["target"]


@pytest.mark.parametrize(
    "name", ["deck.csv", "../deck.csv", "..%2F..%2Fserver.py", "assay-lab.json"]
)
def test_it_serves_its_own_page_and_no_file(server, name):
    assert server.request(name)[0] == 404
    status, _, headers = server.request(f"/?token={server.token}")
    assert status == 200
    assert "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("act", "values"),
    [
        ("edit", {"key": "deck", "text": "../deck.csv"}),
        ("edit", {"key": "house_rules", "text": "../rule.py"}),
        ("edit", {"key": "@players", "text": "greedy,../rule.py"}),
        ("edit", {"key": "@players", "text": "trained[weights=../deck.csv]"}),
        ("apply", {"settings": {"house_rules": ["../rule.py"]}}),
    ],
    ids=str,
)
def test_nothing_outside_its_folder_is_read_or_run(server, act, values):
    assert "outside the folder" in server.refusal(act, **values)
    assert not Path("../rule.py.ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_does_not_lead_out_of_the_folder(server):
    Path("link.py").symlink_to("../rule.py")
    assert "outside the folder" in server.refusal("edit", key="house_rules", text="link.py")
    assert not Path("../rule.py.ran").exists()


@pytest.mark.parametrize("body", ["", "[1]", "{", '{"key": 3}', '{"key": "a", "text": "", "b": 1}'])
def test_a_malformed_request_is_refused(server, body):
    assert server.request("edit", body)[0] == 400


@pytest.mark.parametrize("setting", ["hand_size=99", "count.Xx=3", "refill=ful", "value.O=lots"])
def test_a_bad_value_gets_the_command_lines_message_and_changes_nothing(server, cli, setting):
    key, text = setting.split("=")
    assert server.refusal("edit", key=key, text=text) in " ".join(
        cli("run", "casino", "--set", setting, status=2).stderr.split()
    )
    assert server.final()["design"]["edited"] == []


@pytest.mark.parametrize("players", ["greedy", "novice,greedy"])
def test_shown_and_kept_figures_are_those_of_a_run(server, players):
    edits = {"deck": "deck.csv", "count.Na": "20", "@seed": "7", "@players": players}
    for key, text in edits.items():
        server.ask("edit", key=key, text=text)
    shown = server.final()["figures"]["metrics"]
    kept = server.ask("keep", name="")["run"]
    # This writes to the database, which the idle lab must have let go of.
    run = assay.run(
        "casino", set={"deck": "deck.csv", "count.Na": 20}, players=players, games=3000, seed=7
    )
    assert results_of(kept) == results_of(run.run)
    assert len(shown) > 3
    assert {m["name"]: m["mean"] for m in shown} == {
        m["name"]: run.arms[m["name"]][0] for m in shown
    }
    assert Path(f"assay-run-{kept}.html").exists()
    assert Path("deck.csv").read_text() == DECK


def value_of(state, key):
    cells = (c for sheet in state["design"]["sheets"] for r in sheet["rows"] for c in r["cells"])
    return {each["key"]: each["value"] for each in (*cells, *state["design"]["options"])}.get(key)


def test_an_edit_goes_with_its_row_and_the_others_stay(server):
    server.ask("apply", settings={"deck": "deck.csv", "count.Cl": 0, "value.O": 3, "price.H2O": 9})
    assert value_of(server.final(), "price.H2O") == "9"
    Path("deck.csv").write_text(DECK.replace("Cl,12,6\n", ""))
    state = server.until(lambda state: state["dropped"] and not value_of(state, "count.Cl"))
    assert "count.Cl is dropped" in state["dropped"][0]
    assert (state["file_fault"], value_of(state, "value.O")) == (None, "3")
    server.ask("reset")
    assert server.final()["design"]["edited"] == ["deck"]


def test_a_reopened_version_stays_as_it_was_until_told_to_follow_its_files(server):
    server.ask("apply", settings={"deck": "deck.csv", "value.O": 3})
    run = server.ask("keep", name="")["run"]
    Path("deck.csv").write_text(DECK.replace("O,60", "O,50"))
    server.ask("reopen", run=run)
    assert value_of(server.final(), "count.O") == "60"
    server.ask("follow")
    assert [value_of(server.final(), key) for key in ("count.O", "value.O")] == ["50", "3"]


def test_a_start_with_a_broken_file_keeps_the_edits_for_when_it_is_mended(folder):
    Path("deck.csv").write_text(DECK)
    with lab(greedy_study("casino")) as server:
        server.ask("apply", settings={"deck": "deck.csv", "value.O": 3})
    Path("deck.csv").write_text(DECK.replace("60", "many"))
    with lab() as server:
        state = server.final()
        assert "'many'" in state["file_fault"]
        assert state["is_stand_in"]
        Path("deck.csv").write_text(DECK)
        assert value_of(server.until(lambda state: not state["file_fault"]), "value.O") == "3"


def test_figures_sharpen_and_only_the_last_edit_is_finished(server):
    server.ask("edit", key="@games", text="100000000")
    assert not server.until(lambda state: state["is_current"])["figures"]["is_final"]
    server.ask("edit", key="@games", text="500")
    assert server.final()["figures"]["games"] == 500


def test_figures_come_before_the_players_have_learned_and_end_as_those_of_a_run(server):
    server.ask("edit", key="@games", text="500")
    server.ask("edit", key="target", text="30")
    server.ask("edit", key="@players", text="trained[effort=1000]")
    first = server.until(lambda state: state["is_current"])["figures"]
    assert (first["headline"], first["findings"]) == (STILL_LEARNING, [])
    assert {(each["change"], each["judgement"]) for each in first["metrics"]} == {("", "")}
    assert not first["is_final"]
    server.ask("edit", key="target", text=None)
    server.ask("edit", key="@players", text="trained[effort=0.001]")
    last = server.final()["figures"]
    assert last["headline"] != STILL_LEARNING
    run = assay.run("casino", players="trained[effort=0.001]", games=500, db="alone.duckdb")
    (turns,) = (each["mean"] for each in last["metrics"] if each["name"] == "turns")
    assert turns == pytest.approx(run.arms["turns"].item())
