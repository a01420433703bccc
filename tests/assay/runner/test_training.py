"""Which trainings a run's players get, and how they are done. A stand-in does the learning."""

import logging
import os
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import assay
from assay.design.plans import plan_study
from assay.design.studies import open_study
from assay.laboratory.stand_ins import BRIEF_EFFORT, with_stand_ins
from assay.runner import learning, player_cache, starts, training_progress, training_queue
from assay.runner.training import PLAYERS, TrainingPlan, one_player, with_one_player
from assay.runner.training_queue import training_threads
from assay.runner.training_task import TrainingTask
from assay.search.advice.players import taught_for_proof
from sim.games import find_game
from sim.model.knowledge import knowledge_of, players_in, read_knowledge, rules_digest
from sim.model.totals import BUCKETS
from tests.helpers.own_games import CARDS, toy

CASINO = find_game("casino").variant({})
BOT = "def choose(view, moves, params, rng):\n    return {}\n"


@pytest.fixture
def done(folder, monkeypatch):
    """The trainings that are done. Each gives a checkpoint whose `games` is its place here."""
    trainings, lock = [], threading.Lock()

    def train(training, threads, progress):
        with lock:
            trainings.append(training)
            digest = rules_digest(training.variant, training.restrictions)
            update = {"games": len(trainings) - 1, "rules_digest": digest}
        return read_knowledge(starts.shipped_player(CASINO, 0)).model_copy(update=update)

    monkeypatch.setattr(learning, "train", train)
    monkeypatch.setattr(training_queue, "_compile", lambda *_: None)
    monkeypatch.setattr(player_cache, "cache_folder", lambda _: folder)
    monkeypatch.setattr(player_cache, "_remembered", {})
    return trainings


@pytest.fixture
def said(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("assay"), "propagate", True)
    return caplog


def plan_of(game, **flags):
    plan = plan_study(open_study(game, {"players": "trained", **flags}))
    return TrainingPlan.of(plan.arms, plan.seed)


def trainings_of(arm, done):
    knowledge = arm.strategies[0].knowledge
    return [done[read_knowledge(player).games] for player in players_in(knowledge)]


def started_from(training, done):
    return done[read_knowledge(training.start).games]


def test_each_bucket_belongs_to_one_player():
    assert BUCKETS % PLAYERS == 0


def test_seeds_follow_from_the_runs_seed_and_not_from_the_rules(done):
    def seeds(seed):
        arms = plan_of("casino", vary={"target": [80, 90]}, seed=seed).trained_arms()
        first, second = ([each.seed for each in trainings_of(arm, done)] for arm in arms)
        assert first == second
        return first

    assert len({*seeds(0), *seeds(1), *seeds(2**63 - 1)}) == 3 * PLAYERS


def test_default_rules_go_on_from_the_shipped_players_as_a_variant_does(done, folder, monkeypatch):
    usual = read_knowledge(starts.shipped_player(CASINO, 0))
    shipped = [usual.model_copy(update={"games": k}).as_text() for k in range(PLAYERS)]
    (folder / "casino").mkdir()
    (folder / "casino/trained.json").write_text(knowledge_of(shipped))
    monkeypatch.setattr(starts, "data_folder", lambda: folder)
    for arm in plan_of("casino", vary={"target": [CASINO.rules["target"], 80]}).trained_arms():
        trainings = trainings_of(arm, done)
        assert [read_knowledge(each.start).games for each in trainings] == [*range(PLAYERS)]
    assert len(done) == 2 * PLAYERS


def test_two_variants_of_a_designers_game_start_from_nothing(done):
    plan_of(
        toy(), vary={"size": [2, 3]}, players=["trained,random", "trained,greedy"]
    ).trained_arms()
    assert [each.start for each in done] == [""] * 2 * PLAYERS


def test_a_sweep_and_its_baseline_go_on_from_independent_common_players(done):
    arms = plan_of(toy(), vary={"size": [2, 3, 4]}).trained_arms()
    for alike in zip(*(trainings_of(arm, done) for arm in arms), strict=True):
        assert len({(each.start, each.seed) for each in alike}) == 1
    common = [started_from(each, done) for each in trainings_of(arms[0], done)]
    assert [(each.start, each.variant.rules["size"]) for each in common] == [("", 2)] * PLAYERS
    assert len({each.seed for each in done}) == 2 * PLAYERS
    assert len(done) == 4 * PLAYERS


def test_common_players_have_the_same_seats(done):
    for arm in plan_of(toy(), vary={"size": [2, 3], "seats": [2, 3]}).trained_arms():
        for training in trainings_of(arm, done):
            assert started_from(training, done).variant.seats == arm.variant.seats
    assert len(done) == 6 * PLAYERS


def test_common_players_have_met_all_of_a_variants_cards(done):
    sheets = {"toy.csv": CARDS, "more.csv": CARDS + "Top,4,3,red,2\n"}
    sheets["other.csv"] = CARDS.replace("Mid", "New")
    for name, text in sheets.items():
        Path(name).write_text(text)
    arms = plan_of(toy(), vary={"cards": list(sheets)}).trained_arms()
    common = [started_from(trainings_of(arm, done)[0], done).variant for arm in arms]
    assert [Path(each.rules["cards"]).stem for each in common] == ["more", "more", "other"]


def test_common_players_have_learned_the_same_game_file(done):
    one = find_game(toy()).variant({})
    other = find_game(toy("lows = counter('Low cards.')")).variant({})
    assert starts.common_variant(other, [one]) is other


def test_a_change_and_the_unchanged_design_are_trained_alike(done):
    plan = plan_of(toy())
    (arm,) = plan.trained_arms()
    changed = replace(arm, variant=arm.variant.with_option("size", 4))
    both = [taught_for_proof(plan, arm, each, lambda *_: None) for each in (arm, changed)]
    before, after = ([(t.start, t.seed) for t in trainings_of(each, done)] for each in both)
    assert before == after
    run_s_own = list(map(read_knowledge, players_in(arm.strategies[0].knowledge)))
    assert [read_knowledge(start) for start, _ in before] == run_s_own


def test_the_designers_bots_of_a_variant_challenge_it_and_an_edit_trains_anew(done):
    Path("study.toml").write_text(
        """game = "casino"
        [[variants]]
        name = "with"
        players = [["trained"], ["bot.py", "greedy"], ["bot.py[upgrades=false]"]]
        [[variants]]
        name = "without"
        set.target = 80
        players = "trained"
        """
    )
    for move, trained in [(0, 2), (0, 2), ("len(moves.points) - 1", 3)]:
        Path("bot.py").write_text(BOT.format(move))
        arms = plan_of("study.toml", players=None).trained_arms()
        assert len(done) == trained * PLAYERS
    for arm, bots in [(arms[0], ["bot.py"]), (arms[-1], [])]:
        assert [[b.name for b in t.bots] for t in trainings_of(arm, done)] == [bots] * PLAYERS


@pytest.mark.parametrize(
    ("game", "rules"), [("casino", {}), ("casino", {"cards_per_turn": "any"}), ("uranium", {})]
)
def test_an_opponent_for_shipped_rules_needs_no_training(done, game, rules):
    variant = find_game(game).variant(rules)
    assert read_knowledge(one_player(variant)).rules_digest == rules_digest(variant, {})
    assert not done


def test_an_opponent_for_other_rules_is_one_player_which_a_run_uses_again(done):
    plan = plan_of("casino", set={"target": 80})
    assert with_one_player(plan.arms[0]).trainings == len(done) == 1
    assert plan.trained_arms()[0].trainings == len(done) == PLAYERS


def test_the_labs_stand_ins_are_shipped_or_similar_or_briefly_trained(done):
    def knowledge(plan, trained=()):
        return with_stand_ins(plan.arms[0], trained, lambda *_: None).strategies[0].knowledge

    shipped = knowledge_of(starts.shipped_players(CASINO))
    assert knowledge(plan_of("casino", set={"target": 80})) == shipped
    trained = plan_of(toy()).trained_arms()
    assert (
        knowledge(plan_of("toy.py", set={"size": 4}), trained) == trained[0].strategies[0].knowledge
    )
    assert len(done) == PLAYERS
    knowledge(plan_of("toy.py", set={"seats": 3}), trained)
    assert [each.effort for each in done[PLAYERS:]] == [BRIEF_EFFORT]


def test_the_cache_keeps_only_the_players_used_last(done, folder, monkeypatch):
    monkeypatch.setattr(player_cache, "MOST_CACHED", 2)
    (folder / "machine code").touch()
    for target in (50, 60, 50, 70, 50, 60):
        player_cache._remembered.clear()
        one_player(CASINO.with_option("target", target))
        for file in folder.rglob("*.json"):
            os.utime(file, (file.stat().st_mtime - 60,) * 2)
    assert [each.variant.rules["target"] for each in done] == [50, 60, 70, 60]
    assert len(list(folder.rglob("*.json"))) == 2
    assert (folder / "machine code").exists()


@pytest.mark.parametrize(("threads", "at_once", "each"), [(1, 1, 1), (2, 2, 1), (9, PLAYERS, 2)])
def test_trainings_share_the_threads(done, monkeypatch, threads, at_once, each):
    train, together, in_use, most = learning.train, threading.Barrier(at_once), [], []

    def train_together(training, threads, progress):
        in_use.append(threads)
        together.wait(60)
        most.append(list(in_use))
        together.wait(60)
        in_use.pop()
        return train(training, threads, progress)

    monkeypatch.setattr(learning, "train", train_together)
    with training_threads(threads):
        plan_of("casino").trained_arms()
    assert most[0] == [each] * at_once
    assert max(map(sum, most)) <= threads


def test_an_interruption_stops_every_training_and_keeps_the_finished(done, monkeypatch):
    train, endless = learning.train, []

    def train_once(training, threads, progress):
        if not done:
            return train(training, threads, progress)
        endless.append(threading.current_thread())
        while True:
            progress(0, 1)

    def interrupt(*_):
        if endless:
            raise KeyboardInterrupt

    monkeypatch.setattr(learning, "train", train_once)
    with training_threads(1), pytest.raises(KeyboardInterrupt):
        plan_of("casino").trained_arms(watch=interrupt)
    endless[0].join(60)
    assert not endless[0].is_alive()
    monkeypatch.setattr(learning, "train", train)
    plan_of("casino").trained_arms()
    assert len(done) == PLAYERS


def test_each_variant_gets_one_line_and_a_cached_one_none(done, said):
    for _ in range(2):
        plan_of(toy(), vary={"size": [2, 3, 4]}).trained_arms()
    assert [line.startswith(f"Trained {PLAYERS} players") for line in said.messages] == [True] * 3


def test_the_time_left_is_a_limit_at_first_and_then_an_estimate(said, monkeypatch):
    clock = [0]
    monkeypatch.setattr(training_progress, "monotonic", lambda: clock[0])
    first = TrainingTask(learning.Training(CASINO, {}))
    rest = [TrainingTask(learning.Training(CASINO, {}, seed=n), first) for n in range(21)]
    progress = training_progress.TrainingProgress([], [first, *rest], {}, lambda *_: None)

    def at(seconds):
        clock[0] = seconds
        progress.show(workers=2)
        return said.messages

    progress.begin(first)(1, 8)
    assert at(1) == []
    assert "22 players will take up to 7 minutes" in at(5)[0]  # (35 + 21 × 40) / 2 seconds
    assert len(at(30)) == 1
    progress.finish(first)
    progress.begin(rest[0])
    assert len(at(34)) == 1
    progress.finish(rest[0])
    assert at(34)[1:] == at(50)[1:] == ["Training 22 players will take about 40 seconds more."]


def test_train_writes_one_player_of_its_seed(done, cli):
    for seed in (0, 7):
        cli("train", "casino", "--seed", seed, "--output", f"{seed}.json")
        assert done[read_knowledge(Path(f"{seed}.json").read_text()).games].seed == seed


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "lucky", True])
def test_a_bad_seed_is_named(done, seed):
    with pytest.raises(assay.InputError, match="seed"):
        assay.train("casino", seed=seed)
    assert not done
