"""What a game gets from its folder in analysis/games, and what it gets without one."""

import re
from dataclasses import replace

import pytest

import assay
from analysis.games import analysis_of
from analysis.report.page import render_page
from analysis.report.replays import ReplaySet
from analysis.report.review import review_run
from analysis.report.summary import in_full
from sim.model.totals import Count

COMMON_SECTIONS = [
    "pace",
    "swing",
    "suspense",
    "choice",
    "skill",
    "holds",
    "fairness",
    "lengths",
    "gap",
]


def as_another_game(figures, game):
    """Casino's totals, as if no game had a half-way point and winners ended behind."""

    def times(counter, factor):
        return Count(figures.totals[counter].keys, factor * figures.totals[counter].values)

    factors = {"comebacks": 0, "comeback_games": 0, "margin": -1}
    totals = figures.totals | {name: times(name, factor) for name, factor in factors.items()}
    arm = replace(figures.arm, variant=replace(figures.arm.variant, game=game))
    return replace(figures, arm=arm, totals=totals)


@pytest.mark.parametrize("targets", [[100], [100, 100], [100, 101, 300]])
def test_a_game_with_no_folder_or_finish_line_gets_the_common_report(folder, targets):
    results = assay.run(
        "casino",
        vary={"target": targets},
        set={"head_start": [50, 0]},
        players="greedy",
        games=3000,
        log_moves=0,
    )
    game = replace(results._figures.game, name="other", components={}, metrics=())
    arms = [as_another_game(figures, game) for figures in results._figures.arms]
    review = review_run(replace(results._figures, all_arms=arms), results._stored, analysis_of)
    page = render_page(review, results._stored, ReplaySet([], "")).partition("<script")[0]

    assert [section.id for section in review.sections] == COMMON_SECTIONS
    assert not re.search("–|too few games", in_full(review))
    assert "Seat bias" in page
    assert not re.search("Comebacks|Change:|The components are", page)
    assert review.figures.focus[-1] is arms[-1]
    margins = review.charts(for_notebook=True)["margin"]
    assert margins["layout"]["xaxis"]["range"][0] < min(margins["data"][0]["x"]) < 0


@pytest.mark.parametrize(
    ("game", "rules", "fault"),
    [
        ("casino", {"head_start": [50, 0]}, "seat_bias"),
        ("uranium", {"finish_round": True}, "many_draws"),
    ],
)
def test_every_game_has_the_common_faults(folder, game, rules, fault):
    findings = assay.run(game, set=rules, players="greedy", games=500, log_moves=0).to_dict()[
        "findings"
    ]
    assert fault in [finding["id"] for finding in findings]


def test_any_games_threshold_is_accepted_and_listed(folder):
    results = assay.run(
        "casino", players="greedy", games=5, log_moves=0, thresholds={"short_race": 7.25}
    )
    assert re.search(r"short_race</td><td>7\.25<", results.report().read_text(encoding="utf-8"))
    with pytest.raises(assay.InputError, match="Did you mean 'short_race'"):
        assay.load(thresholds={"short_rase": 7})
