"""Whom the answer holds for: the main comparison, repeated under other rules and players."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.comparisons import Comparison, RunFigures
from analysis.judging import Change, Contrast, contrasts
from analysis.report.verdict import effects
from sim.review.estimates import capital, counted, listing

NAMED_SETTINGS = 3


@dataclass(frozen=True)
class Repeat:
    name: str
    contrasts: Sequence[Contrast]
    changes_components: bool

    @property
    def is_equal_length(self) -> bool:
        return self.contrasts[0].base.arm.equal_length


def repeat_of(run: RunFigures, comparison: Comparison) -> Repeat | None:
    """The main comparison's two variants in another comparison, if it has both."""
    by_colour = {run.colour(figures): figures for figures in comparison.arms}
    pair = [by_colour[c] for c in map(run.colour, run.focus) if c in by_colour]
    if len(pair) < 2:
        return None
    usual = run.main.base.rules
    return Repeat(
        name=run.setting(pair[0]) or "the main comparison",
        contrasts=contrasts(pair[0], pair[1], run.thresholds),
        changes_components=any(pair[0].rules[name] != usual[name] for name in run.game.components),
    )


def repeats(run: RunFigures) -> list[Repeat]:
    return [repeat for comparison in run.repeats if (repeat := repeat_of(run, comparison))]


def who_and_what(run: RunFigures) -> str:
    base = run.main.base
    fixed = [
        name for name in base.arm.variant.changed_options if name not in ("seats", *base.arm.varied)
    ]
    changed = [run.phrase(base.arm, option) for option in (*fixed, *list(base.arm.varied)[1:])]
    sentence = f"These figures are for {run.players(base)} and Assay's default reading of the rules"
    sentence += f", with {listing(changed)}." if changed else "."
    if run.rival and len(run.main.arms) > 2:
        sentence += (
            f" Of the {len(run.main.arms)} variants, they set the first against the one that differs "
            "most from it; the charts below have all."
        )
    return sentence


def scope(run: RunFigures, *, headlines_only: bool) -> list[str]:
    main = repeat_of(run, run.main)
    if main is None:
        return []
    others = [repeat for repeat in repeats(run) if not repeat.is_equal_length]
    sentences = [_at_equal_length(run, repeat) for repeat in repeats(run) if repeat.is_equal_length]
    if not others:
        untried = "This run tried no other players or readings, and the answer can flip with them."
        return [*sentences, f"{untried} `assay robustness` tries them all."]
    everywhere, exceptions = [], []
    for column, contrast in enumerate(main.contrasts):
        if contrast.change.sign and (contrast.metric.headline or not headlines_only):
            if all(repeat.contrasts[column].change is contrast.change for repeat in others):
                everywhere.append(f"“{contrast.effect}”")
            else:
                exceptions.append(_exceptions(contrast, column, others))
    if everywhere:
        verb = "holds" if len(everywhere) == 1 else "hold"
        tried = "the one other setting" if len(others) == 1 else f"all {len(others)} other settings"
        sentences.append(f"{listing(everywhere)} {verb} in {tried} tried.")
    return [f"“{capital(text[1:])}" if text[0] == "“" else text for text in sentences + exceptions]


def _exceptions(contrast: Contrast, column: int, others: Sequence[Repeat]) -> str:
    def where(*changes: Change) -> list[Repeat]:
        return [repeat for repeat in others if repeat.contrasts[column].change in changes]

    opposite = Change.LOWER if contrast.change is Change.HIGHER else Change.HIGHER
    flipped, faded = where(opposite), where(Change.NEGLIGIBLE, Change.SLIGHT)
    clauses = [
        f"{verb} with {listing((repeat.name for repeat in group), most=NAMED_SETTINGS)}"
        for verb, group in (
            ("flips", flipped),
            ("fades", faded),
            ("is unsure", where(Change.UNSURE)),
        )
        if group
    ]
    sentence = (
        f"“{contrast.effect}” holds in {len(where(contrast.change))} of "
        f"{counted(len(others), 'other setting')}. It {'; it '.join(clauses)}."
    )
    if any(repeat.changes_components for repeat in flipped + faded):
        is_guessed = contrast.base.arm.variant.guessed_components
        sentence += f" So it is owed to the {'guessed ' * bool(is_guessed)}components, not to the rules alone."
    return sentence


def _at_equal_length(run: RunFigures, repeat: Repeat) -> str:
    base, rival = repeat.contrasts[0].base, repeat.contrasts[0].other
    option = str(run.game.length_option)
    lengths = f"{rival.metric('turns')} against {base.metric('turns')} turns"
    found = [c for c in repeat.contrasts if c.metric.question != "choice" and c.metric.headline]
    left = effects([contrast for contrast in found if contrast.metric.name != "turns"])
    return (
        f"Played to {run.game.options.phrase(option, rival.rules[option])} to even out the length "
        f"({lengths}), the game with {run.variant_name(rival)} has {left or 'no clear difference'}."
    )
