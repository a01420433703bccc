"""A person's seat at a game in the browser. Only what that seat can see ever leaves here."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.games import analysis_of
from assay.play.chances import MoveRater
from assay.play.live import Finished, LiveTable
from assay.play.match import FRESH_SEEDS
from assay.play.narration import say_deal, say_house_rules, say_in_public, say_outcome
from assay.play.people import seat_players
from assay.play.replays import Replay, outcome_of
from assay.runner.training import knowledge_for, with_training
from sim.errors import AssayError, InputError
from sim.model.game import Variant
from sim.model.plan import Arm, is_person
from sim.model.scenes import Spread
from sim.play.host import RefusedError
from strategies.specs import read_strategy

ME = "me"


class Seat:
    """One person against one strategy, deal after deal."""

    def __init__(self, arm: Arm, seed: int, on_finish: Callable[["Seat", Finished], str]) -> None:
        self.table, self._on_finish = LiveTable(with_training(arm), seed), on_finish
        self._stepper = self.table.stepper
        self.deal, self.was_taken_back, self.was_taken_over = 0, False, False
        self._first_own = 0  # the moves before this one were made in a stored game
        self._pending: int | None = None  # the first part of a decision that has two
        self._remark = ""
        self._failure = ""  # why the game stopped before its end
        numbers = analysis_of(arm.variant.game).tuning.card_numbers(arm.variant)
        self._values = next((each.present for each in numbers if not each.is_count), {})

    @classmethod
    def fresh(
        cls, variant: Variant, rival: str, on_finish: Callable[["Seat", Finished], str]
    ) -> "Seat":
        seat = cls(seat_players([ME, rival], variant), secrets.randbelow(FRESH_SEEDS), on_finish)
        seat.begin(0)
        return seat

    @classmethod
    def taking_over(
        cls, replay: Replay, move: int, rival: str, on_finish: Callable[["Seat", Finished], str]
    ) -> "Seat":
        """The seat of whoever was to make that move, counted from 1."""
        if not 1 <= move <= len(replay.decisions):
            raise InputError(f"That game has the moves 1 to {len(replay.decisions)}.")
        stored, mover = replay.replayer.arm, replay.decisions[move - 1].seat
        deal, rotation = divmod(replay.game, stored.rotations)
        variant, seats = stored.variant, stored.variant.seats
        person, bot = (
            seat_players([ME], variant).strategies[0],
            read_strategy(rival, variant, Path()),
        )
        by_seat = [
            replace(
                person if seat == mover else bot,
                restrictions=stored.strategies[(seat + rotation) % seats].restrictions,
            )
            for seat in range(seats)
        ]
        by_place = tuple(by_seat[(place - deal) % seats] for place in range(seats))
        seat = cls(Arm(0, variant, by_place), replay.replayer.run.plan.seed, on_finish)
        seat.was_taken_over, seat._first_own = True, move - 1
        seat.begin(deal, [made.choices for made in replay.decisions[: move - 1]])
        return seat

    def begin(self, deal: int, made: Sequence[Sequence[int]] = ()) -> None:
        self.deal, self._pending, self._remark, self._failure = deal, None, "", ""
        self._places = self.table.begin(deal)
        self._own = next(
            s for s, p in enumerate(self._places) if is_person(self.table.arm.strategies[p])
        )
        self._names = [self.table.names[place] for place in self._places]
        self._play_on(made)

    def next_deal(self) -> None:
        self.was_taken_back = False
        self.begin(self.deal + 1)

    @property
    def is_over(self) -> bool:
        return self._stepper.over and not self._failure

    @property
    def _is_to_move(self) -> bool:
        """The stepper lists the moves of whoever is to move, so only then may they be shown."""
        return not (self._stepper.over or self._failure) and self._stepper.view.seat == self._own

    def play(self, move: int) -> None:
        stepper = self._stepper
        with self._at_present_stage():
            if not self._is_to_move or not 0 <= move < stepper.state.n_moves:
                raise InputError("That is not a legal move now.")
        if self._pending is None and stepper.engine.has_stages:
            self._pending = move
            return
        choices, self._pending = [*([] if self._pending is None else [self._pending]), move], None
        self._play_on([choices])

    def undo(self) -> None:
        if self._pending is not None:
            self._pending = None
        elif self._own_moves():
            self.was_taken_back = True
            self.begin(
                self.deal, [made.choices for made in self._stepper.history[: self._own_moves()[-1]]]
            )

    def hint(self, about: str) -> list[str]:
        try:
            return self.table.host.hint(self._stepper, about) if self._is_to_move else []
        except RefusedError as refusal:
            return [str(refusal)]

    def chances(self) -> list[float]:
        if not self._is_to_move:
            return []
        variant = self.table.arm.variant
        rater = MoveRater(knowledge_for(variant, {}, 1, None), variant.game, self._stepper)
        with self._at_present_stage():
            return rater.chances()

    def view(self) -> dict[str, Any]:
        stepper, host, variant = self._stepper, self.table.host, self.table.arm.variant
        scene = host.scene(stepper)
        spreads = list(filter(None, map(self._as_seen, scene.spreads)))
        log = [say_deal(stepper, self._names)] * bool(stepper.opening_events)
        log += [say_in_public(variant.game, made, self._names) for made in stepper.history]
        with self._at_present_stage():
            moves = list(map(self._offer, range(stepper.state.n_moves if self._is_to_move else 0)))
        outcome = self.is_over and say_outcome(
            variant.game, outcome_of(stepper, variant.endings), self._names
        )
        return {
            "aim": " ".join([host.aim, *say_house_rules(variant)]),
            "players": self._names,
            "seat": self._own,
            "board": [[c.name, c.row, c.column, c.note, c.is_goal] for c in host.board],
            "values": self._values,
            "spreads": [[each.label, each.seat, each.look] for each in spreads],
            "step": {
                "spreads": [each.items for each in spreads],
                "pawns": scene.pawns,
                "scores": stepper.view.scores.tolist(),
            },
            "log": log,
            "moves": moves,
            "has_menu": host.has_menu or self._pending is not None,
            "can_undo": self._pending is not None or bool(self._own_moves()),
            "outcome": self._failure or outcome or None,
            "remark": self._remark,
        }

    def _as_seen(self, spread: Spread) -> Spread | None:
        """In a one-file game even the length of a secret row may be secret."""
        if not spread.is_secret or spread.seat == self._own or self.is_over:
            return spread
        is_counted = not self.table.arm.variant.game.file
        return replace(spread, items=[""] * len(spread.items)) if is_counted else None

    def _offer(self, move: int) -> dict[str, Any]:
        told = self._stepper.tell(move)
        return {
            "words": self.table.arm.variant.game.say_move(told),
            "points": told.get("points", 0),
            "touches": self.table.host.touched_by(self._stepper, told),
        }

    def _own_moves(self) -> list[int]:
        """Those that can be taken back. A finished game is stored, and stays as it is."""
        history = self._stepper.history if self._is_to_move else []
        return [
            n for n, made in enumerate(history) if made.seat == self._own and n >= self._first_own
        ]

    def _at_present_stage(self) -> Any:
        return nullcontext() if self._pending is None else self._stepper.trying(self._pending)

    def _play_on(self, decisions: Sequence[Sequence[int]]) -> None:
        """Make these decisions, then the bots'. An error in a designer's code stops the game."""
        stepper = self._stepper
        try:
            for choices in decisions:
                stepper.decide(choices)
            while not stepper.over and stepper.view.seat != self._own:
                stepper.decide(self.table.bots.choose(self._places[stepper.view.seat]))
        except AssayError as error:
            self._failure = f"The game has stopped, and is not stored. {error}"
            return
        if stepper.over:
            self._remark = self._on_finish(self, self.table.finished(self.deal, self._places))
