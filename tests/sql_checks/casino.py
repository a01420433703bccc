"""Checks for Chemical Casino's own sections."""

import csv
import re
from collections import Counter
from functools import cache
from itertools import accumulate, combinations
from math import log
from statistics import median

from scipy.stats import multivariate_hypergeom

from analysis.report.exhibits import PeriodicTable
from sim.games.casino.formulas import atoms_of
from tests.helpers.processes import ROOT
from tests.sql_checks.audit import exhibit, sentence
from tests.sql_checks.common import MINUTES_PER_TURN, ends
from tests.sql_checks.rows import GAMES, ratio, total

# A seat that has run out of cards is passed over, and plays no turn.
TURNS = "(SELECT count(DISTINCT (game, turn)) FROM m WHERE turn > 0)"
TRICKS = "(FROM m WHERE subject IS NOT NULL)"
# An upgrade names its trick by number, and tricks are numbered in the order of their capture.
UPGRADES = f"""(
    FROM (
        SELECT subject AS high, points, move, lag(subject) OVER life AS low,
               seat = lag(seat) OVER life AS is_own
        FROM (
            SELECT *, coalesce(trick, count(*) FILTER (move = 'capture') OVER (
                PARTITION BY game ORDER BY step) - 1) AS number
            FROM {TRICKS}
        ) WINDOW life AS (PARTITION BY game, number ORDER BY step)
    ) WHERE move = 'upgrade')"""
BEST_TRICKS = """(
    SELECT max(points) AS best, any_value(scores[winner + 1]) AS score,
           any_value(list_max(scores) - list_min(scores)) AS margin
    FROM m JOIN g USING (game) WHERE seat = winner GROUP BY game)"""
BIG_TRICK = f"SELECT [sum(best) / sum(score), avg((best > margin)::INT)] FROM {BEST_TRICKS}"
RUNS_OUT = "SELECT avg((ending = 'cards')::INT) FROM g"
SOURCES = {
    "Upgrading one's own trick": f"SELECT sum(points) FROM {UPGRADES} WHERE is_own",
    "Upgrading a rival's trick": f"SELECT sum(points) FROM {UPGRADES} WHERE NOT is_own",
    "The dealer's opening": "SELECT sum(points) FROM m WHERE turn = 0",
    "Card values": f"SELECT {total('point_sources', 'card values')}",
    "Atom bonus": f"SELECT {total('point_sources', 'atom bonus')}",
    "Trick bonus": f"SELECT {total('point_sources', 'trick bonus')}",
    "Final scores": "SELECT sum(list_sum(scores)) FROM g",
}
RARE = 0.002


@cache
def data(name):
    text = (ROOT / "data/casino" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def crust(element):
    return next(float(r["atom_share"]) for r in data("abundance.csv") if r["symbol"] == element)


# The deck


@cache
def deck(arm, column="count"):
    return {card["element"]: card[column] for card in arm.component("deck") if card["count"]}


def of_deck(arm, element):
    return deck(arm)[element] / sum(deck(arm).values())


def per_card(arm, counter, element):
    count, drawn = (arm.totals(f"element_{name}").get(element, 0) for name in (counter, "drawn"))
    return ratio(count, drawn)


@exhibit("abundance")
def abundance(point):
    return crust(point.key) if "crust" in point.series else of_deck(point.arm, point.key)


@exhibit("values")
def values(point):
    return deck(point.arm, "value")[point.key]


@sentence(r"(?P<first>\w+) is # of the cards and # of the atoms .*? (?P<other>\w+) is # times as")
def against_nature(_, arm, first, other):
    return of_deck(arm, first), crust(first), of_deck(arm, other) / crust(other)


@exhibit(r"card-worth-\d+")
def card_worth(point):
    """One-file games have this chart too, as bars. A periodic table shows percentage points."""
    return point.arm.worth[point.key] * (100 if isinstance(point.exhibit, PeriodicTable) else 1)


@exhibit(r"card-fates-\d+")
def card_fates(point):
    fates = {"In a trick": "scored", "In a hand": "left_in_hand", "On the table": "left_on_table"}
    return per_card(point.arm, fates[point.series], point.key)


@exhibit(r"elements-\d+")
def elements(point):
    arm, element = point.arm, point.series
    return (
        arm.worth[element],
        deck(arm)[element],
        deck(arm, "value")[element],
        of_deck(arm, element),
        crust(element),
        arm.totals("element_drawn")[element] / arm.games,
        per_card(arm, "scored", element),
    )


@exhibit(r"element-waits-\d+")
def element_waits(point):
    arm, element = point.arm, point.series
    trails = arm.by("SELECT cards, count(*) FROM m WHERE move = 'trail' GROUP BY cards")
    counters = ("left_in_hand", "left_on_table", "hand_turns", "table_turns")
    waits = (per_card(arm, counter, element) for counter in counters)
    return trails.get(element, 0) / arm.totals("element_drawn")[element], *waits


@sentence(r"(?P<cards>\w+ \(.+) seldom ends? up in a trick, against # .* That is # of the deck")
def dead_cards(audit, arm, cards):
    dead = dict(re.findall(r"(\w+) \((\S+%)\)", cards))
    audit.compare(cards, dead.values(), [per_card(arm, "scored", element) for element in dead])
    return *cards_scored(audit, arm), sum(of_deck(arm, element) for element in dead)


@sentence(r"# of the cards drawn")
def cards_scored(_, arm):
    return [arm.one(f"SELECT {total('element_scored')} / {total('element_drawn')}")]


@sentence(
    r"(?P<least>\w+) does so least \(#\). (?P<held>\w+) stays longest in a hand, for # of its "
    r"holder's turns, and (?P<lying>\w+) longest on the table, for # turns"
)
def slowest_cards(_, arm, least, held, lying):
    claims = ((least, "scored", min), (held, "hand_turns", max), (lying, "table_turns", max))
    for element, counter, pick in claims:
        assert per_card(arm, counter, element) == pick(per_card(arm, counter, e) for e in deck(arm))
    return [per_card(arm, counter, element) for element, counter, _ in claims]


# Substances


def by_substance(arm, figure):
    return Counter(arm.by(f"SELECT subject, {figure} FROM {TRICKS} GROUP BY subject"))


def made(arm):
    return by_substance(arm, "count(*)")


def points(arm):
    return by_substance(arm, "sum(points)")


def seen(arm):
    return by_substance(arm, f"count(DISTINCT game) / {GAMES}")


@cache
def listed(arm):
    return {row["formula"]: row.get("class") for row in arm.component("substances")}


@cache
def makeable(arm):
    return [formula for formula in listed(arm) if atoms_of(formula) <= Counter(deck(arm))]


@cache
def is_unfamiliar(formula):
    school = [atoms_of(row["formula"]) for row in data("substances-school.csv")]
    return atoms_of(formula) not in school and atoms_of(formula).keys() <= set().union(*school)


def of_tricks(arm, counts):
    return sum(n for formula, n in made(arm).items() if counts(formula)) / made(arm).total()


def met_in(arm, games):
    return sum(1 - (1 - share) ** games for share in seen(arm).values())


def price(arm, formula):
    """What a capture scored without its bonus, or else what the rules give."""
    atoms, rules = atoms_of(formula), arm.rules
    stated = sum(deck(arm, "value")[element] * n for element, n in atoms.items())
    stated += rules["atom_bonus"] * (atoms.total() - 1)
    paid = f"max(points) - {rules['trick_bonus']}"
    captures = arm.by(f"SELECT subject, {paid} FROM m WHERE move = 'capture' GROUP BY subject")
    return captures.get(formula, stated)


@exhibit(r"top-substances-\d+")
def top_substances(point):
    formula, scored = point.audit.key_of(point.key.removesuffix(" *")), points(point.arm)
    assert point.key.endswith("*") == is_unfamiliar(formula)
    assert scored[formula] >= scored.most_common(10)[-1][1]
    return scored[formula] / scored.total()


@exhibit(r"substance-list-\d+")
def substance_list(point):
    arm, formula = point.arm, point.audit.key_of(point.series)
    return price(arm, formula), seen(arm)[formula], points(arm)[formula] / points(arm).total()


@exhibit("variety")
def variety(point):
    return met_in(point.arm, point.key)


@exhibit(r"unused-\d+")
def unused(point):
    arm = point.arm
    if point.series.startswith("The deck lacks"):
        return len(listed(arm)) - len(makeable(arm))
    if point.series.startswith("Never made"):
        return len(makeable(arm)) - len(made(arm))
    return sum(share < RARE for share in seen(arm).values())


@exhibit("mix-(school|class|size)")
def mix(point):
    arm = point.arm

    def is_in_group(formula):
        size = atoms_of(formula).total()
        groups = {
            "mix-school": "not on it" if is_unfamiliar(formula) else "on the school list",
            "mix-class": listed(arm)[formula],
            "mix-size": str(size) if size < 7 else "7 or more",
        }
        return groups[point.exhibit.id] == point.key.lower()

    if point.series == "Share of the list":
        return sum(map(is_in_group, listed(arm))) / len(listed(arm))
    return of_tricks(arm, is_in_group)


@sentence(r"a game shows # different substances, and an evening of # games shows #")
def substances_met(_, arm):
    return seen(arm).total(), 5, met_in(arm, 5)


@sentence(r"Half of all points come from # of the # listed")
def half_of_the_points(_, arm):
    running = accumulate(scored for _, scored in points(arm).most_common())
    return 1 + sum(so_far < points(arm).total() / 2 for so_far in running), len(listed(arm))


@sentence(r"lacks the cards for #, and # more never appeared in # games")
def never_made(_, arm):
    return len(listed(arm)) - len(makeable(arm)), len(makeable(arm)) - len(made(arm)), arm.games


@sentence(r"# have just two atoms, and # are outside")
def kinds_of_trick(_, arm):
    return of_tricks(arm, lambda f: atoms_of(f).total() == 2), of_tricks(arm, is_unfamiliar)


@sentence(r"# of tricks are outside the school list, led by (?P<named>.*)")
def unfamiliar(audit, arm, named):
    for name, shown in re.findall(r"(\w+) (?:is |\()((?:under )?[\d.]+%)", named):
        audit.compare(name, [shown], [made(arm)[audit.key_of(name)] / made(arm).total()])
    return [of_tricks(arm, is_unfamiliar)]


@sentence(r"^(?P<name>\S+) gives # of all points\.(?P<others>.*)")
def top_substance(audit, arm, name, others):
    shares = {formula: scored / points(arm).total() for formula, scored in points(arm).items()}
    for other, shown in re.findall(r"(\S+) \((\S+%)\)", others):
        audit.compare(other, [shown], [shares[audit.key_of(other)]])
    return [shares[audit.key_of(name)]]


@sentence(r"hardly see # of the list. Of its #, the deck cannot make #\.")
def unmakeable(_, arm):
    """It takes thousands of games to be sure that a substance which can be made is rare."""
    lacking = len(listed(arm)) - len(makeable(arm))
    return lacking / len(listed(arm)), len(listed(arm)), lacking


# Hands and the table


def by_turn(arm, counter, place):
    first, last = ends(place)
    begun = arm.by("SELECT turn, count(DISTINCT game) FROM m GROUP BY turn")
    turns = sum(begun.get(turn, 0) for turn in range(first, last + 1))
    return arm.totals(counter).get(str(first), 0) / turns


@exhibit("dry-turns|table-size")
def turn_by_turn(point):
    counter = "turn_dry_hands" if point.exhibit.id == "dry-turns" else "turn_table_cards"
    return by_turn(point.arm, counter, point.key)


@sentence(r"# of turns begin with no (?:scoring move|way to score)")
def dry_turns(_, arm):
    return [arm.one(f"SELECT {total('turn_dry_hands')} / {TURNS}")]


@sentence(r"on the first turn it is #")
def first_turn(_, arm):
    return [by_turn(arm, "turn_dry_hands", 1)]


@sentence(r"holds # loose cards on average, and # in games that reach turn (?P<turns>[\d to]+)")
def table_size(_, arm, turns):
    first, *last = map(int, turns.split(" to "))
    return *crowded_table(_, arm), by_turn(
        arm, "turn_table_cards", range(first, max([first, *last]) + 1)
    )


@sentence(r"^# loose cards lie on it")
def crowded_table(_, arm):
    return [arm.one(f"SELECT {total('turn_table_cards')} / {TURNS}")]


@sentence(r"# of captures ignore the table")
def solitaire(_, arm):
    return [arm.metric("hand_only_rate")]


# Points and prices


def of_points(arm, *sources):
    return sum(arm.one(SOURCES[source]) for source in sources) / arm.one(SOURCES["Final scores"])


@exhibit("point-sources")
def point_sources(point):
    return of_points(point.arm, point.key)


@exhibit("point-sources-table")
def point_sources_table(point):
    return [arm.one(SOURCES[point.series]) / arm.games for arm in point.audit.focus]


@sentence(r"cards give # of the points, the atom and trick bonuses #, upgrades # and the .*? #\.")
def sources(_, arm):
    own, rivals, opening, cards, atoms, tricks, _ = SOURCES
    groups = ([cards], [atoms, tricks], [own, rivals], [opening])
    return [of_points(arm, *group) for group in groups]


@exhibit("big-trick")
def big_trick(point):
    return point.arm.one(BIG_TRICK)["margin" in point.key]


@sentence(r"biggest trick is # of their score, and is larger than the winning margin in # of wins")
def biggest_trick(_, arm):
    return arm.one(BIG_TRICK)


@sentence(r"biggest trick is # of their score\.")
def one_trick_decides(_, arm):
    return arm.one(BIG_TRICK)[:1]


@cache
def hardness(arm, formula):
    """One over the chance that two hands hold a substance's cards."""
    atoms, cards = atoms_of(formula), 2 * arm.rules["hand_size"]
    hands = [[]]
    for needed in atoms.values():
        hands = [[*hand, n] for hand in hands for n in range(needed, cards - sum(hand) + 1)]
    copies = [deck(arm)[element] for element in atoms]
    piles = [*copies, sum(deck(arm).values()) - sum(copies)]
    whole_hands = [[*hand, cards - sum(hand)] for hand in hands]
    return 1 / multivariate_hypergeom.pmf(whole_hands, piles, cards).sum()


@exhibit(r"prices(-\d+)?")
def prices(point):
    formula = point.audit.key_of(point.key)
    return hardness(point.arm, formula), price(point.arm, formula)


@cache
def usual_price_line(audit, arm):
    """The slope and height of Theil and Sen's line through the chart's substances."""
    charts = (each for section in audit.review.sections for each in section.exhibits)
    ids = ("prices", f"prices-{arm.number}")
    formulas = map(audit.key_of, next(chart.labels for chart in charts if chart.id in ids))
    dots = [(log(hardness(arm, formula)), price(arm, formula)) for formula in formulas]
    pairs = combinations(dots, 2)
    slope = median((y - b) / (x - a) for (x, y), (a, b) in pairs if abs(x - a) > 1e-9)
    return slope, median(y - slope * x for x, y in dots)


@sentence(r"(?P<name>\S+) \(# points, not #\)")
def out_of_line(audit, arm, name):
    formula, (slope, height) = audit.key_of(name), usual_price_line(audit, arm)
    return price(arm, formula), height + slope * log(hardness(arm, formula))


@sentence(r"At #, the cards for it are among two random hands once in # deals")
def hardness_scale(*_):
    return 10, 10


# Upgrades


def upgrades(arm, lows, figure):
    """A figure of owners' upgrades and of rivals', for each of these substances that is made."""
    sums = arm.by(f"SELECT (low, is_own), {figure} FROM {UPGRADES} GROUP BY low, is_own")
    times = sum(made(arm)[low] for low in lows)
    return [sum(sums.get((low, is_own), 0) for low in lows) / times for is_own in (True, False)]


def profits(arm, lows):
    """What one scores, and what its next upgrade brings its owner and rivals."""
    scores = sum(points(arm)[low] for low in lows) / sum(made(arm)[low] for low in lows)
    return scores, *upgrades(arm, lows, "sum(points)")


@exhibit(r"ladders-\d+")
def ladders(point):
    times = point.arm.by(f"SELECT (low, high, is_own), count(*) FROM {UPGRADES} GROUP BY ALL")
    step = (*map(point.audit.key_of, point.key), "owner" in point.series)
    return 100 * times[step] / point.arm.games


@exhibit(r"low-oxides-\d+")
def low_oxides(point):
    series = ["Its owner, for making it", "Its owner, by upgrading it", "Rivals, by upgrading it"]
    return profits(point.arm, [point.audit.key_of(point.key)])[series.index(point.series)]


@exhibit(r"low-oxide-list-\d+")
def low_oxide_list(point):
    arm, low = point.arm, point.audit.key_of(point.series)
    scores, *brings = profits(arm, [low])
    return made(arm)[low] / arm.games, scores, *upgrades(arm, [low], "count(*)"), *brings


@sentence(r"a game has # upgrades, and # of their points go to a rival")
def upgrades_per_game(_, arm):
    figures = f"count(*) / {GAMES}, sum(points) FILTER (NOT is_own) / sum(points)"
    return arm.one(f"SELECT [{figures}] FROM {UPGRADES}")


@sentence(r"most upgraded is (?P<name>\w+): it scores #, .*? its owner # and rivals #")
def most_upgraded(audit, arm, name):
    times = arm.by(f"SELECT low, count(*) FROM {UPGRADES} GROUP BY low")
    assert times[audit.key_of(name)] == max(times.values())
    return profits(arm, [audit.key_of(name)])


@sentence(r"dealer's opening, scores #, then brings its owner # and rivals #")
def lone_cards(_, arm):
    return profits(arm, [formula for formula in made(arm) if atoms_of(formula).total() == 1])


@sentence(
    r"(?P<name>\w+) scores #, and its next .*? rivals # points on average but its owner only #"
)
def gift(audit, arm, name):
    scores, to_owner, to_rivals = profits(arm, [audit.key_of(name)])
    return scores, to_rivals, to_owner


# Targets


def length(arm):
    return arm.metric("turns"), arm.metric("turns") * MINUTES_PER_TURN


def at_target(audit, name, target):
    """A curve is named for its hand size, unless that is the usual one."""
    (size,) = re.findall(r"\d+", name) or [6]
    return audit.find(audit.base, hand_size=int(size), target=int(target))


@exhibit("target-minutes")
def target_minutes(point):
    return length(at_target(point.audit, point.series, point.key))[1]


@exhibit("target-cards")
def target_cards(point):
    is_bar = isinstance(point.key, str)
    return (point.arm if is_bar else at_target(point.audit, point.series, point.key)).one(RUNS_OUT)


@exhibit("target-table")
def target_table(point):
    arm = at_target(point.audit, point.series, point.key["Target"])
    reached = arm.one("SELECT avg((ending = 'target')::INT) FROM g")
    return arm.rules["target"], *length(arm), reached, arm.one(RUNS_OUT)


@sentence(r"a game to # points takes # turns \(# minutes?\)")
def playing_time(_, arm):
    return arm.rules["target"], *length(arm)


@sentence(
    r"^(?P<name>[^:]+): a game takes # turns \(# minutes?\) at a target of #, and # turns "
    r"\(# minutes?\) at #, where the cards run out first in # of games\.$"
)
def playing_times(audit, _, name):
    low, high = (pick(arm.rules["target"] for arm in audit.arms) for pick in (min, max))
    short, long = (at_target(audit, name, target) for target in (low, high))
    return *length(short), low, *length(long), high, long.one(RUNS_OUT)


@sentence(r"# of games end before anyone has # points")
def cards_run_out(_, arm):
    return arm.one(RUNS_OUT), arm.rules["target"]


@sentence(r"Minutes assume # seconds a turn")
def pace(*_):
    return [60 * MINUTES_PER_TURN]
