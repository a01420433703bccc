"""Checks for the sections of one-file games."""

from tests.sql_checks.audit import exhibit, sentence
from tests.sql_checks.common import with_difference
from tests.sql_checks.rows import GAMES, MOVES

# In Pig, every turn that does not end by holding ends with a 1.
BUSTS = f"SELECT avg(turns) - (SELECT count(*) FROM m WHERE move = 'hold') / {GAMES} FROM g"
# In Scopa, a hand is 36 turns, and only a sweep is offered with points.
COUNTERS = {
    "busts": BUSTS,
    "hands": "SELECT avg(turns) / 36 FROM g",
    "sweeps": f"SELECT count(*) / {GAMES} FROM m WHERE points > 0",
}


@exhibit("counters-table")
def counters_table(point):
    query = COUNTERS[point.series.split()[0].lower()]
    return with_difference([arm.one(query) for arm in point.audit.main])


@sentence(rf"# (?P<counter>{'|'.join(COUNTERS)})(?= and|\.)")
def counter(_, arm, counter):
    return [arm.one(COUNTERS[counter])]


def made(arm, kind):
    return arm.one(f"SELECT count(*) FROM m WHERE move = '{kind.lower()}'")


@exhibit("move-kinds")
def move_kinds(point):
    return made(point.arm, point.key) / point.arm.one(f"SELECT {MOVES}")


@exhibit(r"move-kinds-table-\d+")
def move_kinds_table(point):
    arm, times = point.arm, made(point.arm, point.series)
    offered = arm.totals("moves_offered")[point.series.lower()]
    return times / arm.games, offered / arm.one(f"SELECT {MOVES}"), times / offered


@sentence(r"(?P<kind>roll|hold|capture|lay) \(#\)")
def move_share(_, arm, kind):
    return [made(arm, kind) / arm.one(f"SELECT {MOVES}")]


@exhibit(r"card-list-\d+")
def card_list(point):
    arm, card = point.arm, point.series
    return arm.worth[card], arm.totals("card_uses").get(card, 0) / arm.games


@sentence(r"moves name each card from # to # times a game")
def uses(_, arm):
    return [pick(arm.totals("card_uses").values()) / arm.games for pick in (min, max)]
