"""All that a report says about house rules.

That is a section on how often each rule acted, warnings about rules that never act or that may keep
games from ending, and the fault of a rule that gives most of the points. A rule "acts" in a game if
it does any of the things in `DOINGS`.
"""

from collections.abc import Iterator

from analysis.report.arms import ReportArm
from analysis.report.exhibits import DataTable, Section
from analysis.report.faults import Fault, Outcome, Severities, over, severities_of
from analysis.report.rule_wording import rule_summary
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.house_rules import HouseRule
from sim.words import capital, counted, listing

HOUSE = "house-rules"
MOST_ARMS = 60
# A sentence for the summary of a rule that calls `win`.
NAMES_WINNERS = (
    " It can name the winner, while the figures on leads, comebacks and margins follow the score."
)
# What a rule can do, by its counter's name without `house_`: the table's heading, and a clause that
# takes the figure per game. "offers" are decisions in which it changed a legal move's points, and
# "scores" are moves made with such points. The counter "acts" has only the calls in which one of
# its actions changed the game.
DOINGS = {
    "offers": ("Decisions with changed points", "changes the points on offer in {} decisions"),
    "scores": ("Moves made with them", "changes what {} moves score"),
    "bans": ("Decisions with a move forbidden", "forbids a move in {} decisions"),
    "acts": ("Other acts", "steps in {} times"),
    "points_given": ("Points given", "gives {} points"),
    "points_taken": ("Points taken", "takes {} points"),
}


def house_section(run: RunFigures) -> Section | None:
    played = [(each, rule) for each in run.arms for rule in each.arm.variant.house_rules]
    if not played:
        return None
    shown = played[:MOST_ARMS]
    doings = [name for name in DOINGS if any(_per_game(*each, name).value for each in shown)]
    table = DataTable(
        id="house-rules-table",
        title="How often each house rule acts",
        note="After the share of games, each figure is for one game, and all players together.",
        columns=["Rule", "Variant", "Games in which it acts", *(DOINGS[n][0] for n in doings)],
        rows=[
            [
                rule.name,
                capital(run.name(figures)),
                _share_of_games(figures, rule),
                *(_per_game(figures, rule, name) for name in doings),
            ]
            for figures, rule in shown
        ],
        folded=len(shown) > 12,
    )
    # Each rule is summarised from one arm: one where it acted, and of those, one in `run.focus`. In
    # the dictionary, `played` sets the order of the rules, and the last entry of `ranked` wins.
    ranked = sorted(played, key=lambda each: (_has_acted(*each), each[0] in run.focus))
    speakers = {rule.name: (figures, rule) for figures, rule in played + ranked}
    paragraphs = [_summary(run, *each) for each in speakers.values()]
    return Section(HOUSE, "House rules", paragraphs, [table])


def idle_rules(run: RunFigures) -> Iterator[str]:
    """A warning for each rule that did nothing in some arm."""
    idle: dict[str, list[ArmFigures]] = {}
    for figures in run.arms:
        for rule in figures.arm.variant.house_rules:
            if not _has_acted(figures, rule):
                idle.setdefault(rule.name, []).append(figures)
    for name, arms in idle.items():
        acts_elsewhere = any(name in _names(each) and each not in arms for each in run.arms)
        where = f" with {listing(map(run.name, arms), most=3)}" if acts_elsewhere else ""
        games = counted(sum(figures.games for figures in arms), "game")
        yield f"The house rule {name} never acted{where}, in {games}."


def suspects(run: RunFigures) -> str:
    """A sentence that names the house rules as a possible cause of games that were cut off.

    It begins with a space, to follow the warning about those games. It is "" if no arm has both
    cut-off games and house rules.
    """
    for figures in run.arms:
        if figures.cut_off.any() and (rules := figures.arm.variant.house_rules):
            # A game's last ending is the one for being cut off at `max_turns`.
            games, stop = figures.first_games(), len(figures.arm.variant.game.endings) - 1
            cut = games["game"][games["ending"] == stop] if "game" in games else []
            example = (
                f", as in `assay replay --arm {figures.arm.number} --game {cut[0]}`"
                if len(cut)
                else ""
            )
            files = listing((f"{rule.name}.py" for rule in rules), "or")
            turn = f"{figures.rules['max_turns']:,}"
            return f" The house rule {files} may keep them from ending by turn {turn}{example}."
    return ""


def _has_acted(figures: ArmFigures, rule: HouseRule) -> bool:
    return bool(figures.count("house_games")[rule.name].any())


def _share_of_games(figures: ArmFigures, rule: HouseRule) -> Estimate:
    return figures.share_of_games(figures.count("house_games")[rule.name])


def _per_game(figures: ArmFigures, rule: HouseRule, counter: str) -> Estimate:
    return figures.per_game(figures.count(f"house_{counter}")[rule.name])


def _summary(run: RunFigures, figures: ArmFigures, rule: HouseRule) -> str:
    opening = f"House rule {rule.name}: "
    if rule.summary:
        opening += f"“{rule_summary(rule)}” "
    if not _has_acted(figures, rule):
        return f"{opening}It never acted."
    per_game = {name: _per_game(figures, rule, name) for name in DOINGS}
    clauses = [DOINGS[name][1].format(figure) for name, figure in per_game.items() if figure.value]
    is_one_of_several = sum(rule.name in _names(each) for each in run.arms) > 1
    subject = f"With {run.name(figures)}, it" if is_one_of_several else "It"
    summary = (
        f"{opening}{subject} acts in {_share_of_games(figures, rule)} of games. "
        f"In an average game it {listing(clauses)}."
    )
    return summary + NAMES_WINNERS if ".win(" in rule.source else summary


def _names(figures: ArmFigures) -> list[str]:
    """The names of an arm's house rules."""
    return [rule.name for rule in figures.arm.variant.house_rules]


def _shares_of_points(arm: ReportArm) -> dict[str, Estimate]:
    """By house rule, the share of all points gained that it gave."""
    given = arm.count("house_points_given")
    gained = arm.count("seat_points").all + arm.count("house_points_taken").all
    return {rule: arm.figures.share(given[rule], gained) for rule in _names(arm.figures)}


def _dominance(arm: ReportArm) -> Severities:
    """The severity of "a house rule takes over" for each rule."""
    limit = arm.run.thresholds["rule_points"]
    return severities_of(_shares_of_points(arm), lambda _, share: over(share, limit))


DOMINANT_RULE = Fault(
    "dominant_rule",
    "A house rule takes over",
    ReportArm,
    _dominance,
    lambda arm, rules: f"{rules[0]} gives {_shares_of_points(arm)[rules[0]]} of all points.",
    "house-rules-table",
    applies=lambda arm: bool(_names(arm.figures)),
    outcome=Outcome(
        "{part} then gives {new} of all points, not {old}",
        lambda arm, rule: _shares_of_points(arm).get(rule),
    ),
)
