"""Playing stored games again, and checking that they come out as they were stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from analysis.store.database import Database
from analysis.store.reader import StoredRun, read_run, records
from assay.play.chances import MoveRater
from assay.play.narration import house_remarks
from assay.runner.resumption import playable
from assay.runner.training import one_player
from sim.errors import AssayError, InputError
from sim.model.game import Variant
from sim.model.knowledge import players_in
from sim.model.plan import Arm, has_people
from sim.model.totals import FACTION_BITS, TEAM_BITS, unpacked
from sim.play.dealer import Dealer
from sim.play.stepper import Decision, Stepper
from sim.words import listing
from strategies.jobs import job_maker
from strategies.specs import check_stored

JsonObject = dict[str, Any]

GAMES_AT_ONCE = 1000
# The parts of a replayed outcome that must match its row of `games`.
COMPARED = ("scores", "winners", "ending", "turns")
# The range is what lets DuckDB skip the rest of a large run.
SOME_GAMES = "WHERE run = $run AND arm = $arm AND game BETWEEN $first AND $last AND game IN $games"


@dataclass(frozen=True)
class Replay:
    """A stored game that has come out the same again."""

    replayer: "Replayer"
    game: int
    decisions: Sequence[Decision]
    outcome: JsonObject

    @property
    def players(self) -> list[str]:
        """The names of the strategies, by seat."""
        arm = self.replayer.arm
        rotation = self.game % arm.rotations
        return arm.strategy_names[rotation:] + arm.strategy_names[:rotation]

    def as_record(self) -> JsonObject:
        """The game as `assay replay --json` prints it."""
        variant = self.replayer.arm.variant
        return {
            "game_name": variant.game.name,
            "game": self.game,
            "rules": variant.rules,
            "strategies": self.players,
            **self.replayer.rewind(self.game).piles,
            "moves": list(map(self._move_record, self.decisions)),
            **self.outcome,
        }

    def _move_record(self, made: Decision) -> JsonObject:
        seats = [f"seat {seat}" for seat in range(len(self.players))]
        remarks = house_remarks(self.replayer.arm.variant.game, made, seats)
        record = {"seat": made.seat, **made.told, "options": made.options}
        key = "said" if self.replayer.arm.variant.game.has_own_remarks else "house_rules"
        return record | ({key: remarks} if remarks else {})


class Replayer:
    """Replays the games of one stored arm, one at a time."""

    def __init__(self, database: Database, run: StoredRun, arm: Arm, trust_source: bool) -> None:
        self.database, self.run, self._trust = database, run, trust_source
        self.arm = playable(run, arm, trust_source)
        self.knowledge = next(filter(None, (spec.knowledge for spec in arm.strategies)), "")

    @cached_property
    def _stepper(self) -> Stepper:
        variant, restrictions = self.arm.variant, [s.restrictions for s in self.arm.strategies]
        stepper = Stepper(variant.game.engine(variant), restrictions)
        stepper.state.may_be_cut_off = True  # as the run may have done
        return stepper

    def rater(self, game: int) -> MoveRater | None:
        """What rates a game's moves, if there is a trained player: the one that played its deal."""
        if not (players := players_in(self.knowledge)):
            return None
        player = players[game // self.arm.rotations % len(players)]
        return MoveRater(player, self.arm.variant.game, self._stepper)

    def rewind(self, game: int) -> Stepper:
        """Deal a game again on the arm's stepper, which all its replays share, and return that."""
        self._stepper.deal(self.run.plan.seed, *divmod(game, self.arm.rotations))
        return self._stepper

    def replay(self, games: Sequence[int]) -> Iterator[Replay]:
        """Apply the games' stored moves; a game that has none is played again."""
        for first in range(0, len(games), GAMES_AT_ONCE):
            batch = games[first : first + GAMES_AT_ONCE]
            results, moves = self._read(batch)
            if unlogged := [game for game in batch if game not in moves]:
                moves = self._play_again(unlogged) | moves
            for game in batch:
                yield self._checked(game, moves[game], results.get(game))

    def mismatch(self, game: int) -> AssayError:
        return AssayError(
            f"Game {game} of arm {self.arm.number} does not come out as run {self.run.number} "
            "stored it. The engine, a strategy or the database has changed since, so it is not "
            "shown."
        )

    def _read(
        self, games: Sequence[int]
    ) -> tuple[dict[int, JsonObject], dict[int, list[JsonObject]]]:
        """The stored rows of some games, and of their moves, each by the game's number."""
        arm = {"run": self.run.number, "arm": self.arm.number}
        span = arm | {"first": games[0], "last": games[-1], "games": list(games)}
        with self.database.reading() as connection:
            results = records(connection, f"FROM games {SOME_GAMES}", span)
            moves = records(connection, f"FROM moves {SOME_GAMES} ORDER BY game, step", span)
        return {row["game"]: row for row in results}, _by_game(moves)

    def _play_again(self, games: Sequence[int]) -> dict[int, list[JsonObject]]:
        arm = self.arm
        if has_people(arm):
            raise AssayError(f"People played game {games[0]}, and its moves are not stored.")
        for spec in arm.strategies:
            check_stored(spec, trust_source=self._trust)
        deals = range(games[0] // arm.rotations, games[-1] // arm.rotations + 1)
        job = job_maker(self.run.plan.seed, logged_games=deals.stop * arm.rotations)(arm)
        columns = Dealer(job).play(deals).moves or {}
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return _by_game([dict(zip(columns, row, strict=True)) for row in rows])

    def _checked(self, game: int, moves: Sequence[JsonObject], result: JsonObject | None) -> Replay:
        stepper = self.rewind(game)
        try:
            agrees = all(_is_as_stored(stepper.decide(choices_of(row)), row) for row in moves)
        except IndexError:
            agrees = False
        if not (agrees and stepper.over):
            raise self.mismatch(game)
        outcome = outcome_of(stepper, self.arm.variant)
        played = {name: outcome[name] for name in COMPARED} | {"decisions": len(moves)}
        if result and result | played != result:
            raise self.mismatch(game)
        return Replay(self, game, stepper.history, outcome)


def find_replays(
    database: Database,
    wanted: int | str | None,
    arm_number: int,
    games: range,
    trust_source: bool,
    chances: bool = False,
) -> Iterator[Replay]:
    """Replay some games of a stored arm.

    With `chances`, a player is trained to rate the moves, if none took part.
    """
    with database.reading() as connection:
        run = read_run(connection, wanted)
        arm = _find_arm(run, arm_number)
        played = _find_games(connection, run, arm, games)
    replayer = Replayer(database, run, arm, trust_source)
    if chances and not replayer.knowledge:
        replayer.knowledge = one_player(replayer.arm.variant)
    return replayer.replay(played)


def choices_of(move: JsonObject) -> list[int]:
    """The choices in a row of `moves`. A missing first one becomes -1, which is never legal."""
    first, second = move["choice"], move["second_choice"]
    return [-1 if first is None else first, *([] if second in (None, -1) else [second])]


def outcome_of(stepper: Stepper, variant: Variant) -> JsonObject:
    """The result of a finished game, with each seat's team and faction where it has one."""
    game, state, seats = variant.game, stepper.state, range(variant.seats)
    outcome = {
        "scores": stepper.view.scores.tolist(),
        "winner": stepper.winners[0] if len(stepper.winners) == 1 else None,
        "winners": stepper.winners,
        "ending": variant.endings[state.ending],
        "turns": stepper.view.turn,
    }
    if variant.has_teams:
        outcome["teams"] = [game.teams[unpacked(state.teams, TEAM_BITS, s)] for s in seats]
    if game.factions:
        dealt = (unpacked(state.factions, FACTION_BITS, seat) for seat in seats)
        outcome["factions"] = [game.factions[faction] for faction in dealt]
    return outcome


def _is_as_stored(made: Decision, row: JsonObject) -> bool:
    stored = made.stored
    return (
        all(getattr(made, name) == row[name] for name in ("seat", "turn", "points", "options"))
        and (stored.move, stored.cards) == (row["move"], row["cards"])
        and stored.subject == (row["subject"] or None)
        and stored.trick == (None if row["trick"] == -1 else row["trick"])
    )


def _find_arm(run: StoredRun, number: int) -> Arm:
    arms = run.plan.arms
    if not 0 <= number < len(arms):
        raise InputError(
            f"Run {run.number} has no arm {number}. Its arms are 0 to {len(arms) - 1}."
        )
    return arms[number]


def _find_games(
    connection: DuckDBPyConnection, run: StoredRun, arm: Arm, games: range
) -> Sequence[int]:
    if not games:
        raise InputError(f"The range {games.start}:{games.stop} is empty: it leaves out its end.")
    deals, lacks = run.deals_done[arm.number], f"Arm {arm.number} of run {run.number} has no game"
    if has_people(arm) and deals:
        # People play each deal once, so their games' numbers have gaps.
        query = "SELECT game FROM game_rows WHERE run = ? AND arm = ? ORDER BY game"
        played = [
            game for (game,) in connection.execute(query, [run.number, arm.number]).fetchall()
        ]
        if found := [game for game in played if game in games]:
            return found
        raise InputError(f"{lacks} {games.start}. It has only {listing(played, most=20)}.")
    stop = deals * arm.rotations
    if games.start < 0 or games.stop > stop:
        missing = games.start if games.start < 0 else max(games.start, stop)
        has = f"Its games are 0 to {stop - 1}." if stop else "It has not played any."
        raise InputError(f"{lacks} {missing}. {has}")
    return games


def _by_game(moves: Sequence[JsonObject]) -> dict[int, list[JsonObject]]:
    by_game = defaultdict(list)
    for move in moves:
        by_game[move["game"]].append(move)
    return dict(by_game)
