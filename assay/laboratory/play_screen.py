"""The lab's Play screen: the requests with which one person plays against a strategy."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from analysis.store.reader import read_originals
from assay.design.designs import Design
from assay.design.grids import LineUp
from assay.laboratory.folder import Folder, PlannedDraft
from assay.laboratory.play_game import BrowserGame, SavedGame
from assay.laboratory.play_table import JsonObject
from assay.laboratory.runs import Runs
from assay.play.people import TYPED_PERSON, fresh_seed, seat_players, seat_to_take_over
from assay.play.session import Progress
from assay.printing import prototype_page
from sim.errors import AssayError, InputError
from sim.model.plan import game_number
from strategies.specs import read_strategy

NO_GAME = "No game is being played. Press New game first."
STALE = "The game had moved on, perhaps in another tab, so nothing was done. This is how it stands."


class PlayScreen:
    """Answers the Play screen's requests, which come on many threads.

    A request names the `position` that its page shows, and is refused if the game has moved on.
    Those that change the game answer with the person's view of it. `saved_game` opens the place in
    the workspace where the game waits for a restart.
    """

    def __init__(
        self,
        runs: Runs,
        folder: Folder,
        design_in_hand: Callable[[], PlannedDraft],
        saved_game: Callable[[], AbstractContextManager[JsonObject]],
    ) -> None:
        self._runs, self._folder, self._lock = runs, folder, threading.RLock()
        self._design_in_hand, self._saved_game = design_in_hand, saved_game
        self._game: BrowserGame | None = None
        self._has_looked_for_saved_game = False
        self._saving_fault = ""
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
            "store-game": self.store,
            "hint": self.hint,
            "chances": self.chances,
        }

    def new_game(self, rival: str, position: str = "") -> JsonObject:
        """Start a game of the design in hand, against the strategy `rival`."""
        planned = self._design_in_hand()
        rivals = [self._checked(rival)] if planned.variant.seats > 1 else []
        arm = seat_players(["me", *rivals], planned.variant)
        pairing = Design.of(arm), planned.variant.originals  # those have the cards' texts
        with self._lock:
            game = self._game_to_leave(position)
            if game and game.is_stored and self._pairing == pairing:
                game.resume(Progress(game_number(game.session.arm, game.session.deal + 1)))
            else:
                start = SavedGame.of(planned.study.title, Design.of(arm, fresh_seed()), Progress(0))
                game = BrowserGame(start, self._runs)
            self._game, self._pairing = game, pairing
            return self._keep(game)

    def take_over(
        self, run: int, arm: int, game: int, move: int, rival: str, position: str = ""
    ) -> JsonObject:
        """Seat the person for whoever was to make a stored game's move, counted from 1."""
        with self._lock:
            self._game_to_leave(position)
            replay = self._runs.replay(run, arm, game)
            if not 1 <= move <= len(replay.decisions):
                raise InputError(f"That game has the moves 1 to {len(replay.decisions)}.")
            stored, plan = replay.replayer.arm, replay.replayer.run.plan
            bot = read_strategy(self._checked(rival), stored.variant, Path())
            seated, number = seat_to_take_over(stored, game, replay.decisions[move - 1].seat, bot)
            with self._runs.lock, self._runs.database.reading() as connection:
                design = Design.of(seated, plan.seed, read_originals(connection, run))
            moves = [made.choices for made in replay.decisions[: move - 1]]
            start = SavedGame.of(plan.title, design, Progress.taken_over(number, moves))
            self._game, self._pairing = BrowserGame(start, self._runs), None
            return self._keep(self._game)

    def view(self) -> JsonObject | None:
        """The person's view of the game, or None if there is no game."""
        with self._lock:
            game = self._present_game()
            return self._view_of(game) if game else None

    def move(self, move: int, position: str) -> JsonObject:
        with self._lock:
            game = self._game_at(position)
            game.choose(move)
            return self._keep(game)

    def take_back(self, position: str) -> JsonObject:
        with self._lock:
            game = self._game_at(position)
            game.take_back()
            return self._keep(game)

    def store(self, position: str) -> JsonObject:
        """Try again to store a finished game."""
        with self._lock:
            return self._keep(self._game_at(position))

    def hint(self, position: str, about: str = "") -> list[str]:
        with self._lock:
            game = self._game_at(position)
            return game.session.hint(game.seat, about)

    def chances(self, position: str) -> list[float]:
        with self._lock:
            game = self._game_at(position)
            chances = game.session.chances(game.seat, game.begun)
            self._save(game.saved())  # with its mark
            return chances

    def rules_page(self) -> str:
        """The rules and hint table of the game on screen, which need not be the design in hand."""
        if (game := self._game) is None:
            raise InputError(NO_GAME)
        return prototype_page(game.session.variant, title=game.title)

    def _checked(self, rival: str) -> str:
        """A strategy as it was typed, which is no person and names no file outside the folder."""
        if not (rival := rival.strip()):
            raise InputError("Choose a computer player for the other seats.")
        if TYPED_PERSON.fullmatch(rival):
            raise InputError(
                f"'{rival}' is a person, and the lab seats only one. Choose a computer player, "
                "or share a keyboard with `assay play`."
            )
        self._folder.admit_players(LineUp((rival,)))
        return rival

    def _game_at(self, position: str) -> BrowserGame:
        if (game := self._present_game()) is None:
            raise InputError(NO_GAME)
        if position != game.position:
            raise InputError(STALE)
        return game

    def _game_to_leave(self, position: str) -> BrowserGame | None:
        """The present game. Only a page that shows it as it stands may give up its moves."""
        game = self._present_game()
        return self._game_at(position) if game and game.has_moves_to_lose else game

    def _present_game(self) -> BrowserGame | None:
        """The game on screen, which at first is the one that the lab was stopped in, if any."""
        if not self._has_looked_for_saved_game:
            with self._saved_game() as place:
                saved = dict(place)
            self._has_looked_for_saved_game = True
            if saved:
                self._game = self._restored(saved)
        return self._game

    def _restored(self, saved: JsonObject) -> BrowserGame:
        try:
            return BrowserGame(SavedGame.model_validate(saved), self._runs)
        except (AssayError, ValidationError, IndexError) as error:
            cause = error if isinstance(error, AssayError) else "Its record is damaged."
            raise InputError(f"The game that was in progress cannot go on. {cause}") from None

    def _keep(self, game: BrowserGame) -> JsonObject:
        """Save the game, store it if it is finished, and give its view."""
        self._save(game.saved())  # first, since the database may fail, or keep us waiting
        if game.is_unstored:
            game.store()
            self._save(game.saved())
        return self._view_of(game)

    def _save(self, saved: JsonObject) -> None:
        """Write to the workspace. If that fails, the game goes on and the page says so."""
        try:
            with self._saved_game() as place:
                place.clear()
                place.update(saved)
            self._saving_fault = ""
        except AssayError as error:
            self._saving_fault = f"This game may not survive a restart. {error}"

    def _view_of(self, game: BrowserGame) -> JsonObject:
        return game.view() | {"saving_fault": self._saving_fault}
