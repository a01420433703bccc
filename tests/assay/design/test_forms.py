"""What a designer is told about a wrong key or value, and what a notebook may pass."""

import numpy as np
import pytest

from assay.checks import check
from assay.design.studies import open_study
from sim.errors import InputError


def written(folder, text):
    (folder / "study.toml").write_text(f'game = "casino"\n{text}')
    return "study.toml"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = 5", "title cannot be '5'. It takes text in quotes."),
        ("totals_only = 1", "totals_only cannot be '1'. It takes true or false."),
        ("set = [1]", "set cannot be '[1]'. It takes a table."),
        ("precision.wins = '0%'", "precision cannot be '0%'. It takes a number above 0."),
        ("seconds = nan", "seconds cannot be 'nan'. It takes a number above 0."),
        ("games = true", "games cannot be 'True'. It takes a whole number from 1 to"),
        ("games = '9'", "1,000,000,000,000, without quotes."),
        ("log_moves = 'some'", "log_moves, unless 'all', cannot be 'some'."),
        ("variants = 5", "variants cannot be '5'. It takes a list."),
        ("variants = [5]", "Each variant is a table that begins with [[variants]]."),
        ("[[variants]]\nname = 5", "name cannot be '5'. It takes text in quotes."),
        ("[[variants]]\nseed = 5", "Unknown key 'seed'. Choose from: name, game, set, vary,"),
        ("[[variants]]\ngame = 'uranium'\nprotons = 5", "so it belongs under [set]."),
    ],
)
def test_a_wrong_study_is_refused_in_one_line(folder, text, message):
    with pytest.raises(InputError, match=r"^study\.toml: .*\Z") as refusal:
        open_study(written(folder, text))
    assert message in str(refusal.value)


def test_check_lists_unknown_keys_and_then_every_wrong_value(folder):
    (inspection,) = check(written(folder, "games = 0\ntitel = ''\n[[variants]]\nfield = 1"))
    assert [fault.split(". ")[0] for fault in inspection.faults] == [
        "study.toml: Unknown key 'titel'",
        "study.toml: games cannot be '0'",
        "study.toml: field cannot be '1'",
    ]


def test_flags_take_a_notebooks_values_and_leave_the_other_keys_alone(folder):
    path = written(folder, "seed = 3\nlog_moves = 7\nseconds = 5")
    flags = {"games": np.float64(1e3), "totals_only": np.True_, "precision": "2%", "seed": None}
    study = open_study(path, flags)
    assert (study.grids[0].games, study.totals_only) == (1000, True)
    assert (study.precision, study.seconds) == ({"all": 0.02}, None)
    assert (study.seed, study.logged_games) == (3, 7)
