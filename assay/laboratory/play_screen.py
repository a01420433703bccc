"""The lab's Play screen: one person against a strategy, in a game session."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from analysis.games import analysis_of
from assay.design.grids import LineUp
from assay.laboratory.folder import Folder, PlannedDraft
from assay.laboratory.runs import Runs
from assay.play.narration import say_house_rules, say_outcome
from assay.play.people import fresh_seed, seat_players, seat_to_take_over
from assay.play.recorder import Recorder
from assay.play.session import NOT_LEGAL, Choices, GameSession
from assay.printing import prototype_page
from assay.runner.training import with_one_player
from sim.errors import AssayError, InputError
from sim.model.knowledge import rules_digest
from sim.model.plan import game_number
from strategies.specs import read_strategy

JsonObject = dict[str, Any]


class PlayScreen:
    """Answers the Play screen's requests, which come on many threads.

    Those that change the game answer with the person's view of it. Before the first game, every
    request about a game is answered with None.
    """

    def __init__(
        self,
        runs: Runs,
        folder: Folder,
        design_in_hand: Callable[[], PlannedDraft],
        workspace: Callable[[], AbstractContextManager[JsonObject]],
    ) -> None:
        self._design_in_hand, self._workspace = design_in_hand, workspace
        self._runs, self._folder, self._lock = runs, folder, threading.RLock()
        self._game: BrowserGame | None = None
        # The rules and the opponent; further games with the same ones join one run.
        self._pairing: object = None

    def actions(self) -> dict[str, Callable[..., Any]]:
        """By route, what answers a POST."""
        return {
            "sit-down": self.new_game,
            "take-over": self.take_over,
            "table": self.view,
            "move": self.move,
            "take-back": self.take_back,
            "hint": self.hint,
            "chances": self.chances,
        }

    def new_game(self, rival: str) -> JsonObject:
        """Start a game of the design in hand, against the strategy `rival`."""
        planned = self._design_in_hand()
        variant, title = planned.variant, planned.study.title
        self._folder.admit_players(LineUp((rival,)))
        arm = seat_players(["me", rival][: variant.seats], variant)
        pairing = rules_digest(variant, {}), arm.strategies  # by content, as files may be edited
        with self._lock:
            if self._game and self._game.session.is_finished and self._pairing == pairing:
                session = self._game.session
                session.begin(game_number(session.arm, session.deal + 1))
            else:
                session = GameSession(with_one_player(arm), fresh_seed())
                session.begin(0)
                self._game, self._pairing = BrowserGame(session, title, self._runs), pairing
            self._game.play_on()
            return self._game.view()

    def take_over(self, run: int, arm: int, game: int, move: int, rival: str) -> JsonObject:
        """Seat the person for whoever was to make a stored game's move, counted from 1."""
        self._folder.admit_players(LineUp((rival,)))
        with self._lock:
            replay = self._runs.replay(run, arm, game)
            if not 1 <= move <= len(replay.decisions):
                raise InputError(f"That game has the moves 1 to {len(replay.decisions)}.")
            stored, plan = replay.replayer.arm, replay.replayer.run.plan
            bot = read_strategy(rival, stored.variant, Path())
            seated, number = seat_to_take_over(stored, game, replay.decisions[move - 1].seat, bot)
            session = GameSession(with_one_player(seated), plan.seed)
            session.take_over(number, [made.choices for made in replay.decisions[: move - 1]])
            self._game, self._pairing = BrowserGame(session, plan.title, self._runs), None
            return self._game.view()

    def view(self) -> JsonObject | None:
        with self._lock:
            return self._game.view() if self._game else None

    def move(self, move: int) -> JsonObject | None:
        with self._lock:
            if self._game:
                self._game.choose(move)
            return self.view()

    def take_back(self) -> JsonObject | None:
        with self._lock:
            if self._game:
                self._game.take_back()
            return self.view()

    def hint(self, about: str = "") -> list[str] | None:
        with self._lock:
            game = self._game
            return game.session.hint(game.seat, about) if game else None

    def chances(self) -> list[float] | None:
        with self._lock:
            game = self._game
            return game.session.chances(game.seat, game.begun) if game else None

    def rules_page(self) -> str:
        """The rules and hint table of the game on screen, which need not be the design in hand."""
        if (game := self._game) is None:
            raise InputError("No game is being played. Press New game first.")
        return prototype_page(game.session.variant, title=game.title)


class BrowserGame:
    """A game session as the page needs it: bots reply at once, and finished games are stored."""

    def __init__(self, session: GameSession, title: str, runs: Runs) -> None:
        self.session, self.title, self._runs = session, title, runs
        self.begun: Choices = ()  # the first part of a move, while the second is being chosen
        self._recorder: Recorder | None = None
        self._remark = ""
        variant = session.variant
        numbers = analysis_of(variant.game).tuning.card_numbers(variant)
        self._card_values = next((each.present for each in numbers if not each.is_count), {})

    @property
    def seat(self) -> int:
        """The person's seat, which changes from deal to deal."""
        return self.session.people[0]

    def choose(self, number: int) -> None:
        """Take the move, or the part of one, that has this place in the view's list."""
        moves = self.session.legal_moves(self.seat, self.begun)
        if not 0 <= number < len(moves):
            raise InputError(NOT_LEGAL)
        if not moves[number].is_whole:
            self.begun = moves[number].choices
            return
        self.begun = ()
        with suppress(AssayError):  # the view tells of the session's failure
            self.session.apply(self.seat, moves[number].choices)
        self.play_on()

    def take_back(self) -> None:
        if self.begun:
            self.begun = ()
        else:
            self.session.take_back(self.seat)

    def play_on(self) -> None:
        """Let the bots move until the person must, and store the game if it ends."""
        self._remark = ""
        with suppress(AssayError):  # the view tells of the session's failure
            while self.session.to_move not in (self.seat, None):
                self.session.play_bot()
        if self.session.is_finished:
            self._remark = self._store()

    def view(self) -> JsonObject:
        """The person's view, in the form that play.js draws."""
        session, host, view = self.session, self.session.host, self.session.view(self.seat)
        return {
            "aim": " ".join([host.aim, *say_house_rules(session.variant)]),
            "players": session.names,
            "seat": view.seat,
            "board": [[c.name, c.row, c.column, c.note, c.is_goal] for c in host.board],
            "card_notes": host.card_notes,
            "values": self._card_values,
            "spreads": [[each.label, each.seat, each.look] for each in view.scene.spreads],
            "step": {
                "spreads": [each.items for each in view.scene.spreads],
                "pawns": view.scene.pawns,
                "scores": view.scores,
            },
            "log": view.log,
            "moves": [
                {"words": move.words, "points": move.points, "touches": move.touches}
                for move in session.legal_moves(view.seat, self.begun)
            ],
            "has_menu": host.has_menu or bool(self.begun),
            "can_undo": bool(self.begun) or session.can_take_back(view.seat),
            "outcome": self._outcome(),
            "remark": self._remark,
        }

    def _outcome(self) -> str | None:
        session = self.session
        if session.failure:
            return f"The game has stopped, and is not stored. {session.failure}"
        if session.is_finished:
            return say_outcome(session.variant, session.result().outcome, session.names)
        return None

    def _store(self) -> str:
        """Store the finished game, and say where it is."""
        game = self.session.result()
        with self._runs.lock:
            if self._recorder is None:
                self._recorder = Recorder(self._runs.database, game.arm, game.seed, "assay lab")
            self._recorder.store(game)
        marked = "".join(f", marked as {mark.replace('_', ' ')}" for mark in game.marks)
        return f"It is stored as game {game.number} of run {self._recorder.run}{marked}."
