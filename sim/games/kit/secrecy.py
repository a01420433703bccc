"""What the other seats are told of a move of a one-file game. docs/own-game.md has the rule."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import Any

from sim.games.kit import declarations as kit
from sim.games.kit.card_log import PICKED, SHOWN
from sim.games.kit.declarations import PARTS, declared
from sim.games.kit.piles import EVERYONE, NOBODY, is_seen
from sim.games.kit.secret_numbers import TrialResult, secret_numbers, try_moves
from sim.games.kit.wording import SECRET_MOVE, parts_in_words, with_counts, without_parts
from sim.model.game import Variant
from sim.play.host import MoveFilter, PartialMove
from sim.play.stepper import Decision, Stepper
from sim.words import listing

# A number may be a card's value, and so is kept back with the cards.
CARD_PARTS = ("card", "cards", "number")


class Secrecy:
    """Judges the moves of one variant."""

    def __init__(self, rules: type[kit.Game], variant: Variant, card_names: list[str]) -> None:
        self._rules, self._variant, self._card_names = rules, variant, card_names
        self._moves = declared(rules, kit.Move)
        self._kinds = {move.name.lower(): kind for kind, move in enumerate(self._moves)}

    def move_filter(self, stepper: Stepper) -> MoveFilter:
        """Note the position before a move, by which that move is then judged."""
        before = stepper.state.log.size, secret_numbers(stepper, self._rules)
        return partial(self._filter, stepper, *before)

    @cached_property
    def _trial(self) -> TrialResult:
        has_secrets = any(each.secret for each in declared(self._rules, kit.Numbers))
        if has_secrets and any(move.secret is None for move in self._moves):
            return try_moves(self._variant.game.engine(self._variant))
        return TrialResult()

    def _filter(
        self, stepper: Stepper, first_row: int, secrets: list[Any], made: Decision, seat: int
    ) -> PartialMove | None:
        kind = self._kinds[made.told["move"]]
        move, remark = self._moves[kind], ""
        if move.secret is False:
            return None
        if isinstance(move.secret, str):
            wording = move.secret
        elif not move.secret and kind in self._trial.secret_kinds:
            wording = SECRET_MOVE
        elif move.secret or self._sets_secret(kind, secrets, stepper):
            wording = _keeping_back(move, PARTS)
        elif _handles_unseen_card(
            stepper, first_row, seat, made.seat if move.simultaneous else None
        ):
            wording = _keeping_back(move, CARD_PARTS)
            if shown := self._laid_open(stepper, first_row, made.seat):
                remark = f"reveals {listing(with_counts(shown))}"
        else:
            return None
        return PartialMove(wording.format(**parts_in_words(made.told)), remark)

    def _sets_secret(self, kind: int, before: list[Any], stepper: Stepper) -> bool:
        if kind in self._trial.secret_parts:
            return True
        # The trial games may have missed the positions in which it does.
        return kind not in self._trial.cleared and secret_numbers(stepper, self._rules) != before

    def _laid_open(self, stepper: Stepper, first_row: int, mover: int) -> list[str]:
        """The cards that have been given from the mover's hidden piles to public ones."""
        piles, log = stepper.state.piles, stepper.state.log
        return [
            self._card_names[card]
            for event, pile, _, card, target, _ in log.rows[first_row : log.size].tolist()
            if event == PICKED
            and piles[pile].holder == mover
            and piles[pile].seen_by != EVERYONE == piles[target].seen_by
        ]


def _keeping_back(move: kit.Move, parts: Collection[str]) -> str:
    """A move's wording without some parts. If it has no parts at all, its kind is the secret."""
    return without_parts(move.wording, parts) if move.parts else SECRET_MOVE


def _handles_unseen_card(stepper: Stepper, first_row: int, seat: int, mover: int | None) -> bool:
    """Whether a chosen card has been given or shown out of a seat's sight.

    Which card it was is not asked, since the wording would then tell something about it. With a
    `mover`, as among simultaneous moves, a card that leaves another seat's pile does not count.
    """
    piles, log = stepper.state.piles, stepper.state.log
    if not first_row <= log.size <= len(log.rows):
        return True  # The log has been emptied or has overflowed, so nothing is known.
    for event, pile, _, _, target, witnesses in log.rows[first_row : log.size].tolist():
        if mover is not None and piles[pile].holder not in (mover, NOBODY):
            continue
        if event == PICKED and not (is_seen(piles[pile], seat) or is_seen(piles[target], seat)):
            return True
        if event == SHOWN and not (is_seen(piles[pile], seat) or witnesses >> seat & 1):
            return True
    return False
