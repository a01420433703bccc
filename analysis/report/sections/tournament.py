"""The section on a tournament: ratings, head-to-head results, and how longer matches cut luck."""

from collections.abc import Iterator
from itertools import pairwise

from analysis.report.arms import draws_heading
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, HeatMap, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from analysis.stats.ratings import Tournament, head_to_head_games, match_wins, point_difference_wins
from sim.words import capital, listing

# Two ways to score a longer sitting: the point difference over six games, and a match to four wins.
# That match takes about six games, so both cost the same time.
SITTING_GAMES, MATCH_WINS = 6, 4
ONE_GAME = "one game"

MatchOdds = tuple[str, dict[str, Estimate]]  # a pairing, and the stronger's wins by way of scoring


def title_of(run: RunFigures, tournament: Tournament) -> str:
    arm = tournament.arm
    varied = [run.phrase(arm, option) for option in arm.varied]
    return ", ".join(filter(None, [arm.variant_name, *varied])) or arm.variant.game.title


def standings(run: RunFigures, tournament: Tournament) -> str:
    """One sentence on who is the strongest, and whether that is sure."""
    best, second, *_ = tournament.ratings
    lead = tournament.head_to_head(best, second)
    if lead.mean is None:
        verdict = f"{best} is rated highest, though it never met {second}"
    elif len({round(rating.value, 6) for rating in tournament.ratings.values()}) == 1:
        verdict = "all are rated the same"
    elif lead.is_above(0.5):
        verdict = f"{best} is the strongest, and wins {lead} against {second}"
    else:
        verdict = f"{best} is rated highest, but is not surely better than {second} ({lead})"
    return f"{capital(title_of(run, tournament))}: {verdict}."


def tournament_section(run: RunFigures, tournament: Tournament, number: int) -> Section:
    names, ratings = list(tournament.ratings), list(tournament.ratings.values())
    shares = [[tournament.head_to_head(a, b) if a != b else None for b in names] for a in names]
    paragraphs = [standings(run, tournament)]
    if any(table.mixes_partners for table in tournament.tables):
        paragraphs.append(
            "The teams of this game mix the strategies. A game counts between two seats only if "
            "they are in different teams, and their partners may be of either strategy. So the "
            "ratings show what one seat's skill is worth, and not a whole team's."
        )
    paragraphs += [
        f"The results go round in a circle: {a} beats {b}, {b} beats {c}, and {c} beats {a}. "
        "Ratings cannot show that, so read the head-to-head table."
        for a, b, c in tournament.cycles()[:3]
    ]
    exhibits: list[Exhibit] = [
        BarChart(
            id=f"ratings-{number}",
            title="Ratings",
            note=(
                "On the Elo scale, averaging 0. A lead of 100 wins about 64% of games, 400 about "
                "91%."
            ),
            categories=names,
            series=[DataSeries("Rating", ratings)],
        ),
        HeatMap(
            id=f"head-to-head-{number}",
            title="Head to head",
            note=(
                "How often the row beats the column, of the games that one of the two wins. "
                "Draws are shared."
            ),
            rows=names,
            columns=names,
            values=shares,
            unit="share",
            centre=0.5,
        ),
        DataTable(
            id=f"ratings-table-{number}",
            title="Ratings and head-to-head results in figures",
            columns=[
                "Strategy",
                "Rating",
                *(f"Against {name}" for name in names),
                draws_heading(tournament.tables),
            ],
            rows=[
                [name, rating, *row, _draws(tournament, name)]
                for name, rating, row in zip(names, ratings, shares, strict=True)
            ],
            folded=True,
        ),
    ]
    if odds := list(_match_odds(run, tournament)):
        exhibits.append(_match_odds_chart(odds, number))
        # A pairing that is neither even nor hopeless shows the effect best.
        telling = min(odds, key=lambda each: abs(each[1][ONE_GAME].value - 0.65))
        paragraphs.append(_luck_sentence(*telling))
    return Section(
        f"tournament-{number}", f"Ratings, {title_of(run, tournament)}", paragraphs, exhibits
    )


def _draws(tournament: Tournament, name: str) -> Estimate:
    tables = tournament.meetings(name, name)
    draws, games = (
        sum(table.count(counter).all for table in tables) for counter in ("draws", "games")
    )
    return tables[0].share(draws, games)  # type: ignore[arg-type]


def _match_odds(run: RunFigures, tournament: Tournament) -> Iterator[MatchOdds]:
    """For neighbours in the ratings, how often the stronger wins a match scored in each way."""
    for stronger, weaker in pairwise(tournament.ratings):
        tables = tournament.meetings(stronger, weaker)
        if tables and (met := head_to_head_games(tables[0], stronger, weaker)):
            ways = {ONE_GAME: match_wins(met, 1)}
            if tables[0].arm.variant.game.has_points and run.applies("margin"):
                summed = point_difference_wins(met, SITTING_GAMES)
                ways[f"the point difference over {SITTING_GAMES} games"] = summed
            ways[f"a match to {MATCH_WINS} wins"] = match_wins(met, MATCH_WINS)
            yield f"{stronger} against {weaker}", ways


def _match_odds_chart(odds: list[MatchOdds], number: int) -> BarChart:
    return BarChart(
        id=f"sittings-{number}",
        title="How often the stronger wins, by the way of scoring",
        note=(
            "The players take turns to begin, and a drawn game is played again. The "
            "nearer to 100%, the less luck decides."
        ),
        categories=[pair for pair, _ in odds],
        series=[DataSeries(capital(way), [wins[way] for _, wins in odds]) for way in odds[0][1]],
        unit="share",
        reference=0.5,
    )


def _luck_sentence(pair: str, wins: dict[str, Estimate]) -> str:
    ways = listing(f"{percent(1 - won.value)} of the time by {way}" for way, won in wins.items())
    return f"How much a longer sitting cuts luck: with {pair}, the lower-rated player wins {ways}."
