"""Games in which people and strategies take turns on the compiled engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from assay.play.keyboard import ask_for_move, hand_over, say
from assay.play.narration import say_deal, say_in_public, say_outcome, scene_lines
from assay.play.people import table_names
from assay.play.replays import outcome_of
from sim.model.plan import Arm, game_number, is_person
from sim.play.bots import Bots
from sim.play.stepper import Stepper
from strategies.preparation import prepare


@dataclass(frozen=True)
class Finished:
    deal: int
    places: Sequence[int]  # by seat: the place in the line-up of who sat there
    choices: Sequence[int]  # every answer given, in order
    outcome: dict[str, Any]


class LiveTable:
    def __init__(self, arm: Arm, seed: int) -> None:
        self.arm, self.seed, self.names = arm, seed, table_names(arm)
        self.engine = arm.variant.game.engine(arm.variant)
        self.host = arm.variant.game.host(arm.variant)
        restrictions = [spec.restrictions for spec in arm.strategies]
        bots = {
            place: prepare(spec, self.engine)
            for place, spec in enumerate(arm.strategies)
            if not is_person(spec)
        }
        self.stepper = Stepper(self.engine, restrictions)
        self.bots = Bots(self.stepper, bots, restrictions)
        self._people = [place for place in range(arm.variant.seats) if place not in bots]

    def begin(self, deal: int) -> list[int]:
        """Deal, and give the place in the line-up of who sits in each seat."""
        seats, game = self.arm.variant.seats, game_number(self.arm, deal)
        rotation = game % self.arm.rotations
        self.stepper.deal(self.seed, deal, rotation)
        self.bots.begin_game(self.seed, game, rotation)
        return [(seat + rotation) % seats for seat in range(seats)]

    def finished(self, deal: int, places: Sequence[int]) -> Finished:
        choices = [choice for made in self.stepper.history for choice in made.choices]
        return Finished(deal, places, choices, outcome_of(self.stepper, self.arm.variant.endings))

    def play(self, deal: int) -> Finished:
        """Play one deal to its end, at the keyboard. QuitError or Ctrl-C abandons it."""
        stepper, places = self.stepper, self.begin(deal)
        names = [self.names[place] for place in places]
        say("", f"Deal {deal + 1}. In order of play: {', '.join(names)}.")

        say(*[say_deal(stepper, names)] * bool(stepper.opening_events))
        at_keyboard = None
        while not stepper.over:
            seat = stepper.view.seat
            if places[seat] in self._people:
                if len(self._people) > 1 and at_keyboard != seat:
                    hand_over(names[seat])
                    say(*self._moves_missed(seat, names))
                at_keyboard = seat
                choices = ask_for_move(
                    self.arm.variant, self.host, stepper, names[seat], self._table(seat, names)
                )
            else:
                choices = self.bots.choose(places[seat])
            say(say_in_public(self.arm.variant.game, stepper.decide(choices), names))

        finished = self.finished(deal, places)
        say("", say_outcome(self.arm.variant.game, finished.outcome, names))
        return finished

    def _table(self, seat: int, names: Sequence[str]) -> list[str]:
        view, scene = self.stepper.view, self.host.scene(self.stepper)
        moment = f"Turn {view.turn}" if view.turn else "Before the first turn"
        lines = scene_lines(scene, self.host.board, names, view.scores.tolist(), [seat])
        menu = self.host.hint(self.stepper, "") if self.host.has_menu else []
        return ["", f"── {moment}: {names[seat]} to move ──", *lines, *menu]

    def _moves_missed(self, seat: int, names: Sequence[str]) -> list[str]:
        """From the seat's own last move on, since clearing the screen has wiped them."""
        history = self.stepper.history
        last = max((i for i, made in enumerate(history) if made.seat == seat), default=0)
        return [say_in_public(self.arm.variant.game, made, names) for made in history[last:]]
