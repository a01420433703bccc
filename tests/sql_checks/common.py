"""Checks for the sections that every game has."""

import re
from collections import Counter
from functools import cache
from math import log10

import numpy as np

from tests.sql_checks.audit import NUMBER, exhibit, sentence
from tests.sql_checks.rows import METRICS, MOVES, ratio, total

SEAT = r"\d(?:st|nd|rd|th) seat"
PLAYER = r"[\w.]+(?:\[\S+\])?"
MINUTES_PER_TURN = 0.5
# Each seat's score at each round's end, in a game where moves give all the points.
LEADS = """
    SELECT round, best[1] - best[2] AS lead FROM (
        SELECT round, list(score ORDER BY score DESC) AS best FROM (
            SELECT game, round, sum(coalesce(gain, 0)) OVER (
                PARTITION BY game, seat ORDER BY round
            ) AS score
            FROM (
                SELECT game, round, seat FROM g,
                unnest(range(1, ceil(turns / {seats})::INT + 1)) AS rounds(round),
                range({seats}) AS seats(seat)
            ) LEFT JOIN (
                SELECT game, seat, greatest(ceil(turn / {seats}), 1) AS round, sum(points) AS gain
                FROM m GROUP BY ALL
            ) USING (game, round, seat)
        ) GROUP BY game, round
    )"""


def ends(place):
    return (place[0], place[-1]) if isinstance(place, range) else (place, place)


def seat_of(name):
    return int(name[0]) - 1


def with_difference(values):
    return [*values, values[1] - values[0]] if len(values) == 2 else values


def compared(point, figure):
    """A row of a table with the main comparison's variants side by side, or one to a row."""
    audit = point.audit
    if "Variant" not in point.key:
        return with_difference(list(map(figure, audit.main)))
    arm = audit.named(point.key["Variant"])
    return [figure(arm), None if arm is audit.base else figure(arm) - figure(audit.base)]


def along_axis(point):
    """The main comparison's arm for a bar, or for a point of a sweep."""
    audit = point.audit
    if isinstance(point.key, str):
        return audit.named(point.key)
    return audit.find(audit.base, **{audit.run.axes[0]: point.key})


# The five questions


@exhibit("|".join(METRICS))
def metric_chart(point):
    return along_axis(point).metric(point.exhibit.id)


@exhibit("(pace|swing|suspense|choice)-table")
def metric_table(point):
    return compared(point, lambda arm: arm.metric(point.audit.metric_called(point.series)))


@exhibit(r"grid-\w+")
def grid(point):
    chart, audit = point.exhibit, point.audit
    arm = audit.find(audit.base, **{chart.axis: int(point.series), chart.x_axis: int(point.key)})
    return arm.metric(chart.id.removeprefix("grid-"))


@sentence(r"(?P<label>[a-z][a-z ]+): # with \d players and # with \d players")
def by_table_size(audit, _, label):
    return [arm.metric(audit.metric_called(label)) for arm in audit.main]


@sentence(r"lasts # turns with \d players and # with \d players")
def length_by_table_size(audit, _):
    return [arm.metric("turns") for arm in audit.main]


@sentence(r"^(?P<label>[\w ]+): from # with (?P<low>.+?), to # with (?P<high>.+)\.$")
def grid_extremes(audit, _, label, low, high):
    name = audit.metric_called(label)
    values = [audit.named(arm).metric(name) for arm in (low, high)]
    assert values == [pick(arm.metric(name) for arm in audit.arms) for pick in (min, max)]
    return values


@sentence(r"average game lasts # turns, or about # minute")
def average_length(_, arm):
    return arm.metric("turns"), arm.metric("turns") * MINUTES_PER_TURN


@sentence(r"^Skill: wins of the better player: # / #$")
def skill_picture(audit, _):
    return [audit.find(arm, {"trained", "trained[greed=1]"}).wins("trained") for arm in audit.main]


@sentence(r"^\w+: (?P<label>[\w' ]+)(?P<pace>, of about 30 seconds each)?: #(?: / #)?$")
def picture(audit, _, label, pace):
    arms = audit.main if len(audit.main) <= 3 else audit.focus
    return [arm.metric(audit.metric_called(label)) for arm in arms]


@sentence(r"(?:^|(?<=\. ))(?P<label>[A-Z][a-z' ]+): #(?=\.)")
def lone_figure(audit, arm, label):
    return [arm.metric(audit.metric_called(label))]


@sentence(
    r"^Played to a target of # to even out the length \(# against # turns\), the game with "
    r"(?P<rest>.*)"
)
def equal_length(audit, _, rest):
    base, rival = setting(audit, "equally long games, greedy players")
    for words, *shown in re.findall(rf"([a-z ]+) \(({NUMBER}) against ({NUMBER})", rest):
        audit.compare(words, shown, clear_change(audit, base, rival, words))
    return rival.rules["target"], rival.metric("turns"), base.metric("turns")


def clear_change(audit, base, rival, words):
    metric = next(m for m in audit.metrics for w in (m.more, m.less) if w and words.endswith(w))
    after, before = rival.metric(metric.name), base.metric(metric.name)
    assert (after > before) == words.endswith(metric.more)
    return after, before


@sentence(r"(?P<words>[a-z' ]+) \(# against #[a-z ]*\)")
def effect(audit, _, words):
    return clear_change(audit, *audit.focus, words)


@sentence(r"(?P<words>[a-z' ]+) # against #")
def no_effect(audit, _, words):
    named = (m for m in audit.metrics if words.endswith(m.label.lower()))
    metric = max(named, key=lambda m: len(m.label))
    return [arm.metric(metric.name) for arm in reversed(audit.focus)]


# Strategies against each other


def duel_in(audit, like, label):
    """The arm in which two strategies meet under another arm's rules, and the first of them."""
    first, second = re.search(rf"({PLAYER}) against ({PLAYER})", label).groups()
    return audit.find(like, {first, second}), first


@exhibit(r"skill-\d+")
def skill_chart(point):
    arm, stronger = duel_in(point.audit, along_axis(point), point.exhibit.title)
    assert point.exhibit.reference == 1 / arm.seats
    return arm.wins(stronger)


@exhibit("skill-table")
def skill_table(point):
    """A row of draws belongs to the row of wins above it."""
    rows, cells = point.exhibit.rows, list(point.key.values())
    place = next(n for n, row in enumerate(rows) if row[1] is cells[1])
    label = next(row[0] for row in rows[place::-1] if row[0].startswith("Wins"))

    def figure(like):
        arm, stronger = duel_in(point.audit, like, label)
        return arm.wins(stronger) if point.series == label else arm.metric("draw_rate")

    return compared(point, figure)


@sentence(rf"(?P<first>{PLAYER}) beats (?P<second>{PLAYER}) in # of games(?: \(against #\))?")
def duel(audit, _, first, second):
    return [audit.find(arm, {first, second}).wins(first) for arm in reversed(audit.focus)]


@sentence(
    rf"(?P<first>{PLAYER}) wins # of games \(against #\) and (?:each )?(?P<second>{PLAYER}) #, "
    r"where # would be fair"
)
def duel_of_many(audit, _, first, second):
    base, rival = (audit.find(arm, {first, second}) for arm in audit.focus)
    return rival.wins(first), base.wins(first), rival.wins(second), 1 / rival.seats


def same_seat_wins(audit, like, label):
    return duel_in(audit, like, label)[0].one(
        """SELECT avg(same::INT) FROM (
            SELECT count(winner) = count(*) AND min(winner) = max(winner) AS same
            FROM g GROUP BY deal)"""
    )


@exhibit("luck-chart")
def luck_chart(point):
    return same_seat_wins(point.audit, point.arm, point.key)


@sentence(
    r"With (?P<label>.+) and the same luck, .*? # of the time(?: with .*? and # of the time)?"
)
def luck(audit, _, label):
    return [same_seat_wins(audit, arm, label) for arm in audit.focus]


@sentence(r"At #, luck and the seat alone decide|The nearer to #, the less luck")
def certainty(*_):
    return [1]


def restricted(audit, label):
    like = next(arm for name, arm in audit.names.items() if label.endswith(f"game with {name}"))
    arm = audit.find(like, {"greedy", "greedy[upgrades=false]"})
    return arm, arm.wins("greedy[upgrades=false]")


@exhibit("restricted-chart")
def restricted_chart(point):
    return restricted(point.audit, point.key)[1]


@exhibit("restricted-table")
def restricted_table(point):
    arm, wins = restricted(point.audit, point.series)
    return wins, arm.metric("draw_rate")


@sentence(r"^(?P<label>.+ held to .+): wins #, which is .+ an even #")
def restricted_wins(audit, _, label):
    arm, wins = restricted(audit, label)
    return wins, 1 / arm.seats


def rung(audit, like, slips):
    player = f"trained[slips={slips:g}]"
    return audit.find(like, {player, "trained"}).wins(player)


@exhibit(r"ladder-\d+")
def ladder(point):
    return rung(point.audit, point.arm, point.key)


@sentence(r"wins # against trained at (?P<low>\S+) slips, and # at (?P<high>\S+)\.")
def ladder_ends(audit, arm, low, high):
    return [rung(audit, arm, float(slips)) for slips in (low, high)]


# Other settings


def setting(audit, name):
    """The two arms of a row of the chart."""
    name, run = name.removesuffix(" †").lower(), audit.run
    repeats = {run.setting(each.base).lower(): each for each in run.repeats}
    comparison = run.main if name == "the main comparison" else repeats[name]
    arms = audit.rows_of(run.under(comparison, each) for each in run.focus)
    # The equally long games play one variant unchanged, and quote its usual games.
    return list(map(audit.find, arms))


def is_measured(arm, name):
    by_chances = ("open_rate", "settled_at", "early_leader_wins", "telling_rate")
    return name not in by_chances or bool(arm.totals("chance_moves"))


@exhibit("holds-chart")
def holds_chart(point):
    name, arms = point.audit.metric_called(point.key), setting(point.audit, point.series)
    figures = [arm.metric(name) for arm in arms]
    return figures if is_measured(arms[0], name) and not np.isnan(figures).any() else None


@exhibit("holds-table")
def holds_table(point):
    name = point.audit.metric_called(point.key["Figure"])
    return with_difference([arm.metric(name) for arm in setting(point.audit, point.series)])


def other_settings(audit):
    arms = audit.base.one("SELECT count(*) FROM arms WHERE NOT equal_length AND rotations = 1")
    return arms / len(audit.main) - 1


def holds_in(audit, effect):
    """The chart's unmarked cells for an effect, each of which must go the same way in SQL."""
    chart = next(e for s in audit.review.sections for e in s.exhibits if e.id == "holds-chart")
    name = audit.metric_called(effect)
    column = list(map(audit.metric_called, chart.columns)).index(name)
    held = [
        setting(audit, row)
        for row, cells in zip(chart.rows[1:], chart.cells[1:], strict=True)
        if re.fullmatch(r"\S+→\S+", cells[column][0]) and not row.startswith("Equally long")
    ]
    for base, rival in held:
        clear_change(audit, base, rival, effect.lower())
    return len(held), other_settings(audit)


@exhibit("holds-fates")
def holds_fates(point):
    return holds_in(point.audit, point.series)


@sentence(r"“(?P<effect>[^”]+)” holds in # of # other setting")
def holds(audit, _, effect):
    return holds_in(audit, effect)


@sentence(r"was repeated in # other setting")
def repeats(audit, _):
    return [other_settings(audit)]


@sentence(r"reading of the rules, with hands of #")
def hand_size(_, arm):
    return [arm.rules["hand_size"]]


@sentence(r"Of the # variants")
def variants(audit, _):
    option = audit.run.axes[0]
    return [len({arm.rules[option] for arm in audit.arms})]


# Seats


@exhibit(r"seats-\d")
def seats_chart(point):
    arm = point.audit.named(point.series)
    assert point.exhibit.reference == 1 / arm.seats
    return arm.seat_wins(seat_of(point.key))


def wins_by_seat(arm, columns):
    seats = [seat_of(column) for column in columns if re.fullmatch(SEAT, column)]
    return [arm.seat_wins(seat) if seat < arm.seats else None for seat in seats]


@exhibit("seats-table")
def seats_table(point):
    return *wins_by_seat(point.arm, point.key), point.arm.metric("draw_rate")


@sentence(rf"the (?P<best>{SEAT}) wins # of games and the (?P<worst>{SEAT}) #, where # would be")
def seat_bias(_, arm, best, worst):
    wins = [arm.seat_wins(seat) for seat in range(arm.seats)]
    assert (wins[seat_of(best)], wins[seat_of(worst)]) == (max(wins), min(wins))
    return max(wins), min(wins), 1 / arm.seats


@sentence(r"(?:is within|one is over) # percentage points")
def seat_limit(*_):
    return [2]


@sentence(r"dotted line is a fair share, (?P<share>\S+%)")
def fair_line(audit, _, share):
    assert share in {f"{100 / arm.seats:.3g}%" for arm in audit.arms}
    return []


@sentence(r"(?<!and )(?<![\d.])# of games (?:are drawn|have no single winner)")
def draws(_, arm):
    return [arm.metric("draw_rate")]


@sentence(r"no game was drawn(?=\. )")
def no_draws(_, arm):
    assert arm.metric("draw_rate") == 0
    return []


# Length, and the lead


@exhibit("lengths-chart")
def lengths(point):
    games = point.arm.by("SELECT turns, count(*) FROM g GROUP BY turns")
    first, last = ends(point.key)
    return sum(n for turns, n in games.items() if first <= turns <= last) / point.arm.games


@sentence(r"median game lasts # turns, and at least nine in ten last from # to #")
def median_length(_, arm):
    return arm.one("SELECT quantile_disc(turns, [0.5, 0.05, 0.95]) FROM g")


def lead(arm, first, last):
    if arm.game.lower() in ("casino", "pig"):
        query = f"SELECT round, [sum(lead), count(*)] FROM ({LEADS}) GROUP BY round"
        by_round = arm.by(query.format(seats=arm.seats))
        leads, games = np.sum([by_round.get(n, [0, 0]) for n in range(first, last + 1)], axis=0)
        return leads / games
    reached = f"SELECT count(*) FROM g, range({first}, {last} + 1) AS rounds(round)"
    games = arm.one(f"{reached} WHERE turns > (round - 1) * {arm.seats}")
    return arm.totals("round_gaps").get(str(first), 0) / games


@exhibit("gap-chart")
def gap(point):
    return lead(point.arm, *ends(point.key))


@sentence(r"lead averages # points after round #, about half-way through the median game")
def gap_half_way(_, arm):
    half = arm.one("SELECT quantile_disc(turns, 0.5) FROM g") // arm.seats // 2
    return lead(arm, half, half), half


@sentence(r"winning margin averages # points")
def margin(_, arm):
    return [arm.metric("margin")]


# Cards in the opening hand


@sentence(r"being dealt (?P<card>.+?) (?:raises|lowers) the chance of winning by # percentage")
def swing(audit, arm, card):
    return [abs(100 * arm.worth[audit.key_of(card)])]


@sentence(r"(?P<card>\d \w+tons|\d neutrons|\S+) \((?=[+−])#\)")
def worth(audit, arm, card):
    return [100 * arm.worth[audit.key_of(card)]]


@sentence(r"(?:and|or) (?P<rest>\d+) more(?=[.;] | surely| pay|\.$)")
def rest_of_a_list(*_, rest):
    """How many names were left out of a list is no figure of the games."""
    return []


# Trained players


def habit(audit, arm, words, counter="habit_made"):
    verb, _, subject = words.partition(" ")
    key = f"{verb.lower()}:{audit.key_of(subject)}"
    if counter == "habit_greedy":
        return arm.one(f"SELECT {total(counter, key)} / 1e9 / {MOVES}")
    kinds = "('capture', 'upgrade')" if verb.lower() == "make" else f"('{verb.lower()}')"
    is_it = f"move IN {kinds} AND coalesce(subject, cards, '') = '{audit.key_of(subject)}'"
    return arm.one(f"SELECT avg(({is_it})::INT) FROM m")


@exhibit(r"habits-\d+")
def habits(point):
    counter = "habit_made" if point.series == "Trained" else "habit_greedy"
    return habit(point.audit, point.arm, point.key, counter)


@sentence(r"commonest move is “(?P<words>[^”]+)” \(#\)")
def commonest_move(audit, arm, words):
    assert habit(audit, arm, words) * arm.one(f"SELECT {MOVES}") + 0.5 > max(
        arm.totals("habit_made").values()
    )
    return [habit(audit, arm, words)]


@sentence(r"In # of their moves they pass up")
def passing_up(_, arm):
    return [arm.one(f"SELECT {total('points_passed_up')} / {MOVES}")]


@sentence(r"In # (?:of their moves, good players|they) could score")
def stalling(_, arm):
    made, ends_turn = arm.totals("habit_made"), arm.totals("habit_ends_turn")
    declines = arm.totals("habit_declines")
    final = [n for each, n in declines.items() if ends_turn.get(each, 0) >= 0.95 * made[each]]
    return [sum(final) / arm.one(f"SELECT {MOVES}")]


@sentence(r"good players (?P<words>.+) in # of their moves, where greedy ones would in #")
def one_line(audit, arm, words):
    return habit(audit, arm, words), habit(audit, arm, words, "habit_greedy")


@sentence(r"after a third of the game wins # of games")
def runaway_leader(_, arm):
    return [arm.metric("early_leader_wins")]


def chance_bands(arm):
    """For each tenth of the chance of winning: its moves, their mean chance, and their wins."""
    moves, given, won = (arm.totals(f"chance_{name}") for name in ("moves", "expected", "won"))
    return [(n, given[band] / 420 / n, won.get(band, 0) / 420 / n) for band, n in moves.items()]


@exhibit("calibration")
def calibration(point):
    if point.series == "Honest chances":
        return point.key / 100
    return next(won for _, given, won in chance_bands(point.arm) if round(100 * given) == point.key)


@sentence(r"chances are out by # percentage points")
def calibration_error(_, arm):
    errors = sum(moves * abs(given - won) for moves, given, won in chance_bands(arm))
    return [100 * errors / arm.one(f"SELECT {MOVES}")]


# The challenge

# Each challenger's wins, fair share and largest likely gain, against an arm's average player.
CHALLENGERS = """
    SELECT avg(mean), avg(fair), avg(mean - fair) + sqrt(sum((high - mean) ** 2)) / count(*)
    FROM (
        SELECT m ->> 'by' AS challenger, (m ->> 'fair')::DOUBLE AS fair,
               (m ->> '$.wins.mean')::DOUBLE AS mean, (m ->> '$.wins.high')::DOUBLE AS high
        FROM arms JOIN sources ON digest = (players -> 0 ->> 'knowledge'),
             unnest(json_extract(content, '$[*].challenge.matches[*]')) AS matches(m)
        WHERE arm = {}
    ) GROUP BY challenger"""


@sentence(
    r"the best challenger, [a-z ]+, wins # of games, where # would be fair"
    r"(?P<doubt>\. A stronger [A-Za-z. ]+ to rule out a gain of #)?"
)
def best_challenger(audit, _, doubt):
    """The wins must be those of one challenger in the stored records of a main arm."""
    stored = [row for arm in audit.main for row in arm.all(CHALLENGERS.format(arm.number))]
    told = max(map(audit.run.challenge, audit.run.main.arms), key=lambda each: each.edge)
    wins, fair, _ = min(stored, key=lambda row: abs(row[0] - told.wins.value))
    return [wins, fair, *([100 * max(row[2] for row in stored)] if doubt else [])]


# Tournaments of two seats


def meeting(audit, first, second):
    return audit.find(audit.base, {first, second})


@cache
def elo(audit):
    """Bradley and Terry's model by Zermelo's iteration, with one draw added to each pairing."""
    tables = [arm for arm in audit.arms if len(set(arm.strategies)) == 2]
    strength = {name: 1.0 for arm in tables for name in arm.strategies}
    for _ in range(5000):
        wins, weights = Counter(), Counter()
        for arm in tables:
            for name in arm.strategies:
                wins[name] += arm.wins(name) * arm.games + 0.5
                weights[name] += (arm.games + 1) / sum(map(strength.get, arm.strategies))
        strength = {name: wins[name] / weights[name] for name in strength}
    logs = {name: 400 * log10(each) for name, each in strength.items()}
    return {name: each - np.mean(list(logs.values())) for name, each in logs.items()}


@exhibit(r"ratings-\d+")
def ratings(point):
    return elo(point.audit)[point.key]


@exhibit(r"head-to-head-\d+")
def head_to_head(point):
    first, second = point.series, point.key
    return None if first == second else meeting(point.audit, first, second).wins(first)


@exhibit(r"ratings-table-\d+")
def ratings_table(point):
    audit, name = point.audit, point.series
    rivals = [column.removeprefix("Against ") for column in point.key if "Against" in column]
    wins = [None if each == name else meeting(audit, name, each).wins(name) for each in rivals]
    own = [arm for arm in audit.arms if name in arm.strategies]
    draws = np.average([arm.metric("draw_rate") for arm in own], weights=[a.games for a in own])
    return elo(audit)[name], *wins, draws


@sentence(r"averaging #. A lead of # wins about # of games, # about #")
def elo_scale(*_):
    return 0, 100, round(1 / (1 + 10 ** (-100 / 400)), 2), 400, round(1 / (1 + 10**-1), 2)


@sentence(rf"(?P<first>{PLAYER}) is the strongest, and wins # against (?P<second>\w+)")
def strongest(audit, _, first, second):
    assert first == max(elo(audit), key=elo(audit).get)
    return [meeting(audit, first, second).wins(first)]


def sitting(audit, label, way):
    """The stronger's chance in a sitting whose games are begun by each player in turn."""
    arm, stronger = duel_in(audit, audit.base, label)
    seat = f"(({arm.strategies.index(stronger)} + rotation) % 2)"
    games = f"""
        SELECT rotation, scores[{seat} + 1] - scores[2 - {seat}] AS lead,
               coalesce(winner = {seat}, false)::INT AS won,
               coalesce(winner != {seat}, false)::INT AS lost FROM g"""
    if "difference" in way:
        chances = np.ones(1)
        for rotation in (0, 1) * 3:
            leads = [
                n for (n,) in arm.all(f"SELECT lead FROM ({games}) WHERE rotation = {rotation}")
            ]
            chances = np.convolve(
                chances, np.bincount(np.add(leads, 300), minlength=601) / len(leads)
            )
        return chances[1801:].sum() + chances[1800] / 2
    results = arm.by(f"SELECT rotation, [avg(won), avg(lost)] FROM ({games}) GROUP BY rotation")
    needed, won = 4 if "match" in way else 1, 0
    standings = Counter({(0, 0, 0): 0.5, (0, 0, 1): 0.5})
    for _ in range(40):
        standings, before = Counter(), standings
        for (wins, losses, rotation), chance in before.items():
            win, loss = results[rotation]
            for a, b, odds in ((1, 0, win), (0, 1, loss), (0, 0, 1 - win - loss)):
                if wins + a == needed:
                    won += chance * odds
                elif losses + b < needed:
                    standings[wins + a, losses + b, 1 - rotation] += chance * odds
    return won


@exhibit(r"sittings-\d+")
def sittings(point):
    return sitting(point.audit, point.key, point.series)


@sentence(
    r"with (?P<label>\S+ against \S+), the lower-rated player wins # of the time by one game, "
    r"# of the time by the point difference over 6 games and # of the time by a match to 4 wins"
)
def upsets(audit, _, label):
    return [1 - sitting(audit, label, way) for way in ("one game", "difference", "match")]


# The card table


def card_move(arm, key):
    """A row's figures from the totals, in the order of the table's columns."""

    def of(counter):
        return arm.totals(f"table_{counter}").get(key, 0)

    return {
        "taken": ratio(of("takes"), of("offers")),
        "times": of("takes") / arm.totals("table_games")[""],
        "when": ratio(of("take_times") / 1e9, of("takes")),
        "denied": ratio(of("denied") / 420, of("games_tested")),
        "forced": ratio(of("forced") / 420, of("games_tested")),
    }


@exhibit(r"card-table-rows-\d+")
def card_table_rows(point):
    key = f"{point.key['Move']}:{point.audit.key_of(point.series)}"
    arm = point.audit.arms[int(point.exhibit.id.rpartition("-")[2])]
    return list(card_move(arm, key).values())


@sentence(r"put to the test on # deals")
def card_table_deals(_, arm):
    return [arm.totals("table_games")[""]]


@sentence(
    r"It costs (?P<said>a player most to be kept from|most to be made to) "
    r"(?P<moves>“.+? points\))(?=\.| at)"
)
def dearest_card_moves(audit, arm, said, moves):
    """The list has any length, so its figures are compared here."""
    experiment = "denied" if "kept" in said else "forced"
    for verb, card, shown in re.findall(r"“(\w+) ([^”]+)” \((\S+) points\)", moves):
        right = 100 * card_move(arm, f"{verb}:{audit.key_of(card)}")[experiment]
        audit.compare(f"{experiment} {verb} {card}", [shown], [right])
    return []


@sentence(r"Of the # rows, the # with least at stake")
def untested_rows(_, arm):
    rows, tested = (arm.totals(f"table_{name}") for name in ("offers", "games_tested"))
    return len(rows), len(rows) - len(tested)


@sentence(r"reading of the rules, with [a-z ]+ and a target of #\.")
def target_that_is_set(_, arm):
    return [arm.rules["target"]]
