"""The sentences that answer "which is more dynamic?", all computed from the run in hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Contrast, Direction, Matchup, contrasts, matchups, seat_of
from analysis.stats.estimates import percent
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from sim.model.plan import is_beginner
from sim.words import counted, listing

QUESTIONS = {
    "pace": "How much happens, and how soon is it over?",
    "swing": "How often does the lead change hands?",
    "suspense": "How long does the result stay in doubt?",
    "choice": "How much is there to decide?",
    "skill": "Does the better player win?",
}
# What a variant offers if it is ahead on these questions, in a person's words. Larger groups first.
OFFERS = {
    ("pace", "choice"): "the livelier turn",
    ("swing", "suspense", "skill"): "the better contest",
    ("swing", "suspense"): "the closer race",
    ("pace",): "the faster game",
    ("choice",): "more to decide",
    ("swing",): "more swings",
    ("suspense",): "more suspense",
    ("skill",): "more reward for skill",
}
# A longer game has more of these for its length alone.
GROW_WITH_LENGTH = ("swing", "suspense", "skill")
MIXED, SAME, UNSURE, UNMEASURED = "mixed", "about the same", "too few games to tell", "not measured"
LENGTH = "length alone"
UNDECIDED = {
    LENGTH: "On {}, the difference is an effect of length alone.",
    MIXED: "On {}, the figures point both ways.",
    SAME: "On {}, it makes little difference.",
    UNSURE: "On {}, there are too few games to tell.",
}
SKILL_FLAGS = "`--players trained --players 'trained,trained[greed=1]'`"


@dataclass(frozen=True)
class Answer:
    """A run's answer to one of the five questions."""

    question: str
    lean: str  # the more dynamic variant's name, or why there is none
    sentence: str
    variant: int | None = None
    remarks: Sequence[str] = ()  # what a table of its figures would not show


def answers(run: RunFigures, *, may_score_only_at_end: bool = False) -> list[Answer]:
    """The answers to the five questions, in order."""
    *measured, _ = QUESTIONS
    given = [_answer(run, question, may_score_only_at_end) for question in measured]
    return [*given, _skill(run)]


def _answer(run: RunFigures, question: str, may_score_only_at_end: bool) -> Answer:
    is_about_the_lead = question in ("swing", "suspense")
    if is_about_the_lead and not run.has_scores and not run.metrics_on(question):
        why = "With no scores, nobody leads. Only trained players' chances of winning measure it."
        return Answer(question, UNMEASURED, "", remarks=[why])
    if is_about_the_lead and may_score_only_at_end and all(map(_has_no_race, run.focus)):
        why = "The lead never changed hands, as in a game that scores only at its end."
        return Answer(question, UNMEASURED, "", remarks=[why])
    return _describe(run, question) if run.rival is None else _compare(run, run.rival, question)


def _has_no_race(figures: ArmFigures) -> bool:
    """Whether the lead never changed in enough games, and no trained player measures suspense."""
    is_known = figures.deals >= FEWEST_DEALS and not figures.arm.is_self_play
    return is_known and not figures.totals["lead_changes"].all.any()


def headline(run: RunFigures, given: Sequence[Answer]) -> str:
    """The answer to all the questions together, in one sentence."""
    base = run.main.base
    if run.rival is None:
        turns = base.metric("turns")
        minutes = max(round(turns.value * run.thresholds["seconds_per_turn"] / 60), 1)
        return f"The average game lasts {turns} turns, or about {counted(minutes, 'minute')}."
    sides = [run.variant_name(figures) for figures in (run.rival, base)]
    if base.deals >= FEWEST_DEALS and run.rival.counts_like(base):
        same = "The games are" if run.rival.moves_like(base) else "Every count is"
        return f"{same} exactly the same with {listing(reversed(sides), 'as with')}."
    ahead = {side: [each.question for each in given if each.lean == side] for side in sides}
    leans = {answer.lean for answer in given}
    match [(side, _offers(questions)) for side, questions in ahead.items() if questions]:
        case [(side, offers)]:
            return f"With {side} you get {offers}."
        case [(side, offers), (other, its_offers)]:
            return f"With {side} you get {offers}; with {other}, {its_offers}."
    if UNSURE in leans and not leans & {MIXED, LENGTH}:
        games = counted(min(base.games, run.rival.games), "game")
        return f"There are too few games to tell {listing(sides)} apart: {games} each."
    return f"The game is not clearly more dynamic with {listing(sides, 'or with')}."


def _offers(questions: Sequence[str]) -> str:
    left, offers = set(questions), []
    for group, offer in OFFERS.items():
        if left >= set(group):
            left -= set(group)
            offers.append(offer)
    return listing(offers)


def undecided(given: Sequence[Answer]) -> list[str]:
    """Sentences on the questions that the headline leaves out, and why."""
    by_lean = defaultdict(list)
    for answer in given:
        by_lean[answer.lean].append(answer.question)
    return [
        text.format(listing(by_lean[lean])) for lean, text in UNDECIDED.items() if by_lean[lean]
    ]


def effects(found: Sequence[Contrast]) -> str:
    """The clear changes with their sizes, such as "shorter games (10.2 against 17.1 turns)"."""
    clear = [contrast for contrast in found if contrast.change.sign]
    first = [c for c in clear if c.livelier is c.other]
    second = [c for c in clear if c not in first]
    return ", but ".join(listing(map(_sized, part)) for part in (first, second) if part)


def _sized(contrast: Contrast) -> str:
    sizes = f"{contrast.after} against {contrast.before} {contrast.metric.noun}"
    return f"{contrast.effect} ({sizes.strip()})"


def evened(run: RunFigures, usual: Contrast) -> Contrast | None:
    """The same contrast where the games are equally long, if length could be behind it."""
    if run.at_equal_length is None or usual.metric.question not in GROW_WITH_LENGTH:
        return None
    base, other = (run.under(run.at_equal_length, each) for each in (usual.base, usual.other))
    return Contrast(usual.metric, base, other, run.thresholds) if base and other else None


def is_owed_to_length(usual: Direction, at_equal_length: Direction) -> bool:
    """Whether a clear change vanishes or reverses when the games are equally long."""
    return at_equal_length is not Direction.UNSURE and usual.sign not in (0, at_equal_length.sign)


def _compare(run: RunFigures, rival: ArmFigures, question: str) -> Answer:
    """Answer a question for two variants. Each metric that clearly differs has a vote."""
    found = contrasts(run, run.main.base, rival, question)
    voters = [each for each in found if each.livelier]
    by_length = [
        c for c in voters if (e := evened(run, c)) and is_owed_to_length(c.change, e.change)
    ]
    told = [each for each in found if each.metric.livelier or question != "suspense"]
    sentence = f"With {run.variant_name(rival)}: {effects(told)}."
    remarks = []
    if owed := listing(f"“{each.effect}”" for each in by_length):
        remarks.append(f"Length alone gives {owed}: that goes when the games are equally long.")
    if voters:
        votes = [(each.livelier, each in by_length) for each in voters if each.livelier]
        return _by_vote(run, Answer(question, MIXED, sentence, remarks=remarks), votes)
    sizes = [
        f"{c.metric.label.lower()} {c.after} against {c.before}"
        for c in told
        if c.difference.mean is not None
    ]
    if not sizes:
        return Answer(question, UNMEASURED, "", remarks=["These games give no figure to compare."])
    lean = UNSURE if any(contrast.change is Direction.UNSURE for contrast in told) else SAME
    return Answer(question, lean, f"With {run.variant_name(rival)}: {listing(sizes)}.")


def _by_vote(run: RunFigures, mixed: Answer, votes: Sequence[tuple[ArmFigures, bool]]) -> Answer:
    """Give an answer to the variant that has all the votes, if one does.

    A vote that is owed to length can spoil a variant's lead, since players would feel it, but it
    cannot make one.
    """
    (winner, *others) = {figures for figures, _ in votes}
    if all(by_length for _, by_length in votes):
        return replace(mixed, lean=LENGTH)
    if others:
        return mixed
    return replace(mixed, lean=run.variant_name(winner), variant=run.colour(winner))


def _describe(run: RunFigures, question: str) -> Answer:
    """Answer a question for a run with one variant, by listing its figures."""
    figures, metrics = run.main.base, run.metrics_on(question)
    sentence = " ".join(f"{metric.label}: {figures.metric(metric.name)}." for metric in metrics)
    return Answer(question, "", sentence)


def _skill(run: RunFigures) -> Answer:
    """Answer the question on skill. Wins against a player who moves at random get no vote."""
    played = [matchup for matchup in matchups(run) if run.under(matchup.comparison, run.main.base)]
    sensible = [matchup for matchup in played if not is_beginner(matchup.loser)]
    if not played:
        return Answer("skill", UNMEASURED, "", remarks=[f"To measure it, add {SKILL_FLAGS}."])
    at_equal_length = {matchup.label: matchup for matchup in played if matchup.is_equal_length}
    told = [matchup for matchup in sensible or played if not matchup.is_equal_length]
    clauses = listing(_matchup_clause(run, matchup) for matchup in told)
    sentence = (
        f"With {run.variant_name(run.rival)}: {clauses}." if run.rival else f"Here {clauses}."
    )
    if not sensible and (run.rival is None or run.rival.seats == run.main.base.seats):
        weak = listing(dict.fromkeys(matchup.weaker for matchup in played))
        why = (
            f"Wins against {weak} say little of skill, since some moves are left to chance. "
            f"Add {SKILL_FLAGS}."
        )
        return Answer("skill", UNMEASURED, sentence, remarks=[why])
    if run.rival is None:
        return Answer("skill", "", sentence)
    changes = {matchup: _change(run, matchup, run.rival) for matchup in told}
    if set(changes.values()) <= {Direction.UNLIKE}:
        why = "A fair share depends on the seats, so tables of unlike size do not compare."
        return Answer(
            "skill", "", sentence, remarks=[why] if run.rival.seats != run.main.base.seats else []
        )
    votes, remarks = [], []
    for matchup, change in changes.items():
        even = at_equal_length.get(f"{matchup.label} at equal lengths")
        by_length = even is not None and is_owed_to_length(change, _change(run, even, run.rival))
        ahead = run.rival if change is Direction.HIGHER else run.main.base
        if change.sign:
            votes.append((ahead, by_length))
        if even and by_length:
            remarks.append(
                f"Against {matchup.weaker}, only the games' length favours "
                f"{run.variant_name(ahead)}. When they are equally long, {even.winner} wins "
                f"{_wins(run, even)} with {run.variant_name(run.rival)}."
            )
    if votes:
        return _by_vote(run, Answer("skill", MIXED, sentence, remarks=remarks), votes)
    return Answer("skill", UNSURE if Direction.UNSURE in changes.values() else SAME, sentence)


def _arms_of(run: RunFigures, matchup: Matchup) -> list[ArmFigures]:
    """A matchup's arms for the variants in focus, the rival's first."""
    return list(filter(None, (run.under(matchup.comparison, each) for each in reversed(run.focus))))


def _matchup_clause(run: RunFigures, matchup: Matchup) -> str:
    arms = _arms_of(run, matchup)
    if all(each.seats == 2 for each in arms):
        return f"{matchup.stronger} beats {matchup.weaker} in {_wins(run, matchup)}"
    rest = f"{seat_of(arms[0], matchup.weaker)} {arms[0].wins_per_seat(matchup.weaker).estimate()}"
    fair, *others = dict.fromkeys(percent(1 / each.seats) for each in arms)
    fair += "".join(f" (against {other})" for other in others)
    return f"{matchup.winner} wins {_wins(run, matchup)} and {rest}, where {fair} would be fair"


def _wins(run: RunFigures, matchup: Matchup) -> str:
    wins, *others = (matchup.wins(figures).estimate() for figures in _arms_of(run, matchup))
    return f"{wins} of games" + "".join(f" (against {other})" for other in others)


def _change(run: RunFigures, matchup: Matchup, rival: ArmFigures) -> Direction:
    other = run.under(matchup.comparison, rival)
    return matchup.difference(run, other)[1] if other else Direction.UNLIKE
