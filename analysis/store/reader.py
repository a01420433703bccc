"""Reading runs back: their plans, their totals, and any query."""

import json
from base64 import b64decode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from analysis.store.descriptions import described_game
from analysis.store.origins import command_of_old_run, origin_of_old_run
from analysis.store.packing import unpack
from sim.errors import InputError, unknown
from sim.games import find_game, game_names
from sim.model.file_cache import Choice
from sim.model.game import GameFile, GameSpec, Variant
from sim.model.house_rules import HouseRule
from sim.model.options import HOUSE_RULES
from sim.model.plan import Arm, Origin, Plan, Settings, StrategySpec
from sim.model.totals import SHORT_COUNTER, Count, Totals

GAME_FILE = "game file"  # the key of a one-file game's source among an arm's stored components
ORIGINAL = "file of "  # before a component's name, the key of the designer's original file

LIST_RUNS = """
    SELECT run, name, status, started, game_name AS game, arms, games, seed, title, command
    FROM runs JOIN (
        SELECT run, any_value(game_name) AS game_name, count(*) AS arms,
               coalesce(sum(total), 0)::BIGINT AS games
        FROM arms LEFT JOIN (SELECT run, arm, total FROM totals WHERE counter = 'games')
        USING (run, arm) GROUP BY run
    ) USING (run) ORDER BY run"""
# The default for code that was stored before it was marked as strict or not.
LENIENT: dict[str, Any] = {"is_strict": False}
FIRST_GAMES = "FROM game_rows WHERE run = ? AND arm = ? AND game < ? ORDER BY game"
PACKED = "SELECT arm, counter, key, smallest, width, buckets FROM total_rows"
ARM_TOTALS = f"{PACKED} WHERE run = $run AND arm = $arm ORDER BY rowid"
# The totals of the counters that have few keys.
SHORT_TOTALS = f"""
    {PACKED} SEMI JOIN (
        SELECT arm, counter FROM total_rows WHERE run = $run
        GROUP BY ALL HAVING count(*) <= {SHORT_COUNTER}
    ) USING (arm, counter) WHERE run = $run ORDER BY total_rows.rowid"""


@dataclass(frozen=True)
class StoredRun:
    """A run as the database has it: its plan, and how far it has been played."""

    number: int
    name: str | None
    status: str
    started: datetime
    version: str  # of Assay
    plan: Plan
    deals_done: Sequence[int]  # by arm
    rules_version: int  # of the game's engine


def find_run(connection: DuckDBPyConnection, wanted: int | str | None) -> int:
    """The number of a run given by number or name; of the latest, by default."""
    runs = connection.execute("SELECT run, name FROM runs ORDER BY run").fetchall()
    if not runs:
        raise InputError("The database has no runs yet. `assay run` plays one.")
    known = {str(key): int(run) for run, name in runs for key in (run, name) if key is not None}
    if wanted is None:
        return int(runs[-1][0])
    if str(wanted) not in known:
        raise unknown("run", str(wanted), known, "`assay runs` lists them.")
    return known[str(wanted)]


def read_run(connection: DuckDBPyConnection, wanted: int | str | None) -> StoredRun:
    """Read a run given by number or name, or the latest."""
    number = find_run(connection, wanted)
    try:
        return _stored_run(connection, number)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"Run {number} is damaged, and cannot be read: {error}") from None


def _stored_run(connection: DuckDBPyConnection, number: int) -> StoredRun:
    (run,) = records(connection, "FROM runs WHERE run = ?", [number])
    rows = records(connection, "FROM arms WHERE run = ? ORDER BY arm", [number])
    ledger = "SELECT arm, max(stop_deal) FROM chunks WHERE run = ? GROUP BY arm"
    done = dict(connection.execute(ledger, [number]).fetchall())

    @cache
    def source(digest: str) -> str:
        return str(records(connection, "FROM sources WHERE digest = ?", [digest])[0]["content"])

    component = cache(lambda digest: json.loads(source(digest)))

    settings = json.loads(run["settings"])

    @cache
    def game_named(name: str, file: GameFile | None) -> GameSpec:
        """A stored run's game. A built-in one is described afresh, to get its latest metrics."""
        if name in game_names():
            return find_game(name)
        return described_game(settings["games"][name], file)

    def arm(row: dict[str, Any]) -> Arm:
        digests = json.loads(row["components"]).items()
        components = {name: component(d) for name, d in digests if not name.startswith(ORIGINAL)}
        file = GameFile(**LENIENT | components.pop(GAME_FILE)) if GAME_FILE in components else None
        game = game_named(row["game_name"], file)
        rules = [HouseRule(**LENIENT | rule) for rule in components.pop(HOUSE_RULES, [])]
        theirs = {key for rule in rules for key in rule.settings}
        own = {key: value for key, value in json.loads(row["rules"]).items() if key not in theirs}
        players = [
            player | {key: source(player[key]) for key in player.keys() & {"source", "knowledge"}}
            for player in json.loads(row["players"])
        ]
        return Arm(
            number=row["arm"],
            variant=Variant(game, game.options.from_settings(own), components, rules),
            strategies=tuple(StrategySpec(**LENIENT | player) for player in players),
            variant_name=row["variant"],
            varied=json.loads(row["varied"]),
            line_up=row["line_up"],
            equal_length=row["equal_length"],
        )

    if "origin" in settings:
        command, origin = run["command"], Origin(**settings["origin"])
    else:
        command = command_of_old_run(number, run["command"], run["study"], rows[0]["players"])
        origin = origin_of_old_run(run["command"], command)
    plan = Plan(
        arms=[arm(row) for row in rows],
        deals=[row["planned_deals"] for row in rows],
        settings=Settings(**settings),
        command=command,
        origin=origin,
        **{key: run[key] for key in ("seed", "logged_games", "title", "study")},
    )
    return StoredRun(
        number=number,
        plan=plan,
        deals_done=[done.get(row["arm"], 0) for row in rows],
        rules_version=rows[0]["rules_version"],
        **{key: run[key] for key in ("name", "status", "started", "version")},
    )


def read_originals(connection: DuckDBPyConnection, run: int) -> dict[Choice, bytes]:
    """The designer's own sheets, with all their columns. Older runs have whole workbooks."""
    digests = {
        (name, json.loads(row["rules"])[name]): digest
        for row in records(connection, "SELECT rules, components FROM arms WHERE run = ?", [run])
        for key, digest in json.loads(row["components"]).items()
        if (name := key.removeprefix(ORIGINAL)) != key
    }
    query = "SELECT digest, content FROM sources WHERE digest IN ?"
    contents = dict(connection.execute(query, [["", *digests.values()]]).fetchall())
    try:
        return {choice: b64decode(contents[digest]) for choice, digest in digests.items()}
    except (ValueError, LookupError) as error:
        raise InputError(f"Run {run} is damaged, and its files cannot be read: {error}") from None


def read_totals(connection: DuckDBPyConnection, run: int, arm: int) -> Totals:
    return _totals_by_arm(connection, ARM_TOTALS, {"run": run, "arm": arm})[arm]


def read_short_totals(connection: DuckDBPyConnection, run: int) -> dict[int, Totals]:
    """Every arm's totals, without the counters that have many keys."""
    return _totals_by_arm(connection, SHORT_TOTALS, {"run": run})


def _totals_by_arm(connection: DuckDBPyConnection, query: str, values: Any) -> dict[int, Totals]:
    rows = connection.execute(query, values).fetchall()
    totals: dict[int, Totals] = defaultdict(dict)
    for (arm, counter), same in groupby(rows, key=itemgetter(0, 1)):
        by_key = {key: unpack(*packed) for _, _, key, *packed in same}
        totals[arm][counter] = Count(tuple(by_key), np.array(list(by_key.values())).T)
    return totals


def records(connection: DuckDBPyConnection, query: str, values: Any = None) -> list[dict[str, Any]]:
    """A query's rows as dicts."""
    result = connection.execute(query, values)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
