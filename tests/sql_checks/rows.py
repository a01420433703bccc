"""One arm's stored rows, and the SQL for the figures that every game has."""

import json
from functools import cached_property

import duckdb

# `won` has a row for each winner of a game, with their share of the win.
TABLES = """
    WITH g AS (FROM games WHERE arm = {arm}), m AS (FROM moves WHERE arm = {arm}),
    t AS (FROM totals WHERE arm = {arm}),
    won AS (
        SELECT game, seat, 1 / len(winners) AS share,
               strategies[(seat + rotation) % seats + 1] AS strategy
        FROM g JOIN arms USING (arm), unnest(winners) AS winner(seat)
    )"""


def total(counter, key=None):
    """SQL for a counter's total: of one key, or of all."""
    of_key = "" if key is None else f" AND key = '{key}'"
    return f"(SELECT coalesce(sum(total), 0) FROM t WHERE counter = '{counter}'{of_key})"


GAMES, MOVES = "(SELECT count(*) FROM g)", "(SELECT count(*) FROM m)"
TURNS = "(SELECT sum(turns) FROM g)"
METRICS = {
    "turns": "SELECT avg(turns) FROM g",
    "rounds": "SELECT avg(turns / len(scores)) FROM g",
    "scoring_turns": "SELECT avg(scoring_turns) FROM g",
    "scoring_rate": "SELECT sum(scoring_turns) / sum(turns) FROM g",
    "lead_changes": "SELECT avg(lead_changes) FROM g",
    "lead_change_rate": "SELECT sum(lead_changes) / sum(turns / len(scores)) FROM g",
    "draw_rate": "SELECT avg((winner IS NULL)::INT) FROM g",
    "margin": """
        SELECT avg(coalesce(
            scores[winner + 1] - list_max(scores[:winner] || scores[winner + 2:]), 0
        )) FROM g""",
    "options": "SELECT avg(options) FROM m",
    "comeback_rate": f"SELECT {total('comebacks')} / {total('comeback_games')}",
    "decided_at": f"SELECT {total('decided_at')} / 1e9 / count(winner) FROM g",
    "settled_at": f"SELECT {total('settled_at')} / 1e9 / count(winner) FROM g",
    "rich_choice_rate": f"SELECT {total('rich_decisions')} / {MOVES}",
    "open_rate": f"SELECT {total('open_decisions')} / {MOVES}",
    "telling_rate": f"SELECT {total('telling_decisions')} / {MOVES}",
    "early_leader_wins": f"SELECT {total('early_leads_won')} / {total('early_leads')}",
    "hand_only_rate": f"SELECT {total('captures_from_hand_alone')} / {total('captures')}",
}
# The least-squares slope of winning on a card's copies, within seats.
WORTH = f"""
    SELECT card, sum(xy - x * y / {GAMES}) / sum(xx - x * x / {GAMES}) FROM (
        SELECT split_part(key, ':', 1)::INT AS seat, split_part(key, ':', 2) AS card,
               sum(total * (counter = 'opening_copies')::INT) AS x,
               sum(total * (counter = 'opening_copies_squared')::INT) AS xx,
               sum(total * (counter = 'opening_wins')::INT) / 420 AS xy
        FROM t WHERE starts_with(counter, 'opening_') GROUP BY ALL
    ) JOIN (SELECT seat, sum(share) AS y FROM won GROUP BY seat) USING (seat) GROUP BY card"""


def copy_of(path):
    """The tables of a database of one run, in memory, where hundreds of small queries are quick."""
    connection = duckdb.connect(config={"threads": 1})
    connection.sql(f"ATTACH '{path}' AS stored (READ_ONLY)")
    for table in ("arms", "games", "moves", "totals", "sources"):
        connection.sql(f"CREATE TABLE {table} AS FROM stored.{table}")
    connection.sql("DETACH stored")
    return connection


class Rows:
    """In its queries, `g`, `m` and `t` are the arm's games, moves and totals."""

    def __init__(self, connection, number):
        self.connection, self.number, self._answers = connection, number, {}
        columns = "game_name, rules, strategies, seats, components"
        ((self.game, rules, self.strategies, self.seats, digests),) = self.all(
            f"SELECT {columns} FROM arms WHERE arm = {number}"
        )
        self.rules, self._digests = json.loads(rules), json.loads(digests)
        self.games = self.one(f"SELECT {GAMES}")
        assert self.one("SELECT sum(decisions) FROM g") == self.one(f"SELECT {MOVES}")

    def all(self, query):
        if query not in self._answers:
            tables = TABLES.format(arm=self.number)
            self._answers[query] = self.connection.sql(f"{tables} FROM ({query})").fetchall()
        return self._answers[query]

    def one(self, query):
        ((value,),) = self.all(query)
        return value

    def by(self, query):
        return dict(self.all(query))

    def totals(self, counter):
        return self.by(f"SELECT key, total FROM t WHERE counter = '{counter}'")

    def component(self, name):
        query = f"SELECT content FROM sources WHERE digest = '{self._digests[name]}'"
        return json.loads(self.one(query))

    def metric(self, name):
        return self.one(METRICS[name])

    def seat_wins(self, seat):
        return self.one(f"SELECT coalesce(sum(share), 0) / {GAMES} FROM won WHERE seat = {seat}")

    def wins(self, strategy):
        """For one of its seats."""
        wins = self.by("SELECT strategy, sum(share) FROM won GROUP BY strategy").get(strategy, 0)
        return wins / self.games / self.strategies.count(strategy)

    @cached_property
    def worth(self):
        return self.by(WORTH)


def ratio(top, bottom):
    return top / bottom if bottom else None
