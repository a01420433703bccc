"""`assay play`: a series of games at the keyboard, and how the people compare with bots."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from analysis.report.sections.testers import remarks, resemblance, warnings
from analysis.stats.testers import STATISTICS, BaselineComparison, per_game
from analysis.store.database import Database
from assay.design.grids import variant_for
from assay.design.studies import LARGEST_SEED
from assay.design.values import read_settings, split_list, whole
from assay.play.finished import FinishedGame
from assay.play.keyboard import QuitError, ask, play_game, say
from assay.play.narration import say_house_rules, say_rules, winning_sides
from assay.play.people import TYPED_PERSON, fresh_seed, player_names, seat_players
from assay.play.recorder import Recorder
from assay.play.session import GameSession
from assay.runner.baselines import play_baselines
from assay.runner.training import with_one_player
from assay.shell import command_line
from assay.terminal import print_table
from sim.errors import InputError
from sim.model.plan import game_number
from sim.words import counted, listing

LONGEST_MATCH = 1000


def play_at_keyboard(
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
        raise InputError(f"players cannot be '{players}'. A line-up is like me,trained.")
    arm = seat_players(line_up, variant_for(game, len(line_up), read_settings("--set", settings)))
    arm = with_one_player(arm)
    seed = fresh_seed() if seed is None else whole("seed", seed, 0, LARGEST_SEED)
    command = ["assay", "play", game, *(w for each in settings for w in ("--set", each))]
    if all(map(TYPED_PERSON.fullmatch, line_up)) and len(line_up) < arm.variant.seats:
        players += f",{arm.strategies[-1].name}"
    command += ["--players", players, "--seed", str(seed)]
    if match is not None:
        command += ["--match", str(whole("match", match, 1, LONGEST_MATCH))]
    recorder = None if db is None else Recorder(Database(db), arm, seed, command_line(command))
    Match(GameSession(arm, seed), match, recorder).play()


class Match:
    """Games one after another: until someone has enough wins, or else while people want more."""

    def __init__(
        self, session: GameSession, wins_needed: int | None, recorder: Recorder | None
    ) -> None:
        self._session, self._wins_needed, self._recorder = session, wins_needed, recorder
        self._names = player_names(session.arm)  # by place, as are the wins and the points
        self._wins, self._points = [0] * len(self._names), [0] * len(self._names)
        self._finished: list[FinishedGame] = []
        self._is_cooperative = session.variant.is_cooperative

    def play(self) -> None:
        self._welcome()
        try:
            while True:
                self._session.begin(game_number(self._session.arm, deal=len(self._finished)))
                self._finished.append(play_game(self._session))
                self._note(self._finished[-1])
                if not self._goes_on():
                    break
        except QuitError:
            pass
        except KeyboardInterrupt:
            print()
            if self._recorder and self._recorder.games < len(self._finished):
                # It came between a game's end and its storing. A second one gives that game up.
                self._recorder.store(self._finished[-1])
            raise KeyboardInterrupt(f"Interrupted. {self._what_is_kept()}") from None
        say("", self._what_is_kept())
        if self._finished:
            self._compare()

    def _welcome(self) -> None:
        session, variant = self._session, self._session.variant
        say(f"{variant.game.title}, with {say_rules(variant)}. The seed is {session.seed}.")
        if (needed := self._wins_needed) and self._is_cooperative:
            say(f"To win the match, win {counted(needed, 'game')} before you lose {needed:,}.")
        elif self._wins_needed:
            say(f"The match goes to the first with {counted(self._wins_needed, 'win')}.")
        say(session.host.aim, *say_house_rules(variant), "Type a move, or hint, help or quit.")

    def _note(self, game: FinishedGame) -> None:
        """Store a game, add it to the standings, and say how those are."""
        if self._recorder:
            self._recorder.store(game)
        is_decided = self._is_cooperative or len(winning_sides(game.outcome)) == 1
        for seat, place in enumerate(game.places):
            self._points[place] += game.outcome["scores"][seat]
            self._wins[place] += is_decided and seat in game.outcome["winners"]
        if self._recorder:
            say(f"To watch it: {self._recorder.replay_command(game.number)}")
        if self._wins_needed or len(self._finished) > 1:
            say(self._standings())

    @property
    def _losses(self) -> int:
        """The games that the table has lost, where all play together."""
        return len(self._finished) - self._wins[0] if self._is_cooperative else 0

    def _standings(self) -> str:
        if self._is_cooperative:
            return f"Won: {self._wins[0]:,}. Lost: {self._losses:,}."
        wins = f"Wins: {self._by_name(self._wins)}."
        if not self._session.variant.game.keeps_scores:
            return wins
        return f"{wins} Scores in all: {self._by_name(self._points)}."

    def _goes_on(self) -> bool:
        if self._wins_needed is None:
            return ask("Another game? [y/N] ").lower() in ("y", "yes")
        if self._is_cooperative and self._wins_needed in (self._wins[0], self._losses):
            say(f"The match is {'lost' if self._losses == self._wins_needed else 'won'}.")
            return False
        if self._wins_needed in self._wins:
            pairs = zip(self._names, self._wins, strict=True)
            winners = [name for name, wins in pairs if wins == self._wins_needed]
            say(f"{listing(winners)} {'wins' if len(winners) == 1 else 'win'} the match.")
            return False
        passes = "The deal passes to the left. " if len(self._names) > 1 else ""
        ask(f"{passes}Press Enter. ")
        return True

    def _by_name(self, by_place: Sequence[int]) -> str:
        pairs = zip(self._names, by_place, strict=True)
        if any(name[-1].isdigit() for name in self._names):  # "greedy 2 1" could not be read
            return ", ".join(f"{number:,} for {name}" for name, number in pairs)
        return ", ".join(f"{name} {number:,}" for name, number in pairs)

    def _what_is_kept(self) -> str:
        if not self._recorder or self._recorder.run is None:
            return "Nothing was stored."
        where = f"Run {self._recorder.run} of {self._recorder.database.path}"
        return f"{where} holds {counted(self._recorder.games, 'finished game')}."

    def _compare(self) -> None:
        """Print the people's figures beside those of bots in their places."""
        arm = self._session.arm
        say("", "Playing the same rules with bots in your place. Ctrl-C skips that.")
        # `rungs` is the database's word for the baselines.
        rungs = play_baselines([arm])
        if self._recorder:
            self._recorder.keep_rungs(rungs)
        each_game = [game.chunk.games for game in self._finished]
        games = {name: np.concatenate([each[name] for each in each_game]) for name in each_game[0]}
        testers = BaselineComparison([per_game(games, arm)], rungs, arm.variant.game)
        rows = (
            [
                testers.label(name),
                testers.estimate(name).in_full(),
                *(
                    str(testers.expected(rung, name).estimate(STATISTICS[name].unit))
                    for rung in testers.distinct
                ),
            ]
            for name in testers.seen
        )
        print_table(["", f"Here ({counted(testers.games, 'game')})", *testers.distinct], rows)
        say(resemblance(testers), *warnings(testers), *remarks(testers, ()))
