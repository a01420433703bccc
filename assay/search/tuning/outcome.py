"""`Tuned`, the result of a search: its changes, verdicts and advice, as data and in sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis.report.sureness import MORE_EFFORT
from analysis.stats.estimates import Estimate
from assay.search.tuning.folder import DATABASE, DECK, HANDOUT, REPORT, STUDY
from assay.search.tuning.goals import Goal, Verdict
from assay.search.tuning.search import Found
from assay.search.tuning.space import Candidate
from assay.search.tuning.spec import TuningSpec
from assay.search.tuning.verification import Check, TradeOff
from sim.model.options import as_typed
from sim.words import capital, counted, listing

FILES = {"report": REPORT, "table_test": HANDOUT, "deck": DECK, "study": STUDY, "db": DATABASE}


def shown(estimates: Sequence[Estimate]) -> str:
    """One figure with its interval, or each seat's with the widest of theirs."""
    if len(estimates) == 1:
        return estimates[0].in_full()
    half_width = 100 * max(each.half_width for each in estimates)
    return f"{' / '.join(map(str, estimates))} ± {max(half_width, 0.1):.1f}"


@dataclass(frozen=True, repr=False)
class Tuned:
    """The result of `assay tune`."""

    spec: TuningSpec
    found: Found
    checks: Sequence[Check]
    trade_offs: Sequence[TradeOff]
    folder: Path
    beaten: Sequence[str] = ()  # warnings about the trained players that checked the goals

    @property
    def settings(self) -> dict[str, Any]:
        """The changes, as `assay.run(set=...)` takes them."""
        return self.spec.space.settings(self.found.candidate)

    @property
    def changes(self) -> list[str]:
        return self.changes_of(self.found.candidate)

    @property
    def goals(self) -> list[Check]:
        return [check for check in self.checks if not check.goal.is_guard]

    @property
    def guards(self) -> list[Check]:
        return [check for check in self.checks if check.goal.is_guard]

    @property
    def listed_guards(self) -> list[Check]:
        """The guards to show. Of those against new findings, only the missed and the nearest."""
        new = [check for check in self.guards if check.goal.bars_new_finding]
        nearest = {each.arm: each for each in sorted(new, key=lambda each: each.after[0].value)}
        return [
            check
            for check in self.guards
            if not check.goal.bars_new_finding or check.is_missed or check is nearest[check.arm]
        ]

    def changes_of(self, candidate: Candidate) -> list[str]:
        """A line for each option, and for each column of the deck."""
        space, present = self.spec.space, self.spec.variant({})
        lines = [
            f"{capital(present.options.phrase(key, value))} ({key}: "
            f"{as_typed(space.lists.get(key, present.rules[key]))} → {as_typed(value)})."
            for key, value in space.settings(candidate).items()
            if key in present.rules
        ]
        for numbers in (column.numbers for column in space.columns):
            parameters = [p for p in space.changed(candidate) if p.option == numbers.option]
            steps = [f"{p.entry}: {p.present}→{candidate[p.key]}" for p in parameters]
            if steps:
                lines.append(f"{numbers.label}. {'; '.join(steps)}.")
        return lines

    @property
    def headline(self) -> str:
        own = [check for check in self.goals if not check.is_stronger]
        stronger = [check for check in self.goals if check.is_stronger]
        changed = len(self.spec.space.changed(self.found.candidate))
        opening = f"With {counted(changed, 'change')}" if changed else "With nothing changed"
        words = f"{opening}, on fresh deals, {_tally(own)}. "
        if stronger:
            words += f"With a trained player, {_tally(stronger)}. "
        return words + self._guards_sentence()

    @property
    def warning(self) -> str:
        """A warning that the design misses the goals by more than the present one, or ""."""
        own = [check for check in self.goals if not check.is_stronger]
        worse = listing(dict.fromkeys(c.goal.subject.lower() for c in own if c.has_worsened))
        before, after = (
            sum(math.log1p(check.goal.miss(getattr(check, when))) for check in own)
            for when in ("before", "after")
        )
        if not worse or after <= before:
            return ""
        return (
            f"This design is worse than the one that you started with, in {worse}. Do not adopt it."
        )

    @property
    def constraints(self) -> list[str]:
        """Sentences on how the defaults of [keep] limited the search."""
        lines = [
            f"The default {offer.lifted} held back {offer.goal.subject.lower()}. With "
            f"{offer.lifted} = false under [keep], {self._offer(offer).replace('Another', 'a', 1)}"
            for offer in self.trade_offs
            if offer.lifted
        ]
        space = self.spec.space
        for key, freed in self.spec.freed():
            if space.allowed(space.present) != freed.space.allowed(space.present):
                lines.append(
                    f"Your design goes against the default {key}, so cards were changed for that "
                    f"alone. To allow it, put {key} = false under [keep]."
                )
        return lines

    def _guards_sentence(self) -> str:
        sentences = []
        for verdict, state in ((Verdict.UNMET, "broken"), (Verdict.CLOSE, "at their limit")):
            names = [
                f"{check.goal.subject.lower()} ({check.players})"
                for check in self.guards
                if check.verdict == verdict
            ]
            if names:
                sentences.append(f"Guards {state}: {listing(dict.fromkeys(names))}.")
        if any(check.verdict == Verdict.UNPROVEN for check in self.guards):
            sentences.append("Where the players were beaten, no guard is known to hold.")
        return " ".join(sentences) or ("Every guard holds." if self.guards else "No guard was set.")

    @property
    def advice(self) -> list[str]:
        """What can be done about each goal that is not surely met."""
        lines = []
        for check in self.goals:
            if check.verdict == Verdict.UNMET and not check.is_stronger:
                offers = [
                    self._offer(each)
                    for each in self.trade_offs
                    if each.goal == check.goal and not each.lifted
                ]
                none = f"None of the {self.found.tried:,} designs tried came clearly nearer."
                lines.append(
                    f"{check.goal.subject}, {check.goal.wanted}, is unmet with "
                    f"{check.players}. {' '.join(offers) or none}"
                )
        lines += self.constraints
        if lines and (stops := self._at_their_ends()):
            lines.append(f"These stopped at an end of their range under [change]: {stops}.")
        unmet = [check for check in self.goals if check.verdict == Verdict.UNMET]
        by_skill = {check.goal.subject.lower() for check in unmet}
        by_skill -= {check.goal.subject.lower() for check in unmet if not check.is_stronger}
        if by_skill:
            lines.append(
                f"Only the trained player misses {listing(sorted(by_skill))}, so there the result "
                f"depends on skill. To tune for it too, add a line-up of trained to players."
            )
        if any(check.verdict == Verdict.UNPROVEN for check in self.goals):
            lines.append(
                "Unproven means that the figure is within its range, but only for trained players "
                "who can be beaten. Better ones may give another figure. To train them for longer, "
                f"{self._more_effort()}."
            )
        if close := [check for check in self.goals if check.verdict == Verdict.CLOSE]:
            remedy = "More check_games and stronger_games narrow it."
            if any(each.is_limited_by_training for check in close for each in check.after):
                remedy = f"The trained players differ too much to narrow it. {MORE_EFFORT}"
            lines.append(
                "Too close to call means that the figure may lie on either side of a limit. "
                + remedy
            )
        return lines

    def _more_effort(self) -> str:
        """The edit of the goals file that strengthens the players who left a goal unproven."""
        unproven = [check for check in self.goals if check.verdict == Verdict.UNPROVEN]
        edits = (
            "raise fit_effort" if check.is_stronger else "give them a higher effort under players"
            for check in unproven
        )
        return listing(dict.fromkeys(edits))

    def _offer(self, offer: TradeOff) -> str:
        """Sentences on a trade-off: what the other design reaches, gives up and changes."""

        def figure(goal: Goal) -> str:
            return shown(offer.trial.estimates(goal))

        lost = [
            f"the {'guard' if goal.is_guard else 'goal'} on {goal.subject.lower()} "
            f"with {listing(dict.fromkeys(goal.line_up.strategies))} players "
            f"({figure(goal)}; wanted {goal.wanted})"
            for goal in offer.lost
        ]
        price = f", but gives up {listing(lost)}" if lost else ""
        changes = " ".join(self.changes_of(offer.trial.candidate)) or "None."
        who = " with one newly trained player" if self.found.learned else ""
        return f"Another design reaches {figure(offer.goal)}{who}{price}. Its changes: {changes}"

    def _at_their_ends(self) -> str:
        """A list in words of the changed numbers that are at an end of their allowed range."""
        candidate = self.found.candidate
        parameters = [p for p in self.spec.space.changed(candidate) if p.is_numeric]
        ends = [d.key for d in parameters if candidate[d.key] in (min(d.choices), max(d.choices))]
        return listing(ends, most=8)

    def as_text(self) -> str:
        def line(check: Check) -> str:
            return (
                f"- {capital(check.verdict)}. {check.goal.subject}, {check.goal.wanted}, with "
                f"{check.players}: {shown(check.before)} → {shown(check.after)}"
            )

        blocks = [
            [f"Warning: {self.warning}"] if self.warning else [],
            [self.headline],
            ["Changes:", *(f"- {change}" for change in self.changes or ["None."])],
            ["Goals, before → after:", *map(line, self.goals)],
            ["Guards, before → after:", *map(line, self.listed_guards)] if self.guards else [],
            self.advice,
            [f"Warning: {warning}" for warning in self.beaten],
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "game_name": self.spec.game.name,
            "designs_tried": self.found.tried,
            "designs_learned": self.found.learned,
            "settings": self.settings,
            "changes": self.changes,
            "worse_than_start": bool(self.warning),
            "players_beaten": bool(self.beaten),
            "goals": [_check_record(check) for check in self.goals],
            "guards": [_check_record(check) for check in self.guards],
            "trade_offs": [
                {
                    "figure": offer.goal.figure,
                    "settings": self.spec.space.settings(offer.trial.candidate),
                    "reaches": [each.as_dict() for each in offer.trial.estimates(offer.goal)],
                    "gives_up": [goal.figure for goal in offer.lost],
                    "lifts": offer.lifted or None,
                }
                for offer in self.trade_offs
            ],
            "files": {
                what: str(self.folder / name)
                for what, name in FILES.items()
                if name != DECK or self.spec.has_deck
            },
        }

    def __repr__(self) -> str:
        return self.as_text()


def _tally(checks: Sequence[Check]) -> str:
    """A clause that counts the verdicts, such as "2 of 3 goals are met and 1 is unmet"."""
    verdicts = [check.verdict for check in checks]
    met = verdicts.count(Verdict.MET)
    parts = [
        f"{met} of {counted(len(checks), 'goal')} {'is' if 1 in (met, len(checks)) else 'are'} met"
    ]
    for verdict in (Verdict.UNMET, Verdict.CLOSE, Verdict.UNPROVEN):
        if n := verdicts.count(verdict):
            parts.append(f"{n} {'is' if n == 1 else 'are'} {verdict}")
    return listing(parts)


def _check_record(check: Check) -> dict[str, Any]:
    goal = check.goal
    return {
        "figure": goal.figure,
        "seat": goal.seat,
        **({} if goal.team is None else {"team": goal.team}),
        "min": goal.low if math.isfinite(goal.low) else None,
        "max": goal.high if math.isfinite(goal.high) else None,
        "strategies": check.arm.strategy_names,
        "stronger": check.is_stronger,
        "before": [each.as_dict() for each in check.before],
        "after": [each.as_dict() for each in check.after],
        "verdict": str(check.verdict),
    }
