"""The sentences that answer "which is more dynamic?", all computed from the run in hand.

That is split into `QUESTIONS`, such as pace and swing. Each gets an `Answer`, whose "lean" is the
variant that is ahead on it, or the reason why none is. The answers together make the headline.
"Livelier" means more dynamic.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from analysis.report import difficulty
from analysis.report.arms import ReportArm, main_arms
from analysis.report.sureness import MORE_EFFORT
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import (
    Contrast,
    Direction,
    SkillMatch,
    contrasts,
    matches,
    seat_of,
    skill_matches,
)
from analysis.stats.estimates import percent
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from sim.model.metrics import WIN_RATE
from sim.model.plan import is_beginner
from sim.words import capital, counted, listing

QUESTIONS = {
    "difficulty": "How often is the game won?",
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
# The leans of an answer on which no variant is ahead.
MIXED, SAME, UNSURE, UNMEASURED = "mixed", "about the same", "too few games to tell", "not measured"
PERHAPS_LENGTH = "perhaps length alone"
LENGTH, PLAYERS_DIFFER = "length alone", Direction.PLAYERS_DIFFER.value
UNDECIDED = {
    LENGTH: "On {}, the difference is an effect of length alone.",
    PERHAPS_LENGTH: "On {}, the difference may be an effect of length alone.",
    MIXED: "On {}, the figures point both ways.",
    SAME: "On {}, it makes little difference.",
    UNSURE: "On {}, there are too few games to tell.",
    PLAYERS_DIFFER: f"On {{}}, the trained players differ too much to tell. {MORE_EFFORT}",
}
SKILL_FLAGS = "`--players trained --players 'trained,trained[greed=1]'`"
# Where no move is offered with points, greed changes nothing.
SKILL_FLAGS_WITHOUT_POINTS = "`--players trained --players 'trained,trained[effort=0.02]'`"


@dataclass(frozen=True)
class Answer:
    """A run's answer to one of the questions."""

    question: str
    lean: str  # the more dynamic variant's name, or why there is none
    sentence: str
    variant: int | None = None  # the number of that variant's colour
    remarks: Sequence[str] = ()  # what a table of its figures would not show


def questions_of(run: RunFigures) -> dict[str, str]:
    """The questions that fit a run's game, in order."""
    unasked = ["swing", "skill"] if run.is_cooperative else []
    unasked += [] if run.metrics_on("difficulty") else ["difficulty"]
    reworded = {} if run.scores_show_lead else {"swing": "Does the early favourite win?"}
    return {name: text for name, text in (QUESTIONS | reworded).items() if name not in unasked}


def answers(run: RunFigures, *, may_score_only_at_end: bool = False) -> list[Answer]:
    """The answers to a run's questions, in order."""
    return [_answer(run, question, may_score_only_at_end) for question in questions_of(run)]


def _answer(run: RunFigures, question: str, may_score_only_at_end: bool) -> Answer:
    if question == "difficulty":
        return _difficulty(run)
    if question == "skill":
        return _skill(run)
    is_about_the_lead = question in ("swing", "suspense")
    if is_about_the_lead and not run.scores_show_lead and not run.metrics_on(question):
        why = f"Since {run.score_use.value}, only trained players' chances of winning measure it."
        if not run.trusts_chances:
            why += " These players misjudge theirs."
        elif run.main.base.arm.is_self_play:
            why = "These games give no figure for it."
        return Answer(question, UNMEASURED, "", remarks=[why])
    may_have_no_race = is_about_the_lead and may_score_only_at_end and run.scores_show_lead
    if may_have_no_race and all(_has_no_race(run, each) for each in run.focus):
        why = "The lead never changed hands, as in a game that scores only at its end."
        return Answer(question, UNMEASURED, "", remarks=[why])
    if run.rival is None:
        return _describe(run, question)
    return _by_table_size(run, question) if run.varies_seats else _compare(run, run.rival, question)


def _has_no_race(run: RunFigures, figures: ArmFigures) -> bool:
    """Whether the lead never changed in enough games, and no trained player measures suspense."""
    is_known = figures.deals >= FEWEST_DEALS and not run.gives_chances(figures)
    return is_known and not figures.totals["lead_changes"].all.any()


def headline(run: RunFigures, given: Sequence[Answer]) -> str:
    """The answer to all the questions together. How often a game is won comes first."""
    wins = [answer.sentence for answer in given if answer.question == "difficulty"]
    if run.is_cooperative and run.rival:
        return wins[0]  # a game that is lost sooner is shorter, and no livelier for that
    return " ".join([*wins, _liveliness(run, given)])


def _liveliness(run: RunFigures, given: Sequence[Answer]) -> str:
    """One sentence on which variant is the more dynamic, or on the length of a lone one."""
    base = run.main.base
    if run.rival is None:
        turns = base.metric("turns")
        minutes = max(round(turns.value * run.thresholds["seconds_per_turn"] / 60), 1)
        clause = f"the average game lasts {turns} turns, or about {counted(minutes, 'minute')}."
        return f"With {run.main_players}, {clause}" if difficulty.by_skill(run) else capital(clause)
    if run.varies_seats:
        first, *others = main_arms(run)
        lengths = [f"{first.metric('turns')} turns with {run.variant_name(first)}"]
        lengths += [f"{each.metric('turns')} with {run.variant_name(each)}" for each in others]
        return f"The average game lasts {listing(lengths)}."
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
    if PLAYERS_DIFFER in leans and not leans & {MIXED, LENGTH}:
        if UNSURE in leans:
            return f"This run cannot tell {listing(sides)} apart."
        return f"The trained players differ too much to tell {listing(sides)} apart."
    if UNSURE in leans and not leans & {MIXED, LENGTH}:
        games = counted(min(base.games, run.rival.games), "game")
        return f"There are too few games to tell {listing(sides)} apart: {games} each."
    return f"The game is not clearly more dynamic with {listing(sides, 'or with')}."


def _offers(questions: Sequence[str]) -> str:
    """What a variant gives by leading on these questions, such as "the faster game"."""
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
    return not at_equal_length.is_unsure and usual.sign not in (0, at_equal_length.sign)


def _may_be_owed_to_length(usual: Contrast, at_equal_length: Contrast) -> bool:
    """Whether equally long games leave it open that a clear change vanishes altogether."""
    difference = at_equal_length.difference
    stays = difference.is_above(0) if usual.change.sign > 0 else difference.is_below(0)
    return at_equal_length.change.is_unsure and not stays


def _compare(run: RunFigures, rival: ArmFigures, question: str) -> Answer:
    """Answer a question for two variants. Each metric that clearly differs has a vote."""
    found = contrasts(run, run.main.base, rival, question)
    voters = [each for each in found if each.livelier]
    when_even = [(each, even) for each in voters if (even := evened(run, each))]
    by_length = [c for c, even in when_even if is_owed_to_length(c.change, even.change)]
    perhaps_by_length = [c for c, even in when_even if _may_be_owed_to_length(c, even)]
    told = [each for each in found if each.metric.livelier or question != "suspense"]
    sentence = f"With {run.variant_name(rival)}: {effects(told)}."
    remarks = []
    if owed := listing(f"“{each.effect}”" for each in by_length):
        remarks.append(f"Length alone gives {owed}: that goes when the games are equally long.")
    if owed := listing(f"“{each.effect}”" for each in perhaps_by_length):
        remarks.append(f"Length may be what gives {owed}: equally long games leave that unsure.")
    counted = [each for each in voters if each not in perhaps_by_length]
    if votes := [(each.livelier, each in by_length) for each in counted if each.livelier]:
        return _by_vote(run, Answer(question, MIXED, sentence, remarks=remarks), votes)
    if voters:
        return Answer(question, PERHAPS_LENGTH, sentence, remarks=remarks)
    sizes = [
        f"{c.metric.label.lower()} {c.after} against {c.before}"
        for c in told
        if c.difference.mean is not None
    ]
    if not sizes:
        return Answer(question, UNMEASURED, "", remarks=["These games give no figure to compare."])
    lean = _lean_without_votes(contrast.change for contrast in told)
    return Answer(question, lean, f"With {run.variant_name(rival)}: {listing(sizes)}.")


def _lean_without_votes(changes: Iterable[Direction]) -> str:
    """Why no variant is ahead. Too few games come first, since more of them may still decide."""
    found = {change.value for change in changes}
    return next((lean for lean in (UNSURE, PLAYERS_DIFFER) if lean in found), SAME)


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


def _by_table_size(run: RunFigures, question: str) -> Answer:
    """Answer a question for tables of unlike size. Its figures change with that, so none leads."""
    sentences = []
    for metric in run.metrics_on(question):
        values = (
            f"{each.metric(metric.name)} with {run.variant_name(each)}" for each in main_arms(run)
        )
        sentences.append(f"{metric.label}: {listing(values)}.")
    return Answer(question, "", " ".join(sentences))


def _difficulty(run: RunFigures) -> Answer:
    """Answer the question on how often the game is won. Neither more nor less is the livelier."""
    base, remarks = run.main.base, list(difficulty.difficulty_remarks(run))
    arms = [each for each in run.main.arms if each.arm.variant.is_cooperative]
    if run.rival is None:
        levels = difficulty.by_skill(run)
        clause = f"{difficulty.who_wins(arms)} {difficulty.win_rate(base)} of games"
        sentence = capital(f"{difficulty.skill_clause(levels) if levels else clause}.")
        return Answer("difficulty", "", sentence, remarks=remarks)
    if len(arms) > difficulty.MOST_LISTED:
        arms = [pick(arms, key=lambda f: difficulty.win_rate(f).value) for pick in (min, max)]
    sentence = capital(f"{difficulty.wins_clause(arms, list(map(run.variant_name, arms)))}.")
    change = Contrast(WIN_RATE, base, run.rival, run.thresholds).change
    lean = "" if change is Direction.UNLIKE else _lean_without_votes([change])
    if change.sign:
        lean = f"easier with {run.variant_name(run.rival if change.sign > 0 else base)}"
    # The rival may be like the base in this, while a third variant is not.
    return Answer("difficulty", lean if len(run.main.arms) == 2 else "", sentence, remarks=remarks)


def _skill(run: RunFigures) -> Answer:
    """Answer the question on skill. Line-ups that mix partners are described, and not judged."""
    answer = _skill_by_wins(run)
    remarks = [
        _wins_of_both(run, match, figures)
        for match in matches(run)
        if match.mixes_partners and not match.is_equal_length
        for figures in reversed(_arms_of(run, match))
    ]
    if answer.sentence or not any(each.arm.variant.is_judged_by_team for each in run.focus):
        why = ["The two are at times partners, so that does not measure skill."] if remarks else []
        return replace(answer, remarks=[*remarks, *why, *answer.remarks])
    why = [
        "Where teams are secret or unequal, a line-up's wins do not measure skill: its strategies "
        "are partners as well as rivals, and like players may act as a majority."
    ]
    return replace(answer, remarks=[*why, *remarks])


def _wins_of_both(run: RunFigures, match: SkillMatch, figures: ArmFigures) -> str:
    first, second = (
        f"{seat_of(figures, name)} wins {figures.wins_per_seat(name).estimate()}"
        for name in (match.stronger, match.weaker)
    )
    return ReportArm(run, figures).says(f"{first} of games and {second}.")


def _skill_by_wins(run: RunFigures) -> Answer:
    """Compare the stronger strategy's wins. Those against one that moves at random get no vote."""
    played = [match for match in skill_matches(run) if run.under(match.comparison, run.main.base)]
    sensible = [match for match in played if not is_beginner(match.loser)]
    flags = SKILL_FLAGS if run.has_points_on_offer else SKILL_FLAGS_WITHOUT_POINTS
    if not played:
        return Answer("skill", UNMEASURED, "", remarks=[f"To measure it, add {flags}."])
    at_equal_length = {match.label: match for match in played if match.is_equal_length}
    told = [match for match in sensible or played if not match.is_equal_length]
    clauses = listing(_match_clause(run, match) for match in told)
    sentence = (
        f"With {run.variant_name(run.rival)}: {clauses}." if run.rival else f"Here {clauses}."
    )
    if not sensible and (run.rival is None or run.rival.seats == run.main.base.seats):
        weak = listing(dict.fromkeys(match.weaker for match in played))
        why = (
            f"Beating {weak} does not show how much skill counts, because such an opponent picks "
            f"some or all of its moves at random. To measure skill, add {flags}."
        )
        return Answer("skill", UNMEASURED, sentence, remarks=[why])
    if run.rival is None:
        return Answer("skill", "", sentence)
    changes = {match: _change(run, match, run.rival) for match in told}
    if set(changes.values()) <= {Direction.UNLIKE}:
        why = "A fair share depends on the seats, so tables of unlike size do not compare."
        return Answer(
            "skill", "", sentence, remarks=[why] if run.rival.seats != run.main.base.seats else []
        )
    votes, remarks = [], []
    for match, change in changes.items():
        even = at_equal_length.get(f"{match.label} at equal lengths")
        when_even = _change(run, even, run.rival) if even else change
        if even and change.sign and when_even.is_unsure:
            remarks.append(
                f"Against {match.weaker}, the difference may be owed to the games' length. When "
                f"they are equally long, {even.winner} wins {_wins(run, even)} with "
                f"{run.variant_name(run.rival)}."
            )
            continue
        by_length = even is not None and is_owed_to_length(change, when_even)
        ahead = run.rival if change is Direction.HIGHER else run.main.base
        if change.sign:
            votes.append((ahead, by_length))
        if even and by_length:
            remarks.append(
                f"Against {match.weaker}, only the games' length favours "
                f"{run.variant_name(ahead)}. When they are equally long, {even.winner} wins "
                f"{_wins(run, even)} with {run.variant_name(run.rival)}."
            )
    if votes:
        return _by_vote(run, Answer("skill", MIXED, sentence, remarks=remarks), votes)
    lean = PERHAPS_LENGTH if remarks else _lean_without_votes(changes.values())
    return Answer("skill", lean, sentence, remarks=remarks)


def _arms_of(run: RunFigures, match: SkillMatch) -> list[ArmFigures]:
    """A match's arms for the variants in focus, the rival's first."""
    return list(filter(None, (run.under(match.comparison, each) for each in reversed(run.focus))))


def _match_clause(run: RunFigures, match: SkillMatch) -> str:
    arms = _arms_of(run, match)
    if all(each.exact_fair_share == 0.5 for each in arms):
        return f"{match.stronger} beats {match.weaker} in {_wins(run, match)}"
    rest = f"{seat_of(arms[0], match.weaker)} {arms[0].wins_per_seat(match.weaker).estimate()}"
    fair, *others = dict.fromkeys(percent(each.fair_share) for each in arms)
    fair += "".join(f" (against {other})" for other in others)
    return f"{match.winner} wins {_wins(run, match)} and {rest}, where {fair} would be fair"


def _wins(run: RunFigures, match: SkillMatch) -> str:
    wins, *others = (match.wins(figures).estimate() for figures in _arms_of(run, match))
    return f"{wins} of games" + "".join(f" (against {other})" for other in others)


def _change(run: RunFigures, match: SkillMatch, rival: ArmFigures) -> Direction:
    other = run.under(match.comparison, rival)
    return match.difference(run, other)[1] if other else Direction.UNLIKE
