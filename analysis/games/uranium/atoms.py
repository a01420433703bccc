"""The section on how often each atom is built and when, and the fault "unused atoms"."""

from functools import cached_property

from analysis.report.arms import MOST_NAMED, ReportArm
from analysis.report.exhibits import DataTable, PeriodicTable, Section
from analysis.report.faults import Fault, Outcome, Severities, over
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, share_below, surely_below
from sim.words import counted, listing

MOST_LISTED = 12


class AtomStats(ReportArm):
    """An arm's statistics for each atom on the board."""

    @cached_property
    def atoms(self) -> list[str]:
        return [atom["element"] for atom in self.figures.arm.variant.components["board"]]

    @cached_property
    def share_of_games(self) -> dict[str, Estimate]:
        """The share of games in which each atom is built.

        Several players may build the goal in one game, so its figure counts games and not builds.
        """
        builds = {atom: self.count("atom_builds")[atom] for atom in self.atoms}
        builds[self.rules["goal"]] = self.count("goal_games").all
        return {atom: self.figures.share_of_games(n) for atom, n in builds.items()}

    @cached_property
    def mean_round(self) -> dict[str, Estimate]:
        rounds, builds = self.count("atom_rounds"), self.count("atom_builds")
        return {atom: self.figures.mean(rounds[atom], builds[atom]) for atom in self.atoms}

    @cached_property
    def shares_before_goal(self) -> dict[str, Estimate]:
        """`share_of_games` for every atom but the goal, commonest first."""
        shares = sorted(self.share_of_games.items(), key=lambda item: -item[1].value)
        return {atom: share for atom, share in shares if atom != self.rules["goal"]}


def atoms_section(run: RunFigures) -> Section:
    arms = AtomStats.in_focus(run)
    return Section(
        "atoms",
        "The atoms that get built",
        list(map(_summary, arms)),
        [*map(_how_often_chart, arms), _when_chart(arms[0]), *map(_table, arms)],
    )


def _summary(arm: AtomStats) -> str:
    built = [atom for atom, share in arm.shares_before_goal.items() if share.value]
    if not built:
        return arm.says("no atom was built on the way to the goal.")
    never = [atom for atom, share in arm.share_of_games.items() if not share.value]
    rare = [
        atom for atom in built if arm.shares_before_goal[atom].value < arm.run.thresholds["rare"]
    ]
    per_game = arm.figures.per_game(arm.count("atom_builds").all)
    favourites = listing(
        f"{arm.named(atom)} ({arm.shares_before_goal[atom]})" for atom in built[:3]
    )
    games = counted(arm.figures.games, "game")
    sentences = [f"Short of the goal, the most games see {favourites}."]
    if never:
        sentences.append(f"Never built in {games}: {listing(never, most=MOST_LISTED)}.")
    else:
        sentences.append("Every atom was built at least once.")
    if rare:
        level = percent(arm.run.thresholds["rare"])
        sentences.append(f"Built in under {level} of games: {listing(rare, most=MOST_LISTED)}.")
    return arm.says(f"a game builds {per_game} atoms, on a board of {len(arm.atoms)}.", *sentences)


def _how_often_chart(arm: AtomStats) -> PeriodicTable:
    return PeriodicTable(
        id=arm.id("atoms-built"),
        title=arm.title("How often each atom is built"),
        note="Darker is a larger share of games, and grey is never. On a phone, scroll sideways.",
        values={atom: share if share.value else None for atom, share in arm.share_of_games.items()},
        axis="Share of games",
        unit="share",
        # The goal is built in nearly every game, and would leave the rest pale.
        darkest=max((share.value for share in arm.shares_before_goal.values()), default=0) or None,
    )


def _when_chart(arm: AtomStats) -> PeriodicTable:
    return PeriodicTable(
        id=arm.id("atoms-when"),
        title=arm.title("When each atom is built"),
        note="The average round. Darker is later, and grey is never.",
        values=arm.mean_round,
        axis="Round",
    )


def _table(arm: AtomStats) -> DataTable:
    builds, by_winners = arm.count("atom_builds"), arm.count("atom_winner_builds")
    return DataTable(
        id=arm.id("atom-list"),
        title=arm.title("Every atom"),
        columns=["Atom", "Share of games", "Average round", "Built by a winner"],
        rows=[
            [atom, share, arm.mean_round[atom], arm.figures.share(by_winners[atom], builds[atom])]
            for atom, share in arm.share_of_games.items()
        ],
        folded=True,
    )


def _unused_severity(arm: AtomStats) -> Severities:
    """The severity of "unused atoms", from the share of the board's atoms that are rarely built.

    The key "" stands for the game as a whole.
    """
    limits = arm.run.thresholds
    return {"": over(share_below(arm.share_of_games, limits["rare"]), limits["unused"])}


def _rare(arm: AtomStats) -> list[str]:
    """The atoms whose share of games has its whole interval below the threshold `rare`."""
    return surely_below(arm.share_of_games, arm.run.thresholds["rare"])


UNUSED_ATOMS = Fault(
    "unused_atoms",
    "Unused atoms",
    AtomStats,
    _unused_severity,
    lambda arm, rare: (
        f"{len(rare)} of the board's {len(arm.atoms)} atoms are built in under "
        f"{percent(arm.run.thresholds['rare'])} of games: {listing(rare, most=MOST_NAMED)}."
    ),
    "atoms-built",
    involved=_rare,
    outcome=Outcome(
        "{new} of the atoms are then rarely built, not {old}",
        lambda arm, _: share_below(arm.share_of_games, arm.run.thresholds["rare"]),
    ),
)
