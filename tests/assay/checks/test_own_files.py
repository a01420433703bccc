"""`assay init`, `assay check`, and runs on a designer's own files."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from assay.checks import check
from sim.games import game_names
from sim.games.casino.formulas import with_subscripts
from tests.helpers.processes import query, results_of

DECK = "element,count,value\nO,30,1\nH,20,2\nSi,10,3\nC,10,3\nCl,10,4\n"
SUBSTANCES = "formula\nH2O\nH2O2\nSiO2\nHCl\nCO2\n"
QUICK = ("--games", 20, "--no-report")
GREEDY = ("--players", "greedy", *QUICK)


def write(**files):
    """Keywords such as deck_csv name the files."""
    for name, text in files.items():
        Path(".".join(name.rsplit("_", 1))).write_text(text, encoding="utf-8")


def doubts(*paths, **settings):
    findings = check(*paths, set=settings)
    assert [fault for finding in findings for fault in finding.faults] == []
    return [doubt for finding in findings for doubt in finding.doubts]


def rows_of(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("game", game_names())
def test_a_new_folder_plays_the_bundled_components_from_its_own_files(cli, game):
    cli("init", "my game")
    cli("run", f"my game/{game}/study.toml", *GREEDY)
    ((rules, varied),) = query("SELECT rules, varied FROM arms WHERE arm = 0")
    assert Path(json.loads(rules)["deck"]) == Path("my game", game, "deck.csv")
    ((option, value),) = json.loads(varied).items()
    cli("run", game, "--set", f"{option}={value}", *GREEDY)
    assert results_of(1)["games"][:20] == results_of(2)["games"]


@pytest.mark.slow
def test_a_new_folder_has_no_faults_even_with_its_suggestions_switched_on(cli):
    cli("init", ".")
    for study in Path().glob("*/study.toml"):
        lines = [line for line in study.read_text().splitlines() if not line.startswith("players")]
        settings = [
            line[2:] if line[:2] == "# " and ("=" in line or "[[" in line) else line
            for line in lines
        ]
        study.write_text("\n".join(settings))
    shutil.rmtree("games")  # which have slow tests of their own
    findings = check(".")
    assert len(findings) == len(list(Path().glob("*/*.*")))
    assert all(finding.kind and not finding.faults for finding in findings)


def test_init_never_overwrites(cli):
    cli("init", ".")
    Path("casino/deck.csv").write_text("mine")
    Path("uranium/board.csv").unlink()
    lines = cli("init", ".").stdout.splitlines()
    assert Path("casino/deck.csv").read_text() == "mine"
    assert [line for line in lines if "Wrote" in line] == [f"Wrote {Path('uranium/board.csv')}"]
    assert "Cannot write" in cli("init", "casino/deck.csv", status=2).stderr


def test_messy_files_play_the_games_of_clean_ones(cli):
    cli("init", ".")
    _, *cards = rows_of("casino/deck.csv")
    lines = [f"{v};;{e.lower().replace('o', 'о')} ;{n},0" for e, n, v in reversed(cards)]
    deck = ["Колода;;;", "", "Очки;Заметки;Элемент;Кол-во", *lines, ";;Итого;240"]
    Path("колода.csv").write_bytes("\r\n".join(deck).encode("cp1251"))
    book = openpyxl.Workbook()
    for row in [["My list"], [], ["Nom", " FORMULE "]]:
        book.active.append(row)
    for formula, name, *_ in reversed(rows_of("casino/substances.csv")[1:]):
        book.active.append([name, with_subscripts(formula).replace("O", "О")])
    book.save("list.xlsx")
    for name in ("deck", "board"):
        header, *rows = rows_of(f"uranium/{name}.csv")
        table = [[cell.upper() for cell in header], *reversed(rows)]
        Path(f"{name}.tsv").write_text("\r".join("\t".join(r[::-1]) for r in table), "utf-16")

    cli("run", "casino", *GREEDY)
    cli("run", "casino", "--set", "deck=колода.csv", "--set", "substances=list.xlsx", *GREEDY)
    cli("run", "uranium", *GREEDY)
    cli("run", "uranium", "--set", "deck=deck.tsv", "--set", "board=board.tsv", *GREEDY)
    assert results_of(1) == results_of(2)
    assert results_of(3) == results_of(4)


def test_a_studys_paths_start_from_the_study_and_a_flags_from_here(cli):
    cli("init", "far")
    write(deck_csv=DECK)
    Path("far/casino/study.toml").write_text(
        'game = "casino"\nplayers = "weights.toml"\nset.deck = "deck.csv"'
    )
    cli("run", "far/casino/study.toml", *QUICK)
    cli("run", "far/casino/study.toml", "--set", "deck=deck.csv", *QUICK)
    assert query("SELECT count(*) FROM elements GROUP BY run ORDER BY run")[1] == (5,)
    assert query("SELECT count(*) > 20 FROM elements WHERE run = 1") == [(True,)]


def test_reports_the_faults_of_every_file_at_once(cli):
    write(
        deck_csv=DECK + "O,1,1\nNa,2.5,1\n",
        list_csv=SUBSTANCES + "H20\nco\n",
        board_csv="element,period,protons,mass\nH,1,1,0\n",
        keys_toml='game = "casino"\ntitel = ""\ntarget = 5\n[[variants]]\nplayer = "greedy"',
        values_toml='game = "casino"\nplayers = "gready,gone.py"\n'
        '[set]\ntaget = 5\nseats = 9\ndeck = "none.csv"',
        weights_toml='points = "many"\noxigen = 1',
        broken_toml="game = casino",
        bot_py="def choose(view, moves):\n    return 0\n",
        typo_py="def choose(view, moves, params, rng)\n",
    )
    faults = cli("check", ".", "absent.csv", status=2).stderr.splitlines()[1:]
    expected = [
        ("absent.csv", "no file"),
        ("board.csv", "lacks 'neutrons'"),
        ("bot.py", "four arguments"),
        ("broken.toml", "not valid TOML"),
        ("deck.csv, row 7", "listed twice"),
        ("deck.csv, row 8", "whole number"),
        ("keys.toml", "Did you mean 'title'?"),
        ("keys.toml", "belongs under [set]"),
        ("keys.toml", "Did you mean 'players'?"),
        ("list.csv, row 7", "did you mean H2O?"),
        ("list.csv, row 8", "capital letters"),
        ("typo.py", "SyntaxError"),
        ("values.toml", "Did you mean 'target'?"),
        ("values.toml", "seats cannot be '9'"),
        ("values.toml", "none.csv"),
        ("values.toml", "Did you mean 'greedy'?"),
        ("values.toml", "gone.py"),
        ("weights.toml", "cannot be 'many'"),
        ("weights.toml", "Did you mean 'oxygen'?"),
    ]
    for fault, (place, cause) in zip(faults, expected, strict=True):
        assert place in fault
        assert cause in fault
    assert "Did you mean 'title'?" in cli("run", "keys.toml", status=2).stderr


def test_sound_files_raise_no_doubt(folder):
    write(deck_csv=DECK, list_csv=SUBSTANCES)
    assert doubts(".") == []


@pytest.mark.parametrize(
    ("cards", "formulas", "settings", "doubt"),
    [
        ("", "SIO2", {}, "Did you mean SiO2?"),
        ("", "HCI", {}, "Did you mean HCl?"),
        ("", "Co2", {}, "Did you mean CO2?"),
        ("", "AuCl3", {}, "an element that the deck lacks: AuCl3 (Au)"),
        ("", "Si11", {}, "too few cards for these substances: Si11"),
        ("", "OH2", {}, "repeats row 2"),
        ("He,3,1", "", {}, "in no substance that the deck can make: He"),
        ("", "", {"target": 900}, "target of 900 is out of reach"),
        ("", "", {"target": 200}, "will seldom be reached"),
        ("", "", {"min_atoms": 5}, "no substance of 5 atoms or more"),
        ("", "", {"oxidisers": ["F"]}, "no substance can be upgraded"),
    ],
)
def test_casinos_doubts(folder, cards, formulas, settings, doubt):
    write(deck_csv=DECK + cards, list_csv=SUBSTANCES + formulas)
    (found,) = doubts("deck.csv", "list.csv", **settings)
    assert doubt in found


@pytest.mark.parametrize(
    ("atoms", "settings", "doubt"),
    [
        ("", {"goal": "Mg", "hand_size": 1}, "The goal Mg is out of reach"),
        ("U,7,92,146", {"goal": "Mg", "hand_size": 2}, "can never be built: U"),
        ("Li,2,4,4", {"goal": "Mg"}, "Li (4, not 3)"),
        ("Li,2,3,7", {"goal": "Mg"}, "mass numbers: Li"),
    ],
)
def test_uraniums_doubts(folder, atoms, settings, doubt):
    write(board_csv=f"element,period,protons,neutrons\nH,1,1,0\nMg,3,12,12\n{atoms}")
    (found,) = doubts("board.csv", **settings)
    assert doubt in found


def test_a_doubt_names_the_variants_that_it_concerns_and_exits_0(cli):
    write(study_toml='game = "uranium"\nvary.hand_size = [1, 4]')
    assert "can be won. (hand_size=1)" in cli("check", "study.toml").stdout
    assert "Did you mean 'goal'?" in cli("check", ".", "--set", "gaol=U", status=2).stderr


def test_no_move_is_asked_for_and_no_other_script_is_run(cli):
    write(
        bot_py="import random\ndef choose(view, moves, params, rng):\n"
        "    open('moved', 'w')\n    return moves.point\n",
        script_py="open('ran', 'w')",
        notes_csv="day,weather\n1,rain\n",
        pyproject_toml="[project]\nname = 'x'",
    )
    said = cli("check", ".").stdout
    assert said.count("skipped") == 3
    assert "random numbers of its own" in said
    assert "Line 4: moves has no field point. The nearest is points." in said
    assert "Found 2 faults" in cli("check", "script.py", "notes.csv", status=2).stderr
    assert not Path("moved").exists()
    assert not Path("ran").exists()
