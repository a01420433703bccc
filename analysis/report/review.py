"""Works out all that a report says about a run, as a `Review`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analysis.report.advice import say_details, say_failure, say_remedy
from analysis.report.arms import ReportArm
from analysis.report.charts import draw
from analysis.report.difficulty import by_skill, solo_standings
from analysis.report.exhibits import Chart, Exhibit, Section
from analysis.report.faults import (
    Fault,
    Finding,
    InconclusiveFaults,
    find_faults,
    find_inconclusive,
    only_for_beginners,
)
from analysis.report.line_ups import greedy_remarks, who_won
from analysis.report.pictures import (
    Picture,
    answers_picture,
    faults_picture,
    ratings_picture,
    testers_picture,
    versions_picture,
)
from analysis.report.sections import testers as people
from analysis.report.sections.card_table import card_table_section, ways_to_win_section
from analysis.report.sections.chances import RUNAWAY_LEADER, chances_section, doubts_about_players
from analysis.report.sections.factions import factions_section
from analysis.report.sections.fairness import MANY_DRAWS, SEAT_BIAS, fairness_section
from analysis.report.sections.house import DOMINANT_RULE, house_section, idle_rules, suspects
from analysis.report.sections.move_frequencies import ONE_LINE, STALLING, move_frequencies_section
from analysis.report.sections.players import (
    ladder_section,
    luck_section,
    named_matches_section,
    restricted_section,
)
from analysis.report.sections.questions import grid_section, question_sections
from analysis.report.sections.sensitivity import (
    Sensitivity,
    sensitivity_section,
)
from analysis.report.sections.shape import gap_section, lengths_section
from analysis.report.sections.teams import result_sentences, secret_teams_section, team_warnings
from analysis.report.sections.tournament import standings, title_of, tournament_section
from analysis.report.sections.versions import (
    Version,
    versions_headline,
    versions_of,
    versions_section,
)
from analysis.report.strength import (
    are_weak,
    has_tried_training,
    have_learned,
    strength_sentences,
    weakness,
)
from analysis.report.sureness import single_players
from analysis.report.verdict import Answer, answers, headline, undecided
from analysis.stats.comparisons import NAMED_VARIANTS, RUNS, RunFigures
from analysis.stats.intervals import FEWEST_DEALS
from analysis.stats.testers import BaselineComparison
from analysis.stats.thresholds import Threshold
from analysis.store.reader import StoredRun
from sim.model.advice import Advice, Remedy, Tie
from sim.model.game import GameSpec
from sim.model.options import as_typed
from sim.model.plan import RecordedGame
from sim.words import capital, counted, listing

FIRST_DOCSTRING = re.compile(r'"""\s*([^\n"]{1,200})')
GREEDY_LEARNER = "Takes the most points now, and otherwise plays as it was trained to."
LEARNER = "Was trained by playing itself, and then plays to win."
MOST_STANDINGS = 4  # tournaments in the headline
MOST_COMPARED = 50  # arms that are checked for identical games


@dataclass(frozen=True)
class GameReport:
    """What a game adds to the common report. A section is None if the run lacks its games."""

    sections: Sequence[Callable[[RunFigures], Section | None]] = ()
    faults: Sequence[Fault[Any]] = ()
    thresholds: Mapping[str, Threshold] = field(default_factory=dict)
    # Sentences for the report's opening, on what a designer must know to read the rest.
    remarks: Callable[[RunFigures], Iterable[str]] = lambda run: ()
    # Assay's reading of a published game, with guessed components, and not a designer's own rules.
    is_reconstruction: bool = True
    # If so, a lead that never changes hands says nothing about swing or suspense.
    may_score_only_at_end: bool = False

    @property
    def all_faults(self) -> list[Fault[Any]]:
        return [
            SEAT_BIAS,
            MANY_DRAWS,
            RUNAWAY_LEADER,
            ONE_LINE,
            STALLING,
            DOMINANT_RULE,
            *self.faults,
        ]


@dataclass(frozen=True)
class Review:
    """The content of a report, which `page.py` renders as HTML and `summary.py` as text."""

    figures: RunFigures
    title: str
    warnings: Sequence[str]
    headline: str
    results: Sequence[str] = ()  # how often each team wins, and how often nobody does
    audience: str = ""  # says which players the headline holds for
    caveats: Sequence[str] = ()
    line_ups: Sequence[str] = ()  # which strategy won, and what to know about those that played
    changes: Sequence[str] = ()  # between versions
    picture: Picture | None = None
    evidence: Picture | None = None  # for a terminal, which lists the faults anyway
    answers: Sequence[Answer] = ()
    ratings: Sequence[str] = ()
    scope: Sequence[str] = ()  # whom the figures are for, and where each main effect holds
    sections: Sequence[Section] = ()
    findings: Sequence[Finding] = ()  # worst first
    doubts: InconclusiveFaults = field(default_factory=InconclusiveFaults)
    versions: Sequence[Version] = ()
    faults: Sequence[Fault[Any]] = ()
    advice: Advice | None = None
    testers: BaselineComparison | None = None
    is_reconstruction: bool = True  # as in `GameReport`
    own_thresholds: Collection[str] = ()  # those that the run's games add to the common ones
    # Gives a command about the run, from the words before its number and those after.
    command: Callable[[Sequence[str], Sequence[str]], str] | None = None

    @property
    def fault_names(self) -> dict[str, str]:
        return {fault.id: fault.name for fault in self.faults}

    def remedies_for(self, finding: Finding) -> list[Remedy]:
        remedies = self.advice.remedies if self.advice else []
        return [each for each in remedies if each.finding == finding.fault.id]

    def advice_on(self, finding: Finding, *, briefly: bool = False) -> list[str]:
        """The sentences of tested advice on a finding. There are none if it was not examined."""
        if self.advice is None or finding.fault.id not in self.advice.examined:
            return []
        told = [self.text_of(each, briefly=briefly) for each in self.remedies_for(finding)]
        return told or [say_failure(self.advice.tried)]

    def text_of(self, remedy: Remedy, *, briefly: bool = False) -> str:
        """A remedy for one of the findings, in words."""
        finding = next(each for each in self.findings if each.fault.id == remedy.finding)
        return say_remedy(self._from_this_run(remedy, finding), self.fault_names, briefly=briefly)

    def details_on(self, finding: Finding) -> list[str]:
        """Further sentences on a finding's best advice, or on the search that found none."""
        remarks = self.advice.remarks.get(finding.fault.id, ()) if self.advice else ()
        best = self.remedies_for(finding)[:1]
        sentences = [*(words for each in best for words in say_details(each)), *remarks]
        if best and len(self.figures.main.arms) > 1:
            sentences.append(f"It was tested only with {finding.measurement.arm.name}.")
        return sentences

    def _from_this_run(self, remedy: Remedy, finding: Finding) -> Remedy:
        """A remedy with the report's own lengths, wherever the run played the same rules.

        Advice measures those again on other deals, which would give two figures for one thing.
        """
        own = finding.measurement.arm.figures
        if remedy.arm != own.arm.number:
            return remedy
        changed = (own.rules | dict(remedy.set), own.arm.strategy_names)
        played = (
            each for each in self.figures.arms if (each.rules, each.arm.strategy_names) == changed
        )
        after = next((each.metric("turns").value for each in played), remedy.turns[1])
        turns = (own.metric("turns").value, after)
        return remedy.model_copy(update={"turns": turns})

    def command_for(self, remedy: Remedy | Tie) -> str:
        """The command that plays the run again with a remedy adopted."""
        settings = (f"{key}={as_typed(value)}" for key, value in remedy.set.items())
        flags = [word for setting in settings for word in ("--set", setting)]
        return self.command(["run", "--from"], flags) if self.command else ""

    @property
    def advice_hint(self) -> str:
        if self.advice or not self.command:
            return ""
        return f"`{self.command(['advise'], [])}` tests which change helps most."

    def findings_in(self, section: Section) -> list[Finding]:
        ids = [exhibit.id for exhibit in section.exhibits]
        return [finding for finding in self.findings if self.exhibit_of(finding) in ids]

    def exhibit_of(self, finding: Finding) -> str:
        """The id of a finding's chart: that of its own arm, where each arm has one."""
        stem, arm = finding.fault.exhibit, finding.measurement.arm
        ids = [each.id for section in self.sections for each in section.exhibits]
        alike = [each for each in ids if each.startswith(stem)]
        own = (f"seats-{arm.figures.seats}" if stem == "seats" else arm.id(stem), stem)
        return next((each for each in own if each in alike), alike[0] if alike else "")

    @property
    def players(self) -> dict[str, str]:
        """Each strategy's idea: the first line of its file's docstring."""
        specs = [spec for figures in self.figures.all_arms for spec in figures.arm.strategies]
        sources = {spec.name.partition("[")[0]: spec.source for spec in specs}
        ideas = {name: FIRST_DOCSTRING.search(source) for name, source in sources.items()}
        told = {name: idea[1].strip() for name, idea in ideas.items() if idea}
        trained = [spec for spec in specs if spec.knowledge]
        told |= {spec.name.partition("[")[0]: LEARNER for spec in trained}
        return told | {spec.name: GREEDY_LEARNER for spec in trained if spec.params.get("greed")}

    def charts(self, *, for_notebook: bool = False) -> dict[str, dict[str, Any]]:
        """Every chart as a Plotly figure, by its id."""
        exhibits: list[Exhibit] = []
        for section in self.sections:
            if for_notebook:
                exhibits += section.for_notebooks
            exhibits += section.exhibits
        return {e.id: draw(e, titled=for_notebook) for e in exhibits if isinstance(e, Chart)}


def review_run(
    run: RunFigures, stored: StoredRun, report_of: Callable[[GameSpec], GameReport]
) -> Review:
    """Review a run: of rules, of a tournament, or of people's games."""
    game_report = report_of(run.game)
    review = _review(run, stored, game_report)
    own = {name for each in run.all_arms for name in report_of(each.arm.variant.game).thresholds}
    return replace(
        review,
        line_ups=[*review.line_ups, *single_players(run.arms)],
        is_reconstruction=game_report.is_reconstruction,
        own_thresholds=own,
    )


def _review(run: RunFigures, stored: StoredRun, game_report: GameReport) -> Review:
    warnings = list(_warnings(run, stored))
    if not run.arms:
        return Review(run, stored.plan.title or run.game.title, warnings, "No game has finished.")
    if run.tournaments:
        return _review_of_players(run, stored.plan.title, warnings)
    testers, recorded = people.testers_of(run, stored.plan.settings), stored.plan.settings.recorded
    if testers and recorded:
        title = stored.plan.title or f"{run.game.title}: at a real table"
        suspect_games = people.suspect_games(testers, recorded, run)
        sheet = Review(run, title, suspect_games, "", sections=[people.recorded_section(recorded)])
        return _of_people(sheet, testers, recorded)
    review = _review_of_rules(run, stored, game_report, warnings)
    review = replace(review, line_ups=[*who_won(run), *greedy_remarks(run)])
    return _of_people(review, testers, ()) if testers else review


def _of_people(
    review: Review, testers: BaselineComparison, recorded: Sequence[RecordedGame]
) -> Review:
    """The review, with the comparison of people and bots as its opening."""
    picture = testers_picture(testers)
    return replace(
        review,
        warnings=[*review.warnings, *people.warnings(testers)],
        headline=people.resemblance(testers),
        audience=" ".join(people.remarks(testers, recorded)),
        caveats=[],
        picture=picture,
        evidence=picture,
        sections=[people.testers_section(testers), *review.sections],
        testers=testers,
    )


def _review_of_rules(
    run: RunFigures,
    stored: StoredRun,
    game_report: GameReport,
    warnings: Sequence[str],
) -> Review:
    """The usual review: the questions, the faults, and every section."""
    sensitivity = Sensitivity.of(run, is_reconstruction=game_report.is_reconstruction)
    review = review_opening(run, game_report, sensitivity)
    given, versions, found = review.answers, review.versions, review.findings
    unfound = [fault for fault in review.faults if all(each.fault is not fault for each in found)]
    sections = [
        versions_section(versions),
        secret_teams_section(run),
        factions_section(run),
        *question_sections(run, given),
        house_section(run),
        sensitivity_section(sensitivity),
        grid_section(run),
        fairness_section(run),
        card_table_section(run.of_first_game),
        ways_to_win_section(run.of_first_game),
        move_frequencies_section(run, list(only_for_beginners(run.of_first_game, unfound))),
        chances_section(run),
        lengths_section(run),
        gap_section(run),
        luck_section(run),
        restricted_section(run),
        ladder_section(run),
        *(section(run.of_first_game) for section in game_report.sections),
    ]
    return replace(
        review,
        title=stored.plan.title or review.title,
        warnings=warnings,
        scope=sensitivity.sentences(),
        sections=[_with_scope(run, section) for section in sections if section],
        advice=stored.plan.settings.advice,
    )


def review_opening(
    run: RunFigures, game_report: GameReport, sensitivity: Sensitivity | None = None
) -> Review:
    """The opening of the usual review, and its findings. The run need not be stored."""
    given = answers(run, may_score_only_at_end=game_report.may_score_only_at_end)
    faults = game_report.all_faults
    versions = versions_of(run, faults)
    # What an earlier run had, and the latest has not, is nothing to fix.
    latest = versions[-1].arms if versions and run.axes[0] == RUNS else None
    findings = find_faults(run.of_first_game, faults, latest)
    evidence = picture = answers_picture(run, given)
    opening, caveats = headline(run, given), undecided(given)
    if sensitivity and (caveat := sensitivity.caveat()):
        caveats.append(caveat)
    results = list(result_sentences(run))
    if run.varies_seats and all(each.team_wins() for each in run.main.arms):
        opening, results = " ".join(results), [opening]
    elif len(run.main.arms) > 2 and any(answer.variant is not None for answer in given):
        caveats.insert(0, f"It compares only {listing(map(run.variant_name, run.focus))}.")
    if progress := versions_headline(run, versions):
        if run.is_cooperative:
            results, caveats = [opening], []
        elif any(answer.variant is not None for answer in given) or not caveats:
            caveats = [opening]
        opening = progress
        evidence = picture = versions_picture(run, versions)
    elif run.rival is None:
        wins = replace(picture, rows=[row for row in picture.rows if row.link == "difficulty"])
        picture = wins if run.is_cooperative else faults_picture(run, faults)
        opening += f" Its worst fault is “{findings[0].fault.name.lower()}”." if findings else ""
    return Review(
        figures=run,
        title=_title(run),
        warnings=(),
        headline=opening,
        results=[*results, *game_report.remarks(run.of_first_game)],
        audience=_audience(run),
        caveats=caveats,
        changes=_changes(versions) if latest else [],
        picture=picture,
        evidence=evidence,
        answers=given,
        findings=findings,
        doubts=find_inconclusive(run.of_first_game, faults, latest),
        versions=versions,
        faults=faults,
    )


def _with_scope(run: RunFigures, section: Section) -> Section:
    """The section, with a last sentence if its others describe two variants of more."""
    arms = [ReportArm(run, figures) for figures in run.main.arms]
    described = [arm.figures for arm in arms if any(map(arm.is_subject_of, section.paragraphs))]
    if len(arms) <= 2 or described != run.focus:
        return section
    scope = "These sentences describe only the first variant and the one that differs most from it."
    return replace(section, paragraphs=[*section.paragraphs, scope])


def _changes(versions: Sequence[Version]) -> list[str]:
    return replace(versions[-1], baseline=versions[0]).changes or ["nothing in the design"]


def _audience(run: RunFigures) -> str:
    """The sentence that says which players the headline holds for."""
    base = run.main.base
    guessed = listing(base.arm.variant.guessed_components)
    rests = f", with our guess at the {guessed}" if guessed else ""
    # Without a rival variant, the headline of a co-operative run has every line-up's wins.
    that_is = "The other figures are" if run.rival is None and by_skill(run) else "That is"
    learned = "computer players who have learned the game"
    who = f"{that_is} for {learned if have_learned(run) else run.main_players}{rests}."
    if not are_weak(run):
        return " ".join([who, *strength_sentences(run)])
    if run.has_beaten_players:
        return f"{who} Better players may give another answer."
    remedy = "" if has_tried_training(run) else "; add `--players trained`"
    return f"{who} {weakness(run, 'They')}{remedy}."


def _review_of_players(run: RunFigures, title: str, warnings: Sequence[str]) -> Review:
    """The review of a tournament, which leaves out the questions about rules."""
    rated = run.tournaments
    return Review(
        figures=run,
        title=title or f"{run.game.title}: who plays best?",
        warnings=warnings,
        headline=" ".join(standings(run, tournament) for tournament in rated[:MOST_STANDINGS]),
        results=list(solo_standings(run)),
        line_ups=greedy_remarks(run),
        picture=ratings_picture(rated[0]),
        ratings=[
            f"{capital(title_of(run, each))}: "
            + ", ".join(f"{name} {rating.in_full()}" for name, rating in each.ratings.items())
            for each in rated
        ],
        sections=[
            *(tournament_section(run, each, number) for number, each in enumerate(rated)),
            *filter(None, [house_section(run), ladder_section(run), named_matches_section(run)]),
        ],
    )


def _title(run: RunFigures) -> str:
    names = [run.variant_name(figures) for figures in run.main.arms]
    if len(names) == 1:
        return f"{run.game.title}: how it plays"
    if len(names) == 2:
        return f"{run.game.title}: {names[0]}, or {names[1]}?"
    plain = {NAMED_VARIANTS: "each variant", RUNS: "each run", "seats": "the number of players"}
    varied = plain.get(run.axes[0], f"varying {run.axes[0]}")
    return f"{run.game.title}: what {varied} changes"


def _warnings(run: RunFigures, stored: StoredRun) -> Iterator[str]:
    if stored.status != "complete":
        planned = sum(
            d * arm.rotations for d, arm in zip(stored.plan.deals, stored.plan.arms, strict=True)
        )
        played = sum(figures.games for figures in run.all_arms)
        yield (
            f"This run is incomplete: it has {played:,} of its {planned:,} games. `assay resume` "
            "goes on."
        )
    if marked := len(stored.plan.settings.marks):
        yield (
            f"In {counted(marked, 'game')}, a move was taken back, the moves' chances were shown "
            "or a stored game was taken over. Those are not set beside the bots."
        )
    yield from figure_warnings(run)


def figure_warnings(run: RunFigures) -> Iterator[str]:
    """The warnings that follow from a run's figures alone."""
    if few := [figures for figures in run.arms if figures.deals < FEWEST_DEALS]:
        games = counted(min(figures.games for figures in few), "game")
        yield f"With only {games} for a variant, there are too few to trust these figures."
    stopped = {run.name(f): f.share_of_games(f.cut_off) for f in run.arms if f.cut_off.any()}
    if stopped:
        shares = listing((f"{share} with {name}" for name, share in stopped.items()), most=3)
        if run.arms[0].arm.variant.game.file:
            yield (
                f"Some games never ended, and were cut off: {shares}. They count at their full "
                "length, which raises the average. A limit on turns in your rules would end them."
            )
        else:
            yield f"Some games were cut off by the safety stop, max_turns: {shares}.{suspects(run)}"
    is_compared = run.arms and (RUNS in run.axes or not run.tournaments)
    if is_compared and len({frozenset(each.arm.strategy_names) for each in run.main.arms}) > 1:
        yield "The players differ between these runs, so a change may be owed to them."
    yield from team_warnings(run)
    yield from idle_rules(run)
    yield from doubts_about_players(run) if run.arms else ()
    yield from _identical_games(run)


def _identical_games(run: RunFigures) -> Iterator[str]:
    """A warning for each group of variants that gave the same counts."""
    arms, told = run.main.arms[:MOST_COMPARED] if run.arms else [], set()
    for place, first in enumerate(arms):
        if first in told or first.deals < FEWEST_DEALS:
            continue
        alike = [first, *(each for each in arms[place + 1 :] if each.counts_like(first))]
        told.update(alike)
        if len(alike) == 1:
            continue
        names = listing(map(run.variant_name, alike), most=4)
        if all(each.moves_like(first) for each in alike[1:]):
            yield f"The games are identical with {names}: every count and every stored move agrees."
        else:
            yield f"Every count is the same with {names}, so no figure here tells them apart."
