"""What a game in play holds for its house rules. sim/house has the code that applies them.

A hook is one of the functions that a rule may define, such as `points` or `after_move`. Compiled
code holds each text as a number: see sim/scripts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.compiled.structs import Grid, Index, Row, Struct
from sim.errors import RuleError
from sim.model.game import GameSpec
from sim.model.house_rules import HOOKS, HouseRule
from sim.play.streams import Stream
from sim.scripts.guards import Trace, cause_of
from sim.scripts.texts import string_of

POINTS, ALLOWS, AFTER_DEAL, AFTER_MOVE, AFTER_TURN, AT_END = range(len(HOOKS))
# Meanings: docs/database.md.
COUNTERS = ("games", "offers", "bans", "scores", "acts", "points_given", "points_taken")
GAMES, OFFERS, BANS, SCORES, ACTS, POINTS_GIVEN, POINTS_TAKEN = range(len(COUNTERS))
MOST_EVENTS = 40  # kept for one move; any more are only counted
MOST_GAME_EVENTS = 1000  # in a one-file game, where showing a pile makes one for each card


class Rule(Struct, constant=True):
    """One house rule in play: the addresses of its hooks, and its parameters."""

    hooks: Row[np.int64]  # their addresses; 0 for one that it lacks
    params: Row[np.float64]
    memories: Row[np.int64]  # the names under which it remembers numbers, as text codes
    first_memory: Index  # its first column in `House.memory`
    stages: int  # a bit for each part of a decision at which it is asked about a move


class ComponentRows(Struct, constant=True):
    """The rows of a component, in the order that the game numbers them."""

    names: Row[np.int64]  # texts
    headings: Row[np.int64]
    texts: Grid[np.int64]  # by heading and row
    numbers: Grid[np.float64]  # NaN for a cell that is no number


# Advice that follows an error in a one-file game.
STEP = " With the same --set, --players, --seed and --game, `assay step` plays it move by move."
STEP_UNTRAINED = " `assay step` with `--players random` plays a game move by move, untrained."


class Event(NamedTuple):
    """Something that a rule did."""

    rule: str
    words: str  # with {seat} for a player's name
    seat: int
    hidden_from: int = 0  # a bit for each seat that is not told


class House(Trace):
    """The house rules of a game in play, with their memory and events.

    With no rules, it is empty and never looked into.
    """

    rules: tuple[Rule, ...]
    sheets: tuple[ComponentRows, ...]
    n_rules: Index
    # The addresses of the steps that replace the game's own; 0 with no rules.
    set_up: int
    list_moves: int
    play: int
    determinize: int
    describe: int  # 0 unless a rule reads a view's details
    # The game so far.
    rng: Stream
    memory: Grid[np.int64]  # by seat and memory
    given: Row[np.int64]  # by seat: the points that it has from the rules
    misses: Row[np.int64]  # by seat: the turns that it must miss
    plays_again: bool
    odd_turns: int  # how many turns in a row were extra or missed ones
    odd_rule: Index  # which rule caused the latest, and on which line
    odd_line: int
    is_ended: bool  # whether a rule has ended the game
    winners: int  # a bit for each seat that a rule has named as a winner
    counts: Grid[np.int64]  # by counter and rule
    # The moves last listed.
    extras: Grid[np.int32]  # by rule and move: the points that it adds
    first_extras: Row[np.int32]  # by rule: what it added at the decision's first part
    offering: int  # a bit for each rule that has changed some move's points
    banning: int  # a bit for each rule that has forbidden some move
    ban_rule: Index  # which rule forbade the latest, and on which line
    ban_line: int
    overruled: int  # a bit for each rule whose bans are ignored, to find out what they are
    # The hook that is running, and the move that it is asked about.
    rule: Index
    hook: Index
    code: int
    points: int
    cards: Row[np.int16]  # room for a move's cards
    has_acted: bool
    # Since the last move began: rule, words, seat, number, name, and who is not told.
    events: Grid[np.int64]
    n_events: Index

    _files: Sequence[HouseRule]
    _game: GameSpec | None = None  # a one-file game has no rules, but uses the trace and the events

    @classmethod
    def of(
        cls,
        files: Sequence[HouseRule] = (),
        rules: Sequence[Rule] = (),
        sheets: Sequence[ComponentRows] = (),
        *,
        seats: int = 0,
        moves: int = 0,
        cards: int = 0,
        events: int = MOST_EVENTS,
        **steps: int,
    ) -> "House":
        """A house for some rules, with room for so many seats, legal moves and kinds of card."""
        house = cls(
            rules=rules,
            sheets=sheets,
            n_rules=len(rules),
            rng=Stream(),
            memory=np.zeros((seats, sum(len(rule.memories) for rule in rules)), np.int64),
            given=np.zeros(seats, np.int64),
            misses=np.zeros(seats, np.int64),
            counts=np.zeros((len(COUNTERS), len(rules)), np.int64),
            extras=np.zeros((len(rules), moves), np.int32),
            first_extras=np.zeros(len(rules), np.int32),
            cards=np.zeros(cards, np.int16),
            events=np.zeros((events, 6), np.int64),
            **steps,
        )
        house._files, house.is_lenient = files, not all(file.is_strict for file in files)
        return house

    @classmethod
    def of_game(cls, game: GameSpec) -> "House":
        """A house with no rules, for a one-file game's trace and events."""
        house = cls.of(events=MOST_GAME_EVENTS)
        house._game, house.is_lenient = game, not (game.file and game.file.is_strict)
        return house

    def name_of(self, rule: int) -> str:
        return "" if self._game else self._files[rule].name

    def told(self) -> list[Event]:
        """What the rules have done since the last move began, or in the deal."""
        events = [
            Event(
                self.name_of(rule),
                string_of(words).format(
                    seat="{seat}",
                    number=f"{number:,}",
                    s="" if number == 1 else "s",
                    **dict.fromkeys(("name", "card"), string_of(name) if name else ""),
                ),
                seat,
                hidden_from,
            )
            for rule, words, seat, number, name, hidden_from in self.events[
                : self.n_events
            ].tolist()
        ]
        if (untold := self.n_events - len(self.events)) > 0:
            events.append(events[-1]._replace(words=f"and {untold:,} more acts"))
        return events

    def fault(self, error: BaseException, where: str, advice: str = STEP) -> BaseException | None:
        """The error to show, if it arose in a rule. `advice` follows one in a one-file game."""
        if not self.line:
            return None
        line, self.line, error = self.line, 0, self._raised or error
        if not isinstance(error, Exception):
            return error
        if self._game and self._game.file:
            who, path = self._game.title, self._game.file.path
        else:
            who, path = f"House rule '{self.name_of(self.rule)}'", self._files[self.rule].path
        advice = advice if self._game and not self._raised else ""
        cause = cause_of(error, self)
        return RuleError(f"{who} ({path}, line {line}) failed in {where}: {cause}.{advice}")
