"""Choosing the games that a report shows.

They come from each main arm's first logged games, so that no strategy is run and the cost does
not grow with the run.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median, pstdev

import numpy as np

from analysis.report.replays import ReplayData, ReplaySet
from analysis.report.units import with_unit
from analysis.stats.comparisons import RunFigures
from analysis.store.database import Database
from analysis.store.reader import StoredRun
from assay.play.rendering import replay_data
from assay.play.replays import Replayer, choices_of
from sim.errors import AssayError
from sim.files.sources import has_run
from sim.words import capital, counted, listing

MOST_GAMES = 300  # an arm's first games, among which examples are chosen
MOST_MOVES = 10_000  # of all an arm's candidates together
MOST_MOVES_SHOWN = 60

FIRST_MOVES = f"""
    WITH logged AS NOT MATERIALIZED (
        FROM moves WHERE run = $run AND arm = $arm AND game < {MOST_GAMES}
    ), candidates AS (
        SELECT game FROM logged GROUP BY game
        QUALIFY sum(count(*)) OVER (ORDER BY game) - count(*) < {MOST_MOVES}
            AND count(*) <= {MOST_MOVES}
    )
    SELECT game, choice, second_choice FROM logged SEMI JOIN candidates USING (game)
    ORDER BY game, step"""


@dataclass(frozen=True)
class ExampleCandidate:
    """A stored game that could be an example, with the measures by which one is chosen."""

    game: int
    turns: int
    margin: int  # the winner's score minus the runner-up's; 0 in a draw
    deficit: int  # the most that the winner was behind after any move; 0 in a draw
    outcome: str = ""  # "win" or "loss", where the whole table has it


def example_games(database: Database, run: StoredRun, figures: RunFigures) -> ReplaySet:
    """The games that a report shows. If there are none, the set's note says why."""
    examples: list[ReplayData] = []
    pools = []
    try:
        with database.reading():
            for each in figures.focus if figures.arms else []:
                files = each.arm.variant.code_files
                if not all(has_run(file.source, file.path) for file in files):
                    raise AssayError("A report runs no stored code; `assay replay` does.")
                replayer = Replayer(database, run, each.arm, trust_source=True)
                if figures.is_beaten(each) and not figures.gives_chances(each):
                    replayer.knowledge = ""  # its chances of winning are not to be trusted
                if candidates := list(measure_candidates(replayer, figures)):
                    group = capital(figures.name(each))
                    chosen = choose(candidates, each.length_quantile(0.5) if each.lengths else ())
                    examples += _render_chosen(replayer, chosen, group)
                    pools.append(len(candidates))
    except AssayError as error:
        return ReplaySet([], f"No example games are shown. {error}")
    if not examples:
        return ReplaySet(
            [],
            "No example games are shown, as the run has no stored moves, or only very long games.",
        )
    sizes = listing(dict.fromkeys(f"{size:,}" for size in pools), "or")
    pool = "game" if sizes == "1" else f"{sizes} games"
    of_each = " of each variant" if len(pools) > 1 else ""
    return ReplaySet(
        examples,
        f"These are chosen from the first {pool} with stored moves{of_each}, "
        "so the whole run may hold more extreme ones.",
    )


def measure_candidates(replayer: Replayer, figures: RunFigures) -> Iterator[ExampleCandidate]:
    """Replay an arm's first logged games, and measure each."""
    variant = replayer.arm.variant
    sides = [] if variant.is_cooperative else [list(side) for side in variant.sides]
    arm = {"run": replayer.run.number, "arm": replayer.arm.number}
    with replayer.database.reading() as connection:
        rows = connection.execute(FIRST_MOVES, arm).fetchall()
    choices: dict[int, list[int]] = defaultdict(list)
    for game, first, second in rows:
        choices[game] += choices_of({"choice": first, "second_choice": second})
    for game, answers in choices.items():
        stepper = replayer.rewind(game)
        try:
            scores = stepper.follow(answers)
        except IndexError:
            raise replayer.mismatch(game) from None
        margin = deficit = 0
        if stepper.winners in sides and figures.applies("margin"):
            by_side = np.column_stack([scores[:, side].sum(axis=1) for side in sides])
            winner, final = sides.index(stepper.winners), by_side[-1].tolist()
            margin = final.pop(winner) - max(final)
            if figures.scores_show_lead:
                deficit = int((by_side.max(axis=1) - by_side[:, winner]).max())
        outcome = ""
        if variant.is_cooperative or not stepper.winners:
            outcome = "win" if stepper.winners else "loss"
        yield ExampleCandidate(game, stepper.view.turn, margin, deficit, outcome)


def choose(
    candidates: Sequence[ExampleCandidate], median_length: Sequence[int] = ()
) -> dict[str, tuple[int, str]]:
    """By title, a game's number and why it was chosen. Of equals, the earliest is taken.

    `median_length` has the turns that the whole arm's median may be. Unless that is a single
    number, the candidates' own median is used.
    """
    turns, margins = [c.turns for c in candidates], [c.margin for c in candidates]
    is_exact = len(median_length) == 1
    usual_turns, turn_spread = median_length[0] if is_exact else median(turns), pstdev(turns) or 1
    usual_margin, margin_spread = median(margins), pstdev(margins) or 1

    def oddness(c: ExampleCandidate) -> float:
        in_length = abs(c.turns - usual_turns) / turn_spread
        return in_length + abs(c.margin - usual_margin) / margin_spread

    typical = min(candidates, key=oddness)
    comeback = max(candidates, key=lambda c: c.deficit)
    longest = max(candidates, key=lambda c: c.turns)
    lopsided = max(candidates, key=lambda c: c.margin)
    length = with_unit(f"{usual_turns:g}", "turn")
    usual = f"median length{'' if is_exact else ' of these games'} ({length})"
    if any(margins):
        usual += f" and the median winning margin of these games ({usual_margin:g})"
    chosen = {"Typical": (typical.game, f"It is the nearest to the {usual}.")}
    if comeback.deficit:
        chosen["Biggest comeback"] = (comeback.game, f"The winner was {comeback.deficit:,} behind.")
    if longest.turns > min(turns):
        chosen["Longest"] = (longest.game, f"It lasted {counted(longest.turns, 'turn')}.")
    if lopsided.margin > min(margins):
        chosen["Most lopsided"] = (lopsided.game, f"It was won by {lopsided.margin:,}.")
    for outcome, words in (("win", "is won"), ("loss", "everyone loses")):
        alike = [c for c in candidates if c.outcome == outcome]
        if alike and typical.outcome != outcome:
            chosen[f"First {outcome}"] = (alike[0].game, f"It is the first game that {words}.")
    return chosen


def _render_chosen(
    replayer: Replayer, chosen: dict[str, tuple[int, str]], group: str
) -> Iterator[ReplayData]:
    """Render the chosen games. One that is chosen twice is shown once, under both titles."""
    host = replayer.arm.variant.game.host(replayer.arm.variant)
    by_game: dict[int, dict[str, str]] = defaultdict(dict)
    for title, (game, why) in chosen.items():
        by_game[game][title] = why
    replays = {replay.game: replay for replay in replayer.replay(sorted(by_game))}
    for game, reasons in by_game.items():
        title, note = listing(reasons).capitalize(), " ".join(reasons.values())
        yield replay_data(replays[game], host, title, note, group, MOST_MOVES_SHOWN)
