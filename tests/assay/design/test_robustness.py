"""Which arms `robustness` makes of a study."""

from pathlib import Path

import pytest

from assay.design.plans import plan_study
from assay.design.studies import open_study
from sim.errors import InputError

HEADING = 'game = "casino"\nrobustness = true\n'
VARY = 'vary.cards_per_turn = [1, "any"]\n'
SMALL = '[[variants]]\nname = "small hands"\nset.hand_size = 3\n'
BIG = '[[variants]]\nname = "big hands"\nset.hand_size = 9\n'


def study(*parts):
    Path("study.toml").write_text("".join([HEADING, *parts]), encoding="utf-8")
    return open_study("study.toml")


def test_every_variant_is_played_under_its_own_name_with_every_change(folder):
    changes = [grid.name for grid in study(VARY).grids[1:]]
    assert {"3 players", "equally long games"} < set(changes)
    arms = plan_study(study(VARY, SMALL, BIG)).arms
    assert {(arm.variant_name, arm.variant.rules["hand_size"]) for arm in arms} == {
        (name, size)
        for variant, size in [("small hands", 3), ("big hands", 9)]
        for name in [variant, *(f"{variant}, {change}" for change in changes)]
    }


@pytest.mark.parametrize(
    ("text", "name"),
    [("", "the default rules"), ("set.hand_size = 3", "the rules as set"), (SMALL, "small hands")],
)
def test_only_the_default_rules_are_called_so(folder, text, name):
    assert [grid.name for grid in study(VARY, text).grids[:2]] == [name, "3 players"]


def test_a_variant_that_compares_nothing_is_refused_by_name(folder):
    with pytest.raises(InputError, match="vary an option in 'big hands'"):
        study(SMALL, VARY, BIG)
