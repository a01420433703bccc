"""The game session: one game at a time, played a move at a time by people and strategies.

The keyboard, the lab and `assay step` all play through it. It keeps the game's state to itself, and
answers each question for one seat, with only what that seat may see.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from assay.play.chances import MoveRater
from assay.play.finished import FinishedGame
from assay.play.narration import (
    say_deal,
    say_events,
    say_house_rules,
    say_to_seat,
    scores_of,
    with_names,
    with_seats,
)
from assay.play.people import player_names
from assay.play.replays import outcome_of
from assay.runner.training import one_player
from sim.errors import AssayError, InputError
from sim.model.plan import Arm, is_person
from sim.model.scenes import Scene
from sim.play.bots import Bots
from sim.play.host import Host, ParsedInput, RefusedError
from sim.play.stepper import Decision, Stepper
from strategies.preparation import prepare

# A move: for each of its parts, a place among the legal choices. Uranium's moves have two parts.
Choices = tuple[int, ...]

NOT_LEGAL = "That is not a legal move now."


@dataclass(frozen=True)
class PlayerView:
    """A game as one seat knows it."""

    seat: int
    turn: int
    scene: Scene
    scores: Sequence[int]  # empty in a game that keeps none
    # A line for each move, or for simultaneous moves once they are revealed. If the rules said
    # something of the deal, that comes first.
    log: Sequence[str]
    news_from: int  # the place in the log of the seat's own last move, or else 0
    has_forbidden_moves: bool  # whether a house rule forbids this seat some move now


@dataclass(frozen=True)
class LegalMove:
    """A move that a seat may make, or the first part of one."""

    choices: Choices
    is_whole: bool
    kind: str
    words: str
    points: int
    touches: Sequence[tuple[str, str]]  # the pieces that it uses, as `Host.touched_by` gives them


@dataclass(frozen=True)
class Progress:
    """How far a game has come. With the arm and the seed, it is enough to go on from."""

    game: int  # its number, as in a run
    moves: Sequence[Choices] = ()
    inherited_moves: int = 0  # how many of those were made in a stored game that was taken over
    marks: Sequence[str] = ()  # as a finished game has them

    @classmethod
    def taken_over(cls, game: int, moves: Sequence[Choices]) -> "Progress":
        return cls(game, moves, len(moves), ["taken_over"])


class GameSession:
    """Plays the games of one arm, whose `trained` players must already have learned.

    An error in a designer's code stops the game: it is raised, and kept in `failure`.
    """

    def __init__(
        self,
        arm: Arm,
        seed: int,
        *,
        in_plain_python: bool = False,
    ) -> None:
        self.arm, self.variant, self.seed = arm, arm.variant, seed
        self._engine = engine = self.variant.game.engine(self.variant)
        self.host: Host = self.variant.game.host(self.variant)
        restrictions = [spec.restrictions for spec in arm.strategies]
        line_ups = [
            {
                place: prepare(spec.on_deal(training), engine)
                for place, spec in enumerate(arm.strategies)
                if not is_person(spec)
            }
            for training in range(arm.trainings)
        ]
        if in_plain_python:
            engine.is_plain = True
        self._stepper = Stepper(engine, restrictions)
        if in_plain_python and _has_search(arm):
            # The games that a search tries out stay compiled, or their prints would bury the rest.
            engine.is_plain = False
        self._bots_by_training = [Bots(self._stepper, each, restrictions) for each in line_ups]
        self._parts_of_a_move = 2 if engine.has_stages else 1

        self.game = 0  # its number, as in a run
        self.failure = ""
        self._logs: dict[int, list[str]] = {}  # by seat in which a person sits
        self._news_from: dict[int, int] = {}  # by seat
        self._sealed: list[Decision] = []  # the simultaneous moves that wait to be revealed
        self._marks: set[str] = set()
        self._inherited_moves = 0  # how many were made in a stored game that was taken over

    def begin(self, game: int) -> None:
        """Deal the game that has this number in a run of the same arm and seed."""
        self.resume(Progress(game))

    def take_over(self, game: int, moves: Sequence[Choices]) -> None:
        """Begin a game after the first moves of a stored one. Those cannot be taken back."""
        self.resume(Progress.taken_over(game, moves))

    def resume(self, progress: Progress) -> None:
        """Go on with a game. Raises IndexError if its moves are not legal."""
        self.game, self._marks = progress.game, set(progress.marks)
        self._inherited_moves = progress.inherited_moves
        self._restart(progress.moves)

    @property
    def progress(self) -> Progress:
        moves = [made.choices for made in self._stepper.history]
        return Progress(self.game, moves, self._inherited_moves, sorted(self._marks))

    @property
    def deal(self) -> int:
        return self.game // self.arm.rotations

    @property
    def places(self) -> list[int]:
        """By seat, the place in the line-up of whoever sits there."""
        seats, rotation = self.variant.seats, self.game % self.arm.rotations
        return [(seat + rotation) % seats for seat in range(seats)]

    @property
    def names(self) -> Sequence[str]:
        """What to call the players, by seat."""
        by_place = player_names(self.arm)
        return [by_place[place] for place in self.places]

    @property
    def people(self) -> list[int]:
        """The seats in which people sit."""
        line_up = self.arm.strategies
        return [seat for seat, place in enumerate(self.places) if is_person(line_up[place])]

    @property
    def is_finished(self) -> bool:
        """Whether the game has been played to its end."""
        return self._stepper.over and not self.failure

    @property
    def to_move(self) -> int | None:
        """The seat that is to move, or None once the game has ended or stopped."""
        return None if self._stepper.over or self.failure else int(self._stepper.view.seat)

    def view(self, seat: int) -> PlayerView:
        """The game as a seat knows it. The table shows the others' secrets once it is finished."""
        stepper = self._stepper
        return PlayerView(
            seat=seat,
            turn=stepper.view.turn,
            scene=self.host.scene(stepper, None if self.is_finished else seat),
            scores=scores_of(self.variant.game, stepper),
            log=self.log(seat),
            news_from=self._news_from.get(seat, 0),
            has_forbidden_moves=seat == self.to_move and bool(stepper.state.house.banning),
        )

    def log(self, seat: int) -> Sequence[str]:
        """What a person's seat has been told so far."""
        return tuple(self._logs.get(seat, ()))

    @property
    def stepper(self) -> Stepper:
        """The whole state, which may be looked at only in a game that no person plays."""
        assert not self.people
        return self._stepper

    def legal_moves(self, seat: int, begun: Choices = ()) -> list[LegalMove]:
        """A seat's moves, or the ways to go on with one that it has begun. Empty out of turn."""
        if seat != self.to_move:
            return []
        stepper, is_whole = self._stepper, len(begun) + 1 == self._parts_of_a_move
        with self._after(begun):
            return [
                LegalMove(
                    choices=(*begun, choice),
                    is_whole=is_whole,
                    kind=told["move"],
                    words=with_names(self.variant.game.say_move(told), self.names),
                    points=told.get("points", 0),
                    touches=self.host.touched_by(stepper, told),
                )
                for choice, told in enumerate(map(stepper.tell, range(stepper.state.n_moves)))
            ]

    def chances(self, seat: int, begun: Choices = ()) -> list[float]:
        """For each of `legal_moves`, the chance of winning that a trained player gives it.

        The game is then marked, since it no longer shows how people play by themselves.
        """
        if seat != self.to_move:
            return []
        rater = MoveRater(one_player(self.variant), self.variant.game, self._stepper)
        self._marks.add("with_chances")
        with self._after(begun):
            return rater.chances()

    def hint(self, seat: int, about: str = "") -> list[str]:
        """What is within a seat's reach, or the hint table's entry for `about`."""
        if seat != self.to_move:
            return []
        try:
            lines = self.host.hint(self._stepper, self._as_host_reads(about))
            return [with_names(line, self.names) for line in lines]
        except RefusedError as refusal:
            return [str(refusal)]

    def read_move(self, seat: int, typed: str) -> ParsedInput:
        """The moves that a seat's typed words could mean. RefusedError says why there is none."""
        if seat != self.to_move:
            raise RefusedError(NOT_LEGAL)
        try:
            read = self.host.read_move(self._stepper, self._as_host_reads(typed))
        except RefusedError:
            if rules := self._rules_forbidding(typed):
                raise RefusedError(" ".join(["That is forbidden.", *rules])) from None
            raise
        ways = [replace(way, words=with_names(way.words, self.names)) for way in read.ways]
        return replace(read, ways=ways)

    def apply(self, seat: int, move: Choices) -> None:
        """Make a seat's move. One that is illegal, or out of turn, changes nothing."""
        if seat != self.to_move or not self._is_legal(move):
            raise InputError(NOT_LEGAL)
        with self._stopping_on_error():
            self._make(move)

    def play_bot(self) -> None:
        """Let the strategy that is to move choose its move, and make it."""
        assert self.to_move is not None
        with self._stopping_on_error():
            self._make(self._bots.choose(self.places[self.to_move]))

    def can_take_back(self, seat: int) -> bool:
        """Whether a seat is to move, and has made a move of its own before."""
        own_part = self._stepper.history[self._inherited_moves :]
        return seat == self.to_move and any(made.seat == seat for made in own_part)

    def take_back(self, seat: int) -> None:
        """Undo a seat's last move and the replies to it, if `can_take_back` allows."""
        if self.can_take_back(seat):
            history = self._stepper.history
            last = max(number for number, made in enumerate(history) if made.seat == seat)
            self._marks.add("taken_back")
            self._restart([made.choices for made in history[:last]])

    def result(self) -> FinishedGame:
        """The game, once it is finished."""
        assert self.is_finished
        return FinishedGame(
            arm=self.arm,
            engine=self._engine,
            seed=self.seed,
            number=self.game,
            places=self.places,
            choices=[choice for made in self._stepper.history for choice in made.choices],
            outcome=outcome_of(self._stepper, self.variant),
            marks=sorted(self._marks),
        )

    @property
    def _bots(self) -> Bots:
        return self._bots_by_training[self.deal % len(self._bots_by_training)]

    def _restart(self, moves: Sequence[Choices]) -> None:
        """Deal the present game afresh, and make these moves."""
        rotation = self.game % self.arm.rotations
        stepper, names = self._stepper, self.names
        self.failure, self._logs, self._sealed = "", {seat: [] for seat in self.people}, []
        self._news_from = {}
        with self._stopping_on_error():
            stepper.deal(self.seed, self.deal, rotation)
            self._bots.begin_game(self.seed, self.game, rotation)
            for seat, log in self._logs.items():
                if say_events(stepper.opening_events, names, [seat]):
                    log.append(say_deal(stepper, names, [seat]))
            for move in moves:
                self._make(move)

    def _make(self, move: Choices) -> None:
        """Make a move, and tell each person what they could see of it."""
        move_filter = self.host.move_filter(self._stepper)
        self._sealed.append(self._stepper.decide(move))
        mover = self._sealed[-1].seat
        self._news_from[mover] = len(self._logs.get(mover, ()))
        if not self._sealed[-1].is_sealed:
            revealed, self._sealed = self._sealed, []
            for seat, log in self._logs.items():
                log.append(say_to_seat(self.variant.game, revealed, self.names, seat, move_filter))

    def _as_host_reads(self, typed: str) -> str:
        """A host's menu names seats, where a person sees and types the players' names."""
        stepper = self._stepper
        moves = map(stepper.tell, range(stepper.state.n_moves)) if self.host.has_menu else ()
        names_seats = any("to" in told for told in moves) and not typed.isdecimal()
        return with_seats(typed, self.names) if names_seats else typed

    def _is_legal(self, move: Choices) -> bool:
        if len(move) != self._parts_of_a_move:
            return False
        for part, choice in enumerate(move):
            with self._after(move[:part]):
                if not 0 <= choice < self._stepper.state.n_moves:
                    return False
        return True

    def _after(self, begun: Choices) -> AbstractContextManager[None]:
        """Within the block, the stepper lists the ways to go on with a move that is begun."""
        return self._stepper.trying(*begun) if begun else nullcontext()

    def _rules_forbidding(self, typed: str) -> list[str]:
        """The house rules without which the typed move would be legal, in words.

        A host knows only the game's own reasons, so a rule's ban is found by lifting it.
        """
        rules = say_house_rules(self.variant)
        numbers = range(len(rules))
        for lifted in [*([number] for number in numbers), numbers]:
            with suppress(RefusedError), self._stepper.allowing(lifted):
                self.host.read_move(self._stepper, typed)
                return [rules[number] for number in lifted]
        return []

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        try:
            yield
        except AssayError as error:
            self.failure = str(error)
            raise


def _has_search(arm: Arm) -> bool:
    return any(spec.built_in and spec.params.get("simulations") for spec in arm.strategies)
