"""One game on the Play screen: the bots' replies, storing it, and saving it for a restart."""

import secrets
from contextlib import suppress

from pydantic import BaseModel

from assay.design.designs import Design
from assay.laboratory.play_table import JsonObject, standing_parts, table_for
from assay.laboratory.runs import Runs
from assay.play.finished import MARKS
from assay.play.narration import say_outcome
from assay.play.recorder import Recorder
from assay.play.session import NOT_LEGAL, Choices, GameSession, Progress
from assay.runner.training import with_one_player
from sim.errors import AssayError, InputError
from sim.model.knowledge import rules_digest


class SavedGame(BaseModel, frozen=True):
    """A game in progress, which needs no file to go on."""

    title: str
    design: Design  # its `trained` players have yet to learn, which keeps it small
    rules_digest: str  # differs if a later engine would play another game
    progress: Progress

    @classmethod
    def of(cls, title: str, design: Design, progress: Progress) -> "SavedGame":
        digest = rules_digest(design.variant, {})
        return cls(title=title, design=design, rules_digest=digest, progress=progress)


class BrowserGame:
    """A game session as the page needs it: bots reply at once, and finished games are stored.

    `position` is a name for what the page shows, which is new after every change.
    """

    def __init__(self, start: SavedGame, runs: Runs) -> None:
        design, self._start, self._runs = start.design, start, runs
        if rules_digest(design.variant, {}) != start.rules_digest:
            raise AssayError("This version of Assay plays it by other rules.")
        self.session = GameSession(with_one_player(design.arm), design.seed)
        self.title, self.position = start.title, ""
        self.begun: Choices = ()  # the first part of a move, while the second is being chosen
        self._standing_parts = standing_parts(self.session)
        self._recorder: Recorder | None = None
        self.is_stored, self._remark = False, ""
        self.resume(start.progress)

    @property
    def seat(self) -> int:
        """The person's seat, which changes from deal to deal."""
        return self.session.people[0]

    @property
    def is_unstored(self) -> bool:
        """Whether it is finished, and has yet to be stored."""
        return self.session.is_finished and not self.is_stored

    @property
    def has_moves_to_lose(self) -> bool:
        return self.is_unstored or self.session.can_take_back(self.seat)

    def saved(self) -> JsonObject:
        """The game as a `SavedGame`'s JSON, which is empty once there is nothing to go on with."""
        if self.is_stored or self.session.failure:
            return {}
        saved = self._start.model_copy(update={"progress": self.session.progress})
        return saved.model_dump(mode="json")

    def resume(self, progress: Progress) -> None:
        """Make this the session's game."""
        self.begun, self.is_stored, self._remark = (), False, ""
        with suppress(AssayError):  # the view tells of the session's failure
            self.session.resume(progress)
        self._play_on()

    def choose(self, number: int) -> None:
        """Take the move, or the part of one, that has this place in the view's list."""
        moves = self.session.legal_moves(self.seat, self.begun)
        if not 0 <= number < len(moves):
            raise InputError(NOT_LEGAL)
        move = moves[number]
        self.begun = () if move.is_whole else move.choices
        if move.is_whole:
            with suppress(AssayError):  # the view tells of the session's failure
                self.session.apply(self.seat, move.choices)
        self._play_on()

    def take_back(self) -> None:
        if not self.begun:
            self.session.take_back(self.seat)
        self.begun = ()
        self._play_on()

    def store(self) -> None:
        """Store the game if it waits for that. If the write fails, it goes on waiting."""
        if not self.is_unstored:
            return
        game = self.session.result()
        try:
            with self._runs.lock:
                if self._recorder is None:
                    self._recorder = Recorder(self._runs.database, game.arm, game.seed, "assay lab")
                self._recorder.store(game)
        except AssayError as error:
            self._remark = str(error)
            return
        said = [f"It is stored as game {game.number} of run {self._recorder.run}."]
        said += [MARKS[mark] for mark in game.marks]
        if game.marks:
            said.append("So the report does not count it as people's play.")
        self.is_stored, self._remark = True, " ".join(said)

    def view(self) -> JsonObject:
        """The person's view, in the form that play.js draws."""
        return {
            **self._standing_parts,
            **table_for(self.session, self.seat, self.begun),
            "title": self.title or self.session.variant.game.title,
            "position": self.position,
            "is_begun": bool(self.begun),
            "can_undo": bool(self.begun) or self.session.can_take_back(self.seat),
            "has_moves_to_lose": self.has_moves_to_lose,
            "is_unstored": self.is_unstored,
            "outcome": self._outcome(),
            "remark": self._remark,
        }

    def _play_on(self) -> None:
        """Let the bots move until the person must."""
        self.position = secrets.token_hex(8)
        with suppress(AssayError):  # the view tells of the session's failure
            while self.session.to_move not in (self.seat, None):
                self.session.play_bot()

    def _outcome(self) -> str | None:
        session = self.session
        if session.failure:
            return f"The game has stopped, and is not stored. {session.failure}"
        if session.is_finished:
            return say_outcome(session.variant, session.result().outcome, session.names)
        return None
