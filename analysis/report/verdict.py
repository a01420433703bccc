"""The sentences that answer "which is more dynamic?", all computed from the run in hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Change, Contrast, contrasts, duels
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from sim.words import counted, listing

QUESTIONS = {
    "pace": "How much happens, and how soon is it over?",
    "swing": "How often does the lead change hands?",
    "suspense": "How long does the result stay in doubt?",
    "choice": "How much is there to decide?",
    "skill": "Does the better player win?",
}
MIXED, SAME, UNSURE, UNMEASURED = "mixed", "about the same", "too few games to tell", "not measured"
UNDECIDED = {
    MIXED: "On {}, the figures point both ways.",
    SAME: "On {}, it makes little difference.",
    UNSURE: "On {}, there are too few games to tell.",
}


@dataclass(frozen=True)
class Answer:
    question: str
    lean: str  # the more dynamic variant's name, or why there is none
    sentence: str
    variant: int | None = None


def answers(run: RunFigures) -> list[Answer]:
    *measured, _ = QUESTIONS
    return [*(_answer(run, question) for question in measured), _skill(run)]


def _answer(run: RunFigures, question: str) -> Answer:
    if question in ("swing", "suspense") and run.game.file and all(map(_has_no_race, run.focus)):
        why = "The lead never changed hands, as in a game that scores only at its end."
        return Answer(question, UNMEASURED, why)
    return _describe(run, question) if run.rival is None else _compare(run, run.rival, question)


def _has_no_race(figures: ArmFigures) -> bool:
    return figures.deals >= FEWEST_DEALS and not figures.totals["lead_changes"].all.any()


def headline(run: RunFigures, given: Sequence[Answer]) -> str:
    base, players = run.main.base, run.players(run.main.base)
    if run.rival is None:
        return (
            f"With {players}, a game lasts {base.metric('turns')} turns, and "
            f"{base.metric('scoring_rate')} of turns score."
        )
    if run.rival.plays_like(base) and base.deals >= FEWEST_DEALS:
        either = listing(map(run.variant_name, run.focus), "as with")
        return f"For {players}, the games are exactly the same with {either}."
    by_lean = defaultdict(list)
    for answer in given:
        by_lean[answer.lean].append(answer.question)
    sides = [run.variant_name(figures) for figures in (run.rival, base)]
    rewards_skill = [side for side in sides if "skill" in by_lean[side]]
    livelier = {side: [q for q in by_lean[side] if q != "skill"] for side in sides}
    wins = [
        f"in {listing(questions)} with {side}" for side, questions in livelier.items() if questions
    ]
    if wins:
        sentences = [f"For {players}, the game is more dynamic {', but '.join(wins)}."]
    elif by_lean[UNSURE] and not by_lean[MIXED]:
        games = counted(min(base.games, run.rival.games), "game")
        return f"There are too few games to tell {listing(sides)} apart: {games} each."
    else:
        either = listing(sides, "or with")
        sentences = [f"For {players}, the game is not clearly more dynamic with {either}."]
    sentences += [f"Skill counts for more with {side}." for side in rewards_skill]
    sentences += [
        text.format(listing(by_lean[lean])) for lean, text in UNDECIDED.items() if by_lean[lean]
    ]
    return " ".join(sentences)


def effects(found: Sequence[Contrast]) -> str:
    """The clear changes with their sizes, such as "shorter games (10.2 against 17.1 turns)"."""
    clear = [contrast for contrast in found if contrast.change.sign]
    first = [c for c in clear if c.livelier is c.other]
    second = [c for c in clear if c not in first]
    return ", but ".join(listing(map(_sized, part)) for part in (first, second) if part)


def _sized(contrast: Contrast) -> str:
    sizes = f"{contrast.after} against {contrast.before} {contrast.metric.noun}"
    return f"{contrast.effect} ({sizes.strip()})"


def _compare(run: RunFigures, rival: ArmFigures, question: str) -> Answer:
    found = contrasts(run, run.main.base, rival, question)
    favoured = {contrast.livelier for contrast in found} - {None}
    sentence = f"With {run.variant_name(rival)}: {effects(found)}."
    if len(favoured) > 1:
        return Answer(question, MIXED, sentence)
    if winner := next(iter(favoured), None):
        return Answer(question, run.variant_name(winner), sentence, run.colour(winner))
    sizes = (
        f"{c.metric.label.lower()} {c.after} against {c.before}"
        for c in found
        if c.difference.mean is not None
    )
    lean = UNSURE if any(contrast.change is Change.UNSURE for contrast in found) else SAME
    return Answer(question, lean, f"With {run.variant_name(rival)}: {listing(sizes)}.")


def _describe(run: RunFigures, question: str) -> Answer:
    figures, metrics = run.main.base, run.metrics_on(question)
    sentence = " ".join(f"{metric.label}: {figures.metric(metric.name)}." for metric in metrics)
    return Answer(question, "", sentence)


def _skill(run: RunFigures) -> Answer:
    clauses, changes = [], set()
    for duel in duels(run):
        base, rival = duel.under(run, run.main.base), run.rival and duel.under(run, run.rival)
        if base:
            wins = duel.wins(rival or base).estimate()
            clauses.append(f"{duel.stronger} beats {duel.weaker} in {wins} of games")
        if base and rival:
            clauses[-1] += f" (against {duel.wins(base).estimate()})"
            if base.seats == rival.seats:
                changes.add(duel.difference(run, rival)[1])
    if not clauses:
        pair = "greedy,random" if run.game.file else "careful,greedy"
        hint = f"That takes two unlike players: add --players greedy --players {pair}."
        return Answer("skill", UNMEASURED, hint)
    if run.rival is None:
        return Answer("skill", "", f"Here {listing(clauses)}.")
    sentence = f"With {run.variant_name(run.rival)}: {listing(clauses)}."
    if run.rival.seats != run.main.base.seats:
        sentence += " A strategy's seats count together, so tables of unlike size do not compare."
    if not changes:
        return Answer("skill", "", sentence)
    signs = {change.sign for change in changes} - {0}
    if len(signs) == 1:
        winner = run.rival if signs == {1} else run.main.base
        return Answer("skill", run.variant_name(winner), sentence, run.colour(winner))
    lean = MIXED if signs else UNSURE if Change.UNSURE in changes else SAME
    return Answer("skill", lean, sentence)
