"""A study's limits on advice, and the findings that it sets aside, stay with its runs."""

import json
import shlex

import pytest

import assay
from assay.design.plans import plan_study
from assay.design.studies import open_study
from tests.helpers.reports import fair_casino

STUDY = """game = "casino"
players = "greedy"
games = 300
ignore = ["seat_bias"]
[change]
hand_size = "4:6"
count = "1:80"
[keep]
abundance_order = false
"""


def subjects(results):
    return {each["id"]: each["subjects"] for each in results.to_dict()["findings"]}


def test_a_finding_or_one_of_its_cards_can_be_set_aside(cli):
    settings = fair_casino("Ne", "Ar", head_start=[0, 60])
    found = subjects(assay.run("casino", set=settings, players="greedy", games=1000, log_moves=0))
    assert (sorted(found["dead_cards"]), "seat_bias" in found) == (["Ar", "Ne"], True)

    aside = assay.load(ignore=["seat_bias", "dead_cards:Ne"])
    assert (subjects(aside)["dead_cards"], "seat_bias" in subjects(aside)) == (["Ar"], False)
    assert "no substance can be made with Ar." in aside.verdict
    assert "Set aside as intended: “seat bias” and “dead cards” for Ne." in aside.verdict
    told = json.loads(cli("report", "--json", "--ignore", "seat_bias").stdout)
    assert (told["ignored"], "seat_bias" in told["not_measured"]) == (["seat_bias"], False)
    assert subjects(assay.load()) == found


def test_the_limits_are_carried_by_from_and_restored(cli, folder):
    (folder / "study.toml").write_text(STUDY)
    assay.run("study.toml", log_moves=0)
    cli("run", "--from", 1, "--ignore", "dead_cards", "--no-report")
    plan = assay.load()._stored.plan
    assert "--ignore dead_cards" in shlex.join(shlex.split(plan.command))
    restored = plan_study(open_study(assay.restore(2, "old")[0]))
    for settings in (plan.settings, restored.settings):
        assert list(settings.ignore) == ["seat_bias", "dead_cards"]
        assert settings.change == {"hand_size": [4, 5, 6], "count": list(range(1, 81))}
        assert settings.keep == {"abundance_order": False}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('ignore = ["seat_bais"]', "Unknown finding 'seat_bais'. Did you mean 'seat_bias'?"),
        ('ignore = ["many_draws:O"]', "To set it all aside, write many_draws."),
        ("ignore = 3", "ignore cannot be '3'"),
        ("[keep]\ndeck_size = 'big'", "deck_size cannot be 'big'"),
        ("[keep]\ndeck_sise = true", "Did you mean 'deck_size'?"),
        ("[change]\nhand = '4:6'", "Did you mean 'hand_size'?"),
        ("[change]\nvalue.Xe = '4:6'", "Unknown card 'value.Xe'"),
        ("[change]\ncount = '1:3'", "cannot add up to 256 cards"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_played(folder, lines, message):
    (folder / "study.toml").write_text(f'game = "casino"\n{lines}\n')
    with pytest.raises(assay.InputError) as refusal:
        plan_study(open_study("study.toml"))
    assert message in str(refusal.value)
