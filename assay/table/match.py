"""A sitting from its first deal to its last word: one game after another, or a match."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.store.database import Database
from assay.runner.jobs import job_maker
from assay.runner.training import with_training
from assay.shell import command_line
from assay.study.grids import variant_for
from assay.study.studies import LARGEST_SEED
from assay.study.values import read_settings, split_list, whole
from assay.table.keyboard import QuitError, ask, say
from assay.table.live import Finished, LiveTable
from assay.table.people import USUAL_OPPONENT, seat_players
from assay.table.recorder import Recorder, as_chunk
from assay.terminal import print_table
from assay.watch.narration import say_house_rules, say_rules
from sim.errors import InputError
from sim.model.plan import Arm, game_number, is_person
from sim.model.totals import Chunk, Totals, add_totals
from sim.play.dealer import Dealer
from sim.words import counted
from strategies.specs import read_strategy

FRESH_SEEDS = 10**9
LONGEST_MATCH = 1000
FEW_GAMES = 30
# People's games are set beside so many with a strategy in each person's place.
GAMES = 4000
SECONDS = 3.0  # after which a slow strategy's games so far must do
METRICS = ("turns", "scoring_rate", "lead_changes", "margin")


def sit_down(
    game: str,
    settings: Sequence[str],
    players: str,
    seed: int | None,
    match: int | None,
    db: Path | None,
) -> None:
    """Play at the keyboard, with the flags of `assay play` as they were typed."""
    line_up = split_list(players)
    if not all(line_up):
        raise InputError(f"players cannot be '{players}'. A line-up is like me,greedy.")
    arm = seat_players(line_up, variant_for(game, len(line_up), read_settings("--set", settings)))
    arm = with_training(arm)
    seed = secrets.randbelow(FRESH_SEEDS) if seed is None else whole("seed", seed, 0, LARGEST_SEED)
    command = ["assay", "play", game, *(w for each in settings for w in ("--set", each))]
    command += ["--players", players, "--seed", str(seed)]
    if match is not None:
        command += ["--match", str(whole("match", match, 1, LONGEST_MATCH))]
    recorder = None if db is None else Recorder(Database(db), arm, seed, command_line(command))
    Match(LiveTable(arm, seed), match, recorder).play()


class Match:
    def __init__(
        self, table: LiveTable, wins_needed: int | None, recorder: Recorder | None
    ) -> None:
        self._table, self._wins_needed, self._recorder = table, wins_needed, recorder
        self._wins, self._points = [0] * len(table.names), [0] * len(table.names)  # by place
        self._finished: list[Finished] = []
        self._totals: Totals = {}

    def play(self) -> None:
        self._welcome()
        try:
            while True:
                self._finished.append(self._table.play(len(self._finished)))
                self._note(self._finished[-1])
                if not self._goes_on():
                    break
        except QuitError:
            pass
        except KeyboardInterrupt:
            print()
            if self._recorder and self._recorder.games < len(self._finished):
                # It came between a game's end and its storing. A second one gives that game up.
                self._recorder.store(self._chunk(self._finished[-1]))
            raise KeyboardInterrupt(f"Interrupted. {self._what_is_kept()}") from None
        say("", self._what_is_kept())
        if self._finished:
            self._compare()

    def _welcome(self) -> None:
        table, variant = self._table, self._table.arm.variant
        say(f"{variant.game.title}, with {say_rules(variant)}. The seed is {table.seed}.")
        if self._wins_needed:
            say(f"The match goes to the first with {counted(self._wins_needed, 'win')}.")
        say(table.host.aim, *say_house_rules(variant), "Type a move, or hint, help or quit.")

    def _note(self, game: Finished) -> None:
        table, chunk = self._table, self._chunk(game)
        if self._recorder:
            self._recorder.store(chunk)
        self._totals = add_totals(self._totals, chunk.totals)
        for seat, place in enumerate(game.places):
            self._points[place] += game.outcome["scores"][seat]
            self._wins[place] += seat == game.outcome["winner"]
        if self._recorder:
            say(f"To watch it: {self._recorder.replay_command(game_number(table.arm, game.deal))}")
        if self._wins_needed or game.deal:
            say(f"Wins: {self._by_name(self._wins)}. Scores in all: {self._by_name(self._points)}.")

    def _chunk(self, game: Finished) -> Chunk:
        return as_chunk(game, self._table.arm, self._table.engine, self._table.seed)

    def _goes_on(self) -> bool:
        if self._wins_needed is None:
            return ask("Another game? [y/N] ").lower() in ("y", "yes")
        if self._wins_needed in self._wins:
            say(f"{self._table.names[self._wins.index(self._wins_needed)]} wins the match.")
            return False
        ask("The deal passes to the left. Press Enter. ")
        return True

    def _by_name(self, by_place: Sequence[int]) -> str:
        pairs = zip(self._table.names, by_place, strict=True)
        return ", ".join(f"{name} {number:,}" for name, number in pairs)

    def _what_is_kept(self) -> str:
        if not self._recorder or self._recorder.run is None:
            return "Nothing was stored."
        where = f"Run {self._recorder.run} of {self._recorder.database.path}"
        return f"{where} holds {counted(self._recorder.games, 'finished game')}."

    def _compare(self) -> None:
        table = self._table
        people, bots = ArmFigures(table.arm, self._totals), stand_in_games(table.arm, table.seed)
        say("", f"Beside the same rules and line-up, with {USUAL_OPPONENT} in each person's place:")
        columns = [
            "With 95% intervals",
            f"Here ({counted(people.games, 'game')})",
            f"Computers ({counted(bots.games, 'game')})",
        ]
        print_table(columns, side_by_side(people, bots, table.names))
        if people.games < FEW_GAMES:
            say("So few games give only a feel: luck alone can explain a wide gap.")


def stand_in_games(arm: Arm, seed: int) -> ArmFigures:
    stand_in = read_strategy(USUAL_OPPONENT, arm.variant, Path())
    bots = replace(arm, strategies=tuple(stand_in if is_person(s) else s for s in arm.strategies))
    table = Dealer(job_maker(seed)(bots))
    totals: Totals = {}
    done, wanted, started = 0, -(-GAMES // bots.rotations), time.monotonic()
    while done < wanted and time.monotonic() - started < SECONDS:
        deals = range(done, min(done + done // 2 + 2, wanted))
        totals = add_totals(totals, table.play(deals).totals)
        done = deals.stop
    return ArmFigures(bots, totals)


def side_by_side(people: ArmFigures, bots: ArmFigures, names: Sequence[str]) -> list[list[str]]:
    """Rows of a label, the people's figure and the stand-ins'."""
    rows = []
    for place, spec in enumerate(people.arm.strategies):
        if is_person(spec):
            wins = (figures.strategy_wins()[place] for figures in (people, bots))
            rows.append([f"{names[place]}'s share of wins", *map(_with_interval, wins)])
    for name in METRICS:
        values = (figures.metric(name) for figures in (people, bots))
        rows.append([people.metrics[name].label, *map(_with_interval, values)])
    return rows


def _with_interval(estimate: Estimate) -> str:
    return estimate.in_full() + " (no interval)" * (estimate.low is None)
