"""Designs are equal when their content is, and every difference between two has a name."""

from dataclasses import replace
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from analysis.report.changes import changes_between
from assay.design.designs import Design
from assay.design.plans import plan_study
from assay.design.studies import open_study
from tests.helpers.own_games import CARDS, EXAMPLES, toy

DECK = "element,count,value\nO,60,1\nH,24,2\nNa,12,5\nCl,12,6\n"
RULE = 'PARAMS = {"times": 2}\ndef points(view, move, params):\n    return move.points\n'
PLAYER = "def choose(view, moves, params, rng):\n    return 0\n"


def design(game="casino", files=None, **flags):
    for name, text in (files or {}).items():
        Path(name).write_text(text)
    plan = plan_study(open_study(game, flags))
    return Design.of(plan.arms[0], plan.seed)


def with_deck(text, name="deck.csv", **settings):
    return design(files={name: text}, set={"deck": name, **settings})


def test_it_does_not_matter_where_a_file_lies_or_a_number_is_written(folder):
    first = with_deck(DECK)
    for same in (
        with_deck(DECK, "copy.csv"),
        with_deck(DECK.replace("60", "50"), **{"count.O": 60}),
        with_deck(DECK, hand_size=6),
    ):
        assert same == first
        assert hash(same) == hash(first)
        assert changes_between(first.arm, same.arm) == []


@pytest.mark.parametrize(
    ("deck", "settings", "change"),
    [
        (DECK.replace("60", "50"), {}, "O: count 60 → 50"),
        (DECK, {"price.H2O": 9}, "price.H2O: usual → 9"),
    ],
)
def test_other_content_is_another_design_and_the_change_is_named(folder, deck, settings, change):
    first, other = with_deck(DECK), with_deck(deck, **settings)
    assert other != first
    (line,) = changes_between(first.arm, other.arm)
    assert change in line


def test_another_order_of_rows_is_another_design_since_it_deals_other_cards(folder):
    first = design(toy())
    heading, *rows = CARDS.splitlines()
    other = design(toy(), files={"toy.csv": "\n".join([heading, *reversed(rows)])})
    assert other != first
    assert changes_between(first.arm, other.arm) == ["the rows of the cards are in another order"]


def test_a_count_that_the_sheet_lacks_is_one(folder):
    scopa = design(EXAMPLES["scopa"])
    assert design(EXAMPLES["scopa"], set={"cell.1-coins.count": 1}) == scopa
    seven = design(EXAMPLES["scopa"], set={"cell.1-coins.count": 7})
    assert seven != scopa
    assert changes_between(scopa.arm, seven.arm) == ["1-coins: count 1 → 7"]
    assert changes_between(seven.arm, scopa.arm) == ["1-coins: count 7 → 1"]


def test_the_players_and_the_seed_are_part_of_it(folder):
    mine = design(files={"a.py": PLAYER}, players="a.py")
    assert design(files={"b.py": PLAYER}, players="b.py") == mine
    assert design(files={"a.py": PLAYER + "# edited\n"}, players="a.py") != mine
    assert design() not in (design(players="random"), design(seed=1))


def test_its_json_is_played_with_no_file(folder):
    files = {"deck.csv": DECK, "more.py": RULE, "mine.py": PLAYER}
    settings = {"deck": "deck.csv", "count.O": 9, "house_rules": "more.py", "more.times": 3}
    first = design(files=files, set=settings, players="mine.py,greedy", seed=4)
    first = replace(first, sheets={"deck": DECK.encode("utf-16")})  # a file need not be UTF-8
    variant, adapter = first.variant, TypeAdapter(Design)
    text = adapter.dump_json(first)
    for name in files:
        Path(name).unlink()
    again = adapter.validate_json(text)
    assert again == first == Design.of(again.arm, 4)
    assert (again.variant.rules, again.variant.originals) == (variant.rules, variant.originals)
    changed = again.arm_with({"house_rules": "none", "seats": 3})
    assert (changed.strategy_names[2], changed.variant.house_rules) == ("mine.py", ())
