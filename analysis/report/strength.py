"""What a report says of its players' strength, which only a challenge measures."""

import re
import shlex
from collections.abc import Iterator, Sequence

from analysis.report.units import with_unit
from analysis.stats.card_table import card_table_of
from analysis.stats.challenges import ArmChallenge, is_for_other_rules
from analysis.stats.comparisons import RUNS, RunFigures
from analysis.stats.estimates import percent
from analysis.stats.figures import ArmFigures
from sim.model.knowledge import BEST_RESPONSE, SEARCH, TREE_SEARCH, players_in, read_knowledge
from sim.model.plan import TRAINED, StrategySpec, has_people, plays_its_best
from sim.words import capital, listing

CHALLENGERS = {
    BEST_RESPONSE: "a player that was trained against {}",
    SEARCH: "a copy of {} that looks ahead",
    TREE_SEARCH: "a bot that searches ahead",
}
NO_FINDING = "These players can be beaten, so better ones may give other shares."
MORE_EFFORT_FACTOR = 4
EFFORT_SETTING = re.compile(r"\s*effort\s*=")


def challengers_wins(challenge: ArmChallenge, *, is_cooperative: bool, them: str = "them") -> str:
    """A clause on who the best challenger was, and how often it won."""
    known = CHALLENGERS.get(challenge.by)
    who = known.format(them) if known else f"the bot {challenge.by}"
    who = who if challenge.is_beaten else f"the best challenger, {who},"
    wins, fair = f"{who} wins {challenge.wins} of games", percent(challenge.fair)
    if is_cooperative or challenge.team:
        team = f" in the {challenge.team} team" if challenge.team else ""
        return f"{wins}{team}, against {'its' if them == 'it' else 'their'} {fair}"
    return f"{wins}, where {fair} would be fair"


def result_of_training(challenge: ArmChallenge | None, players: int, is_cooperative: bool) -> str:
    """A sentence on the challenge of newly trained players."""
    they_were, them = ("It was", "it") if players == 1 else ("They were", "them")
    if challenge is None:
        return f"{they_were} not challenged."
    wins = challengers_wins(challenge, is_cooperative=is_cooperative, them=them)
    if challenge.is_beaten:
        return f"{they_were} beaten: {wins}."
    return f"{they_were} not beaten: {wins}."


def beaten_warnings(run: RunFigures) -> Iterator[str]:
    """A warning for each strategy that was beaten, about the arm where it lost by most.

    A player is often made weak on purpose, to meet another trained one or in a tournament.
    """
    main = [each.arm for each in run.main.arms]
    beaten: dict[str, dict[ArmFigures, tuple[StrategySpec, ArmChallenge]]] = {}
    for figures in () if run.tournaments else run.arms:
        trained = {spec.name for spec in figures.arm.strategies if spec.knowledge}
        if len(trained) > 1 and figures.arm not in main:
            continue
        for spec, challenge in run.challenges(figures):
            if challenge and challenge.is_beaten:
                beaten.setdefault(spec.name, {})[figures] = spec, challenge
    for name, arms in beaten.items():
        worst = max(arms, key=lambda figures: arms[figures][1].edge)
        spec, challenge = arms[worst]
        has_variants = any(each.rules != worst.rules for each in run.arms) or len(main) > 1
        where = with_arms(run, list(arms)) if has_variants else ""
        under = f"With {run.name(worst)}, " if where and len(arms) > 1 else ""
        under = "Under the rules that they learned, " if challenge.is_of_other_rules else under
        wins = challengers_wins(challenge, is_cooperative=worst.arm.variant.is_cooperative)
        wins = capital(under + wins)
        yield (
            f"The {name} players can be beaten{where}. {wins}. That is {100 * challenge.edge:.0f} "
            "points more, and a stronger challenger may gain more still. So the figures only "
            "describe these bots, and a fault is named only if it survives that challenge. "
            + _more_effort(spec, worst)
        )


def _more_effort(spec: StrategySpec, figures: ArmFigures) -> str:
    """A sentence with the flag that trains a strategy's players for longer."""
    effort = read_knowledge(players_in(spec.knowledge)[0]).effort
    effort = MORE_EFFORT_FACTOR * effort if effort >= 1 else 1
    head, _, inside = spec.name.removesuffix("]").partition("[")
    kept = [each for each in inside.split(",") if each.strip() and not EFFORT_SETTING.match(each)]
    settings = ",".join([f"effort={effort:g}"] * (effort != 1) + kept)
    stronger = f"{TRAINED}[{settings}]" if settings else TRAINED
    names = [stronger if name == spec.name else name for name in figures.arm.strategy_names]
    line_up = shlex.quote(",".join(names if len({*names}) > 1 else names[:1]))
    instead = f" in place of {head}" if spec.path else ""
    return f"To train them for longer, use `--players {line_up}`{instead}."


def other_rules_warnings(run: RunFigures) -> Iterator[str]:
    """A warning for each strategy that played other rules than it learned."""
    strangers: dict[str, list[ArmFigures]] = {}
    for figures in run.arms:
        for spec in figures.arm.strategies:
            if spec.knowledge and is_for_other_rules(spec, figures.arm.variant):
                strangers.setdefault(spec.name, []).append(figures)
    for name, arms in strangers.items():
        yield (
            f"'{name}' played rules that it has not learned{with_arms(run, arms)}, and was not "
            "challenged under them. Plain 'trained' learns each variant anew."
        )


def with_arms(run: RunFigures, arms: Sequence[ArmFigures]) -> str:
    """Words such as " with greedy players" that name some arms, or "" if the run has only one."""
    names = dict.fromkeys(map(run.name, arms))
    return f" with {listing(names, most=3)}" if len(run.arms) > 1 else ""


def have_learned(run: RunFigures) -> bool:
    """Whether the main comparison has only trained players that surely held their challenge."""
    challenges = (each.arm.is_self_play and run.challenge(each) for each in run.main.arms)
    return all(challenge and challenge.surely_holds for challenge in challenges)


def strength_sentences(run: RunFigures) -> list[str]:
    """What the challenge showed of the main comparison's players, if none of them was beaten."""
    held = {each: challenge for each in run.main.arms if (challenge := run.challenge(each))}
    if not all(map(run.has_unbeaten_players, run.main.arms)):
        return []
    weakest = max(held, key=lambda figures: held[figures].edge)
    wins = challengers_wins(held[weakest], is_cooperative=weakest.arm.variant.is_cooperative)
    # A version's own report has its own figure, which should not seem to differ from this.
    is_of_versions = len(held) > 1 and run.axes[0] == RUNS
    where = f", and came nearest with {run.variant_name(weakest)}" if is_of_versions else ""
    sentences = [f"Assay tried to beat them{where}: {wins}. A stronger challenger may exist."]
    if lost := [record for each in held.values() for record in each.lost]:
        were = "one was" if len(lost) == 1 else f"{len(lost)} were"
        edge = f"{100 * max(record.edge for record in lost):.0f}"
        points = "up to " * (len(lost) > 1) + with_unit(edge, "point")
        sentences.append(f"They held on average, but of those trained, {were} beaten by {points}.")
    elif any(each.is_outclassed for each in held.values()):
        weak = with_arms(run, [figures for figures in held if held[figures].is_outclassed])
        sentences.append(f"No challenger came near their level{weak}, so that shows little.")
    elif not have_learned(run):
        edge = f"{100 * max(each.most_edge for each in held.values()):.0f}"
        points = with_unit(edge, "point")
        sentences.append(f"The challenge had too few games to rule out a gain of {points}.")
    return [*sentences, *_on_overlooked_cards(list(held))]


def _on_overlooked_cards(arms: Sequence[ArmFigures]) -> Iterator[str]:
    """A sentence on the cards that players undervalue, which the challenge may have missed."""
    names = dict.fromkeys(
        each.arm.variant.names.get(card, card)
        for each in arms
        for card in card_table_of(each).overlooked
    )
    if names:
        yield (
            "They still have something to learn: they win more if they are made to take "
            f"{listing(names, 'or', most=3)} at the first chance."
        )


def are_weak(run: RunFigures) -> bool:
    """Whether the main comparison has beaten players, or no arm has people or unbeaten ones."""
    has_better = any(run.has_unbeaten_players(each) or has_people(each.arm) for each in run.arms)
    is_unchallenged = any(
        each.arm.is_self_play and not run.challenge(each) for each in run.main.arms
    )
    return run.has_beaten_players or is_unchallenged or not has_better


def weak_players(run: RunFigures) -> str:
    """The text of a warning that the players are not known to be strong, or else ""."""
    if not are_weak(run):
        return ""
    warning = f"{weakness(run)}, so some of this may describe the players and not the rules."
    if has_tried_training(run):
        return warning
    return f"{warning} For trained players in every seat, add `--players trained`."


def has_tried_training(run: RunFigures) -> bool:
    """Whether `--players trained` would add nothing to a run."""
    return run.has_beaten_players or any(each.arm.is_self_play for each in run.arms)


def weakness(run: RunFigures, they: str = "These players") -> str:
    """A clause on why the main comparison's players are not known to be strong."""
    seated = [pair for figures in run.main.arms for pair in run.challenges(figures)]
    groups = {
        ("can be beaten", "can be beaten"): [s for s, c in seated if c and c.is_beaten],
        ("has not learned the game", "have not learned the game"): [
            s for s, _ in seated if not s.knowledge
        ],
        ("was not challenged under these rules", "were not challenged under these rules"): [
            s for s, c in seated if plays_its_best(s) and not c
        ],
    }
    for (one, several), specs in groups.items():
        names = list(dict.fromkeys(spec.name for spec in specs))
        if len(specs) == len(seated):
            return f"{they} {several}"
        if len(names) == len({spec.name for spec, _ in seated}):
            return f"In some variants, {they.lower()} {several.replace('these', 'those')}"
        if names:
            return f"Of these, {listing(names)} {one if len(names) == 1 else several}"
    is_alike = all(figures.arm.rotations == 1 for figures in run.main.arms)
    return f"{they} do not {'play as well as they can' if is_alike else 'all play alike'}"
