"""Storing a plan and its chunks, and naming runs."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import lru_cache, reduce
from itertools import groupby
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from analysis.store.database import transaction
from analysis.store.descriptions import describe
from analysis.store.packing import can_pack, pack, pack_games
from analysis.store.reader import GAME_FILE, ORIGINAL, read_totals
from analysis.store.schema import add_views, latest_version
from sim.errors import InputError
from sim.model.options import HOUSE_RULES
from sim.model.plan import Arm, Plan, Settings, StrategySpec
from sim.model.totals import Chunk, Columns, Totals, add_totals

NEXT_RUN = "SELECT coalesce(max(run), 0) + 1 FROM (SELECT run FROM runs UNION FROM deleted_runs)"
INSERT_MOVES = """
    INSERT INTO moves BY NAME
    SELECT $run AS run, $arm AS arm, * REPLACE (
        nullif(subject, '') AS subject,
        nullif(trick, -1) AS trick,
        nullif(second_choice, -1) AS second_choice)
    FROM incoming"""
INSERT_TOTALS = "INSERT INTO total_rows SELECT $run, $arm, * FROM incoming"
DELETE_CARD_TABLE = """
    DELETE FROM total_rows WHERE run = $run AND arm = $arm
    AND split_part(counter, '_', 1) IN ('table', 'without', 'plan')"""
UPDATE_STATUS = """
    UPDATE runs SET status = if(
        (SELECT sum(planned_deals) FROM arms WHERE run = $run)
        = (SELECT sum(stop_deal - first_deal) FROM chunks WHERE run = $run),
        'complete', 'incomplete')
    WHERE run = $run"""

LONGEST_NAME = 100


def store_plan(connection: DuckDBPyConnection, plan: Plan, version: str, name: str | None) -> int:
    """Store all that a run is played with, and give the run's number."""
    if name is not None:
        check_name(connection, name)
    with transaction(connection):
        add_views(connection, plan.game.name)
        ((run,),) = connection.execute(NEXT_RUN).fetchall()
        row = {
            "run": run,
            "status": "incomplete",
            "seed": plan.seed,
            "started": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
            "version": version,
            "schema_version": latest_version(),
            "name": name,
            "title": plan.title,
            "command": plan.command,
            "study": plan.study,
            "logged_games": plan.logged_games,
            "settings": _settings(plan),
        }
        _insert(connection, "INSERT INTO runs BY NAME FROM incoming", _columns([row]))
        sources: dict[str, str] = {}
        arms = [_arm_row(run, arm, plan.deals[arm.number], sources) for arm in plan.arms]
        _insert(connection, "INSERT INTO arms BY NAME FROM incoming", _columns(arms))
        _insert(
            connection,
            "INSERT INTO sources FROM incoming WHERE digest NOT IN (SELECT digest FROM sources)",
            _columns([{"digest": digest, "content": text} for text, digest in sources.items()]),
        )
    return int(run)


def replan(connection: DuckDBPyConnection, run: int, deals: Sequence[int]) -> None:
    """Give a run's arms new numbers of deals to reach."""
    with transaction(connection):
        _set_deals(connection, run, deals)


def revise_plan(connection: DuckDBPyConnection, run: int, plan: Plan) -> None:
    """Store new numbers of deals together with the command and settings that account for them."""
    with transaction(connection):
        update = "UPDATE runs SET command = ?, settings = ? WHERE run = ?"
        connection.execute(update, [plan.command, _settings(plan), run])
        _set_deals(connection, run, plan.deals)


def amend_settings(connection: DuckDBPyConnection, run: int, more: Settings) -> None:
    """Add to a run's stored settings those fields of `more` that are set."""
    query, update = (
        "SELECT settings FROM runs WHERE run = ?",
        "UPDATE runs SET settings = ? WHERE run = ?",
    )
    for (stored,) in connection.execute(query, [run]).fetchall():
        settings = json.loads(stored) | more.model_dump(exclude_unset=True)
        connection.execute(update, [_json(settings), run])


def store_chunks(connection: DuckDBPyConnection, run: int, chunks: Sequence[Chunk]) -> None:
    """Store consecutive chunks of one arm, all or nothing.

    That is their games and moves, the arm's new totals, and a row of the table `chunks`, which
    records the deals that are done.
    """
    arm = {"run": run, "arm": chunks[0].arm}
    stored = read_totals(connection, run, chunks[0].arm) if chunks[0].deals.start else {}
    totals = _with_stored(reduce(add_totals, (chunk.totals for chunk in chunks)), stored)
    with transaction(connection):
        _insert_games(connection, [chunk.games for chunk in chunks if chunk.games], arm)
        if logged := [chunk.moves for chunk in chunks if chunk.moves]:
            _insert(connection, INSERT_MOVES, _joined(logged), arm)
        connection.execute("DELETE FROM total_rows WHERE run = $run AND arm = $arm", arm)
        _insert(connection, INSERT_TOTALS, _total_rows(totals), arm)
        seconds = sum(chunk.seconds for chunk in chunks)
        ledger = [run, chunks[0].arm, chunks[0].deals.start, chunks[-1].deals.stop, seconds]
        connection.execute("INSERT INTO chunks VALUES (?, ?, ?, ?, ?)", ledger)
        connection.execute(UPDATE_STATUS, {"run": run})


def store_card_table(connection: DuckDBPyConnection, run: int, arm: int, totals: Totals) -> None:
    """Store the totals of an arm's card table, in place of any that it had."""
    where = {"run": run, "arm": arm}
    with transaction(connection):
        connection.execute(DELETE_CARD_TABLE, where)
        _insert(connection, INSERT_TOTALS, _total_rows(totals), where)


def _insert_games(connection: DuckDBPyConnection, parts: Sequence[Columns], arm: Any) -> None:
    for table, same in groupby(parts, _table_for):
        rows = _joined([pack_games(each) if table == "packed_game_rows" else each for each in same])
        insert = f"INSERT INTO {table} BY NAME SELECT $run AS run, $arm AS arm, * FROM incoming"
        _insert(connection, insert, rows, arm)


def _table_for(games: Columns) -> str:
    if games.keys() & {"teams", "factions"}:
        return "team_game_rows"
    return "packed_game_rows" if can_pack(games) else "wide_game_rows"


def _set_deals(connection: DuckDBPyConnection, run: int, deals: Sequence[int]) -> None:
    update = "UPDATE arms SET planned_deals = $deals[arm + 1] WHERE run = $run"
    connection.execute(update, {"run": run, "deals": list(deals)})
    connection.execute(UPDATE_STATUS, {"run": run})


def _arm_row(run: int, arm: Arm, deals: int, sources: dict[str, str]) -> dict[str, Any]:
    """An arm's row of `arms`. Its long texts are added to `sources`, and named by their digests."""

    def digest(content: str) -> str:
        return sources.setdefault(content, hashlib.sha256(content.encode()).hexdigest())

    game = arm.variant.game
    components = {name: digest(_json(rows)) for name, rows in arm.variant.components.items()}
    components |= {
        ORIGINAL + n: digest(_as_text(file)) for n, file in arm.variant.originals.items()
    }
    if game.file:
        components[GAME_FILE] = digest(_json(asdict(game.file)))
    if rules := arm.variant.house_rules:
        components[HOUSE_RULES] = digest(_json(list(map(asdict, rules))))
    return {
        "run": run,
        "arm": arm.number,
        "game_name": game.name,
        "rules": _json(arm.variant.rules),
        "strategies": arm.strategy_names,
        "variant": arm.variant_name,
        "varied": _json(arm.varied),
        "line_up": arm.line_up,
        "equal_length": arm.equal_length,
        "seats": arm.variant.seats,
        "rotations": arm.rotations,
        "planned_deals": deals,
        "rules_version": game.version,
        "endings": list(arm.variant.endings),
        "components": _json(components),
        "players": _json([_player(spec, digest) for spec in arm.strategies]),
        "is_cooperative": arm.variant.is_cooperative,
        "team_names": _json(game.teams) if arm.variant.has_teams else None,
        "faction_names": _json(game.factions) if game.factions else None,
    }


@lru_cache(4)
def _as_text(file: bytes) -> str:
    return b64encode(file).decode()


def _player(spec: StrategySpec, digest: Callable[[str], str]) -> dict[str, Any]:
    texts = {"source": digest(spec.source)}
    texts |= {"knowledge": digest(spec.knowledge)} if spec.knowledge else {}
    return {key: value for key, value in asdict(spec).items() if key != "knowledge"} | texts


def _settings(plan: Plan) -> str:
    games = {arm.variant.game.name: arm.variant.game for arm in plan.arms}
    descriptions = {name: describe(game) for name, game in games.items()}
    settings = plan.settings.model_dump(exclude_unset=True)
    return _json(settings | {"games": descriptions, "origin": plan.origin.model_dump()})


def _with_stored(new: Totals, stored: Totals) -> Totals:
    """New and stored totals added, in the engine's order. Stored ones lack their zero keys."""
    totals = add_totals(stored, new)
    return {counter: totals[counter] for counter in new | stored}


def _total_rows(totals: Totals) -> Columns:
    parts = []
    for counter, count in totals.items():
        kept = count.without_zeros()
        by_key, keys = kept.values.T, np.array(kept.keys, object)
        named = {"counter": np.full(len(keys), counter, object), "key": keys}
        parts.append({**named, "total": by_key.sum(axis=1), **pack(by_key)})
    return _joined(parts)


def _joined(parts: Sequence[Columns]) -> Columns:
    return (
        {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        if parts[1:]
        else parts[0]
    )


def _columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    return {name: np.fromiter((row[name] for row in rows), object) for name in rows[0]}


def _insert(connection: DuckDBPyConnection, query: str, rows: Columns, values: Any = None) -> None:
    """Run a query in which the table `incoming` stands for `rows`."""
    connection.register("incoming", rows)
    connection.execute(query, values)
    connection.unregister("incoming")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def check_spelling(name: str) -> None:
    """Refuse a name that could not find its run again."""
    if not name.strip():
        raise InputError("A run's name cannot be empty.")
    if re.fullmatch(r"[+-]?\d+", name.strip()):
        raise InputError(f"A run cannot be named '{name}': that would be read as a run's number.")
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"A run's name is one line of up to {LONGEST_NAME} printable characters.")


def check_name(connection: DuckDBPyConnection, name: str, run: int | None = None) -> None:
    """Refuse a name that is malformed, or that a run other than `run` has."""
    check_spelling(name)
    others = "SELECT run FROM runs WHERE name = ? AND run IS DISTINCT FROM ?"
    if taken := connection.execute(others, [name, run]).fetchall():
        raise InputError(f"Run {taken[0][0]} is already named '{name}'. Choose another name.")


def name_run(connection: DuckDBPyConnection, run: int, name: str | None) -> None:
    """Name a run, or with None remove its name."""
    if name is not None:
        check_name(connection, name, run)
    connection.execute("UPDATE runs SET name = ? WHERE run = ?", [name, run])
