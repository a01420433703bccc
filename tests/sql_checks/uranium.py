"""Checks for Uranium's own sections."""

from collections import Counter

from tests.sql_checks.audit import exhibit, sentence
from tests.sql_checks.common import wins_by_seat
from tests.sql_checks.rows import GAMES, TURNS, ratio, total

BUILDS = """(
    SELECT game, seat, subject AS atom, ceil(turn / len(scores)) AS round,
           seat IN winners AS is_winner, ending,
           row_number() OVER (PARTITION BY game, seat ORDER BY step) AS nth
    FROM m JOIN g USING (game) WHERE move = 'build')"""
GOALS = f"(SELECT game, min(round) AS round FROM {BUILDS} WHERE atom = 'U' GROUP BY game)"
ROUTES = f"(FROM {BUILDS} WHERE is_winner AND ending = 'goal')"
ROUNDS_TO_GOAL = f"SELECT avg(round) FROM {GOALS}"
STUCK = f"SELECT count(*) / {TURNS} FROM m WHERE options = 0"
PAWNS_RUN_OUT = f"SELECT {total('pawnless_games')} / {GAMES}"


def with_seats(audit, seats):
    return next(arm for arm in audit.arms if arm.seats == int(seats))


@exhibit("first-seat")
def first_seat(point):
    return with_seats(point.audit, point.key).seat_wins(0) * point.key


@sentence(r"# is fair, and # is twice as many wins")
def fair_shares(*_):
    return 1, 2


@exhibit("race-draws")
def race_draws(point):
    return with_seats(point.audit, point.key).metric("draw_rate")


@exhibit("race-rounds|stuck-turns|pawns")
def by_seats(point):
    queries = {"race-rounds": ROUNDS_TO_GOAL, "stuck-turns": STUCK, "pawns": PAWNS_RUN_OUT}
    return with_seats(point.audit, point.key).one(queries[point.exhibit.id])


@exhibit("goal-rounds")
def goal_rounds(point):
    return point.arm.one(f"SELECT count(*) / {GAMES} FROM {GOALS} WHERE round <= {point.key}")


@exhibit("race-table")
def race_table(point):
    arm = with_seats(point.audit, point.key["Players"])
    return (
        arm.seats,
        arm.one(ROUNDS_TO_GOAL),
        arm.metric("draw_rate"),
        *wins_by_seat(arm, point.key),
    )


@sentence(
    r"(?P<seats>\d) players build U in round # on average. The seats win #, #, # and # in order "
    r"of play, and # of games are drawn"
)
def race(audit, _, seats):
    arm = with_seats(audit, seats)
    return arm.one(ROUNDS_TO_GOAL), *map(arm.seat_wins, range(4)), arm.metric("draw_rate")


@sentence(r"the winner needs only # turns")
def short_race(_, arm):
    return [arm.one(ROUNDS_TO_GOAL)]


@sentence(
    r"(?P<seats>\d) players can build nothing in # of turns. Someone places their last pawn in # "
    r"of games, and # of turns"
)
def stuck(audit, _, seats):
    arm = with_seats(audit, seats)
    pawnless = f"SELECT {total('pawnless_turns')} / {TURNS}"
    return arm.one(STUCK), arm.one(PAWNS_RUN_OUT), arm.one(pawnless)


def atoms(arm, figure):
    return arm.by(f"SELECT atom, {figure} FROM {BUILDS} GROUP BY atom")


def shares_of_games(arm):
    return atoms(arm, f"count(DISTINCT game) / {GAMES}")


@exhibit(r"atoms-built-\d+")
def atoms_built(point):
    return shares_of_games(point.arm).get(point.key)


@exhibit(r"atoms-when-\d+")
def atoms_when(point):
    return atoms(point.arm, "avg(round)").get(point.key)


@exhibit(r"atom-list-\d+")
def atom_list(point):
    arm, atom = point.arm, point.series
    figures = (atoms(arm, figure).get(atom) for figure in ("avg(round)", "avg(is_winner::INT)"))
    return shares_of_games(arm).get(atom, 0), *figures


@sentence(
    r"a game builds # atoms, on a board of #. Short of the goal, the most games see "
    r"\w+ \(#\), \w+ \(#\) and \w+ \(#\). Never built in # games"
)
def commonest_atoms(_, arm):
    shares = sorted(share for atom, share in shares_of_games(arm).items() if atom != "U")
    builds = arm.one(f"SELECT count(*) / {GAMES} FROM {BUILDS}")
    return builds, len(arm.component("board")), *shares[:-4:-1], arm.games


def at_step(arm, ordinal):
    """The shares of winners by what they built as their 1st, 2nd… atom."""
    winners = f"(SELECT count(DISTINCT (game, seat)) FROM {ROUTES})"
    query = f"SELECT atom, count(*) / {winners} FROM {ROUTES} WHERE nth = {ordinal[:-2]} GROUP BY 1"
    return Counter(arm.by(query))


@exhibit(r"route-\d+")
def route(point):
    rows = {atom["element"]: f"Row {atom['period']} " for atom in point.arm.component("board")}
    rows["U"] = "The goal"
    shares = at_step(point.arm, point.key).items()
    return sum(share for atom, share in shares if point.series.startswith(rows[atom])) or None


@exhibit(r"route-atoms-\d+")
def route_atoms(point):
    shares = at_step(point.arm, point.series)
    return shares.total(), *(share for _, share in shares.most_common(3))


@sentence(r"winner builds # atoms, the goal included, and most often begins with (?P<atom>\w+) \(#")
def route_length(_, arm, atom):
    first = at_step(arm, "1st")
    assert first[atom] == max(first.values())
    return arm.one(f"SELECT count(*) / count(DISTINCT (game, seat)) FROM {ROUTES}"), first[atom]


@exhibit(r"stars-\d+")
def stars(point):
    key = "none" if point.key == "No star" else point.key.replace("×", "")
    return point.arm.totals("goal_star_sets")[key] / point.arm.one(f"SELECT count(*) FROM {GOALS}")


@sentence(r"a ×(?P<star>\d+) star in #")
def star_holders(_, arm, star):
    sets = arm.totals("goal_star_sets")
    holders = sum(games for held, games in sets.items() if star in held.split())
    return [ratio(holders, arm.one(f"SELECT count(*) FROM {GOALS}"))]


@exhibit("worth-(protons|neutrons)")
def worth_by_value(point):
    side = point.exhibit.id.removeprefix("worth-")
    return point.arm.worth[f"{point.key.split()[1]} {side}"]
