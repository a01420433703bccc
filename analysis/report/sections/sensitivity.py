"""The section on sensitivity: whether the main answer holds with other rules and players.

The main comparison sets two variants against each other, and each metric's difference between them
is a `Contrast`. A clear difference is an "effect". A run may repeat the comparison in other
"settings", which here means whole scenarios: other players, other rules or other components. Each
repeat is a `Replication`. Those that count as tests of the answer are `Sensitivity.tests`.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from analysis.report.exhibits import DataTable, Exhibit, Section, TextGrid
from analysis.report.strength import strength_sentences, weak_players
from analysis.report.style import short
from analysis.report.verdict import QUESTIONS, effects
from analysis.stats.comparisons import Comparison, RunFigures
from analysis.stats.contrasts import Contrast, Direction, contrasts
from sim.words import capital, counted, listing

NAMED_SETTINGS = 3
# An effect that keeps less than this part of its size has faded, even if it is still there.
FADED = 0.2


class Robustness(Enum):
    """What becomes of an effect in another setting."""

    HOLDS = "holds"
    FLIPS = "flips"
    FADES = "fades"
    UNSURE = "is unsure"


MARKS = {Robustness.FLIPS: "flips", Robustness.FADES: "fades", Robustness.UNSURE: "unsure"}


@dataclass(frozen=True)
class Replication:
    """The main comparison's contrasts, as measured in one setting."""

    name: str
    contrasts: Sequence[Contrast]
    changes_components: bool

    @property
    def is_equal_length(self) -> bool:
        return self.contrasts[0].base.arm.equal_length


@dataclass(frozen=True)
class TestedEffect:
    """A clear change in the main comparison, and what becomes of it in each other setting."""

    contrast: Contrast
    results: Sequence[tuple[Replication, Robustness]]

    def where(self, result: Robustness) -> list[str]:
        """The names of the settings in which the effect has this result."""
        return [repeat.name for repeat, each in self.results if each is result]

    def unmeasured(self, tests: Sequence[Replication]) -> list[str]:
        """The names of those of `tests` that have no figure for the effect's metric."""
        measured = [repeat for repeat, _ in self.results]
        return [repeat.name for repeat in tests if repeat not in measured]

    @property
    def always_holds(self) -> bool:
        return len(self.where(Robustness.HOLDS)) == len(self.results)

    @property
    def is_owed_to_components(self) -> bool:
        """Whether the effect flips or fades with other components."""
        return any(
            r.changes_components and result in (Robustness.FLIPS, Robustness.FADES)
            for r, result in self.results
        )


def robustness_of(usual: Contrast, repeated: Contrast) -> Robustness:
    """What became of a clear change when its comparison was repeated."""
    if repeated.change.is_unsure:
        # Whichever way it goes there, it may surely have lost most of its size.
        ends = (repeated.difference.low, repeated.difference.high)
        kept = [math.inf if end is None else end * usual.change.sign for end in ends]
        is_gone = max(kept) / _scale(repeated) < FADED * _size(usual)
        return Robustness.FADES if is_gone else Robustness.UNSURE
    if repeated.change.sign * usual.change.sign < 0:
        return Robustness.FLIPS
    has_shrunk = _size(repeated) < FADED * _size(usual)
    return Robustness.FADES if has_shrunk or not repeated.change.sign else Robustness.HOLDS


def _results(
    usual: Contrast, column: int, tests: Sequence[Replication]
) -> list[tuple[Replication, Robustness]]:
    """An effect's robustness in each replication that measures it.

    `column` is the effect's place in each list of contrasts. A replication that lacks the metric
    gives `UNLIKE` there. For example, only trained players give the metrics on chances of winning.
    """
    measured = [each for each in tests if each.contrasts[column].change is not Direction.UNLIKE]
    return [(each, robustness_of(usual, each.contrasts[column])) for each in measured]


def _size(contrast: Contrast) -> float:
    """A contrast's size: the difference itself for a share, and otherwise relative to the base."""
    return abs(contrast.difference.value) / _scale(contrast)


def _scale(contrast: Contrast) -> float:
    return 1.0 if contrast.metric.unit == "share" else abs(contrast.before.value) or 1.0


def replication_of(run: RunFigures, comparison: Comparison) -> Replication | None:
    """The main comparison's two variants in another comparison, if it has both."""
    # `run.colour` numbers the variants along the main axis, so it identifies one in any comparison.
    by_colour = {run.colour(figures): figures for figures in comparison.arms}
    pair = [by_colour[colour] for colour in map(run.colour, run.focus) if colour in by_colour]
    if len(pair) < 2:
        return None
    usual = run.main.base.rules
    return Replication(
        name=run.setting(pair[0]) or "the main comparison",
        contrasts=contrasts(run, pair[0], pair[1]),
        changes_components=any(pair[0].rules[name] != usual[name] for name in run.game.components),
    )


@dataclass(frozen=True)
class Sensitivity:
    """The main comparison of a run, with its replications in other settings."""

    run: RunFigures
    main: Replication | None
    repeats: Sequence[Replication]
    is_reconstruction: bool  # whether the default rules are only Assay's reading of them

    @classmethod
    def of(cls, run: RunFigures, *, is_reconstruction: bool) -> "Sensitivity":
        found = (replication_of(run, comparison) for comparison in run.repeats)
        return cls(run, replication_of(run, run.main), list(filter(None, found)), is_reconstruction)

    @property
    def tests(self) -> list[Replication]:
        """The replications that test the answer.

        Those at equal lengths are left out. They show what is owed to length alone, so a different
        answer there is no failure.
        """
        return [repeat for repeat in self.repeats if not repeat.is_equal_length]

    @property
    def effects(self) -> list[TestedEffect]:
        """The main comparison's clear differences that at least one test measures.

        Only those count in which `Contrast.livelier` gives an arm, which is the more dynamic one.
        """
        return [
            TestedEffect(usual, results)
            for column, usual in enumerate(self.main.contrasts if self.main else [])
            if usual.livelier and (results := _results(usual, column, self.tests))
        ]

    def caveat(self) -> str:
        """The headline's caveat: which answers are fragile, and what overturns most of them."""
        sentences: list[str] = []
        for result, verb in ((Robustness.FLIPS, "flip"), (Robustness.FADES, "fade")):
            found = Counter(name for effect in self.effects for name in effect.where(result))
            if found:
                names = listing((name for name, _ in found.most_common()), most=NAMED_SETTINGS)
                sentences.append(f"Parts of this answer {verb} with {names}.")
                break
        if fragile := [question for question in QUESTIONS if self._is_fragile(question)]:
            sentences.append(
                f"On {listing(fragile)}, it fails in most of the other settings tried."
            )
        return " ".join(sentences)

    def _is_fragile(self, question: str) -> bool:
        """Whether every effect on a question flips or fades in most settings that measure it."""
        own = [effect for effect in self.effects if effect.contrast.metric.question == question]
        return bool(own) and all(
            len(effect.where(Robustness.FLIPS) + effect.where(Robustness.FADES))
            > len(effect.results) / 2
            for effect in own
        )

    def sentences(self) -> list[str]:
        """Sentences on whom the figures are for, and on where each main effect holds."""
        sentences = [self._who_and_what(), *filter(None, [weak_players(self.run)])]
        sentences += filter(None, [" ".join(strength_sentences(self.run))])
        sentences += [self._at_equal_length(each) for each in self.repeats if each.is_equal_length]
        if self.main and not self.tests:
            untried = "other players or readings of the rules"
            if self._lengths_differ:
                untried += ", nor equal lengths"
            sentences.append(
                f"This run tried no {untried}, and an answer can flip with them: "
                "`assay robustness` tries them all."
            )
        headlines = [effect for effect in self.effects if effect.contrast.metric.headline]
        if steady := [effect.contrast.effect for effect in headlines if effect.always_holds]:
            sentences.append(f"Holding in every other setting that measures it: {listing(steady)}.")
        shaky = (effect for effect in headlines if not effect.always_holds)
        return sentences + [_exceptions(effect, self.tests) for effect in shaky]

    @property
    def _lengths_differ(self) -> bool:
        """Whether the variants clearly differ in length, in a run that repeats nothing."""
        pace = (
            (each for each in self.main.contrasts if each.metric.name == "turns")
            if self.main
            else ()
        )
        return not self.repeats and any(each.change.sign for each in pace)

    def _who_and_what(self) -> str:
        """A sentence on the players and the rules that the main figures are for."""
        run, arm = self.run, self.run.main.base.arm
        # Only what all the compared variants share holds for the whole answer.
        fixed = [
            name
            for name in arm.variant.changed_options
            if name not in ("seats", *arm.varied)
            and all(other.rules.get(name) == arm.variant.rules[name] for other in run.main.arms)
        ]
        changed = [run.phrase(arm, option) for option in (*fixed, *list(arm.varied)[1:])]
        rules = "the game's defaults"
        if self.is_reconstruction:
            rules = "Assay's default reading of the rules"
        sentence = f"These figures are for {run.main_players} and {rules}"
        sentence += f", with {listing(changed)}." if changed else "."
        if len(run.main.arms) > 2 and (self.repeats or not run.varies_seats):
            sentence += (
                f" Of the {len(run.main.arms)} variants, they set the first against the one that "
                "differs most from it; the report's charts have all."
            )
        return sentence

    def _at_equal_length(self, repeat: Replication) -> str:
        """A sentence on the differences that remain once the games are equally long."""
        base, rival = repeat.contrasts[0].base, repeat.contrasts[0].other
        setting = self.run.phrase(rival.arm, str(self.run.game.length_option))
        lengths = f"{rival.metric('turns')} against {base.metric('turns')} turns"
        left = [
            each
            for each in repeat.contrasts
            if each.metric.headline and each.metric.livelier and each.metric.name != "turns"
        ]
        return (
            f"Played to {setting} to even out the length ({lengths}), the game with "
            f"{self.run.variant_name(rival)} has {effects(left) or 'no clear difference'}."
        )


def _exceptions(effect: TestedEffect, tests: Sequence[Replication]) -> str:
    """Sentences on the settings in which an effect does not hold."""
    clauses = [
        f"{result.value} with {listing(effect.where(result), most=NAMED_SETTINGS)}"
        for result in (Robustness.FLIPS, Robustness.FADES, Robustness.UNSURE)
        if effect.where(result)
    ]
    if unmeasured := effect.unmeasured(tests):
        clauses.append(f"is not measured with {listing(unmeasured, most=NAMED_SETTINGS)}")
    sentence = (
        f"“{capital(effect.contrast.effect)}” holds in {len(effect.where(Robustness.HOLDS))} of "
        f"{counted(len(tests), 'other setting')}. It {'; it '.join(clauses)}."
    )
    if effect.is_owed_to_components:
        whose = "our guessed" if effect.contrast.base.arm.variant.guessed_components else "the"
        sentence += f" So it is owed to {whose} components, not to the rules alone."
    return sentence


def sensitivity_section(sensitivity: Sensitivity) -> Section:
    if sensitivity.run.rival is None:
        return Section("holds", "Whom these figures are for", sensitivity.sentences(), [])
    if sensitivity.main is None or not sensitivity.repeats:
        return Section("holds", "Where the answer holds", sensitivity.sentences(), [])
    run, rows = sensitivity.run, [sensitivity.main, *sensitivity.repeats]
    base, rival = (run.variant_name(figures) for figures in run.focus)
    names = [capital(repeat.name) + (" †" if repeat.changes_components else "") for repeat in rows]
    results = DataTable(
        id="holds-fates",
        title=f"What {rival} brings, and where that fails",
        folded=True,
        columns=[
            "Effect", "Holds in", "Flips with", "Fades with", "Unsure with", "Not measured with",
            "Owed to the components",
        ],
        rows=[
            [
                capital(effect.contrast.effect),
                f"{len(effect.where(Robustness.HOLDS))} of {len(sensitivity.tests)}",
                listing(effect.where(Robustness.FLIPS)),
                listing(effect.where(Robustness.FADES)),
                listing(effect.where(Robustness.UNSURE)),
                listing(effect.unmeasured(sensitivity.tests)),
                "yes" if effect.is_owed_to_components else "",
            ]
            for effect in sensitivity.effects
        ],
    )  # fmt: skip
    figures = DataTable(
        id="holds-table",
        title="Every setting in figures",
        columns=["Setting", "Figure", capital(base), capital(rival), "Difference"],
        rows=[
            [name, contrast.metric.label, contrast.before, contrast.after, contrast.difference]
            for name, repeat in zip(names, rows, strict=True)
            for contrast in repeat.contrasts
            if contrast.change is not Direction.UNLIKE
        ],
        signed=["Difference"],
        folded=True,
    )
    tried = [f"in {counted(len(sensitivity.tests), 'other setting')}"] if sensitivity.tests else []
    if len(sensitivity.repeats) > len(sensitivity.tests):
        tried.append("with games of equal length, to see what is owed to length alone")
    lead = f"The comparison was repeated {', and also '.join(tried)}."
    exhibits: list[Exhibit] = [results, figures] if results.rows else [figures]
    if not run.varies_seats:  # no number of players is the more dynamic
        exhibits.insert(0, _chart(run, rows, names))
        lead += (
            " A column of one colour is an answer to rely on; a mixed one depends on who plays, or "
            "on how the rules are read."
        )
    return Section("holds", "Where the answer holds", [*sensitivity.sentences(), lead], exhibits)


def _chart(run: RunFigures, rows: Sequence[Replication], names: Sequence[str]) -> TextGrid:
    """A grid with a row for each setting, and a column for each metric that has a vote."""
    usual = rows[0].contrasts
    judged = [column for column, contrast in enumerate(usual) if contrast.metric.livelier]
    base, rival = (run.variant_name(figures) for figures in run.focus)

    def cell(column: int, repeat: Replication) -> tuple[str, int | None]:
        contrast = repeat.contrasts[column]
        if contrast.change is Direction.UNLIKE:
            return "", None
        before, after = short(contrast.before), short(contrast.after)
        is_tested = usual[column].livelier and not repeat.is_equal_length
        is_marked = is_tested or contrast.change.is_unsure
        mark = MARKS.get(robustness_of(usual[column], contrast), "") if is_marked else ""
        colour = run.colour(contrast.livelier) if contrast.livelier else None
        return f"{before.removesuffix('%')}→{after}\n{mark}".strip(), colour

    return TextGrid(
        id="holds-chart",
        title="Which variant is the more dynamic, setting by setting",
        note=f"Each cell reads: {base} → {rival}. Its colour is that of the more dynamic one."
        + (
            " † changes the components, not the rules."
            if any(r.changes_components for r in rows)
            else ""
        ),
        rows=names,
        columns=[usual[column].metric.label for column in judged],
        cells=[[cell(column, repeat) for column in judged] for repeat in rows],
        legend={run.colour(f): capital(run.variant_name(f)) for f in run.focus} | {None: "Neither"},
    )
