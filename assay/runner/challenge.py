"""The challenge of a trained player: how much the best of several challengers gains against it.

Budgets are in the learner's units of work and never in time, so results are the same anywhere.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from analysis.stats.estimates import Estimate
from analysis.store.paths import short_names
from assay.runner.matches import Games, Matches, built_in_player, challengers_seats, teams_judged
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import (
    BEATEN_MARGIN,
    BEST_RESPONSE,
    SEARCH,
    TREE_SEARCH,
    Challenge,
    Checkpoint,
    MatchRecord,
    Share,
)
from sim.model.plan import TRAINED, StrategySpec
from sim.model.reserved import CHALLENGE_SEED, IMPROVEMENT_SEED
from sim.play.dealer import Dealer
from strategies.evaluator import Poll
from strategies.jobs import decision_cost
from strategies.learning.search import Mind
from strategies.learning.self_play import WORK_OF_ASKING
from strategies.learning.training import best_response

WORK_OF_A_MATCH = 24_000_000  # at effort 1
# A challenge as slight as the training would let a barely trained player pass.
LEAST_EFFORT = 0.25
# A challenger that seems past the margin may play this many times its budget to make that sure,
# and as many times more if it is then clearly ahead.
OVERTIME = 3
PILOT_DEALS, FEWEST_DEALS, FIRST_LOOK, MOST_DEALS = 16, 8, 32, 8192
GROWTH = 4  # of the deals, from one look at a match to the next
DEALS_OF_A_SEED, SEEDS = 1 << 20, 1_000_003

# A search has as many simulations, within its bounds, as leave room for so many deals.
DEALS_OF_A_SEARCH = 128
SIMULATIONS, TREE_SIMULATIONS = (16, 64), (16, 1000)
# What a simulation costs: on the network in decisions, and in a tree for each move to the end.
DECISIONS_OF_A_SIMULATION, WORK_OF_A_MOVE = 1.5, 4
PLAIN_PYTHON_COST = 50  # how many times a compiled bot's decision one in plain Python costs
DIGITS = 5  # of a stored share


class Challenger(NamedTuple):
    """A strategy that challenges the player."""

    name: str
    spec: StrategySpec
    work: float  # of one deal against the player


def challenge(
    variant: Variant,
    restrictions: Restrictions,
    player: Checkpoint,
    bots: Sequence[StrategySpec] = (),
    *,
    effort: float,
    seed: int,
    threads: int,
    poll: Poll = lambda: None,
) -> Challenge:
    """Set challengers against a player, one after another, until one surely beats it."""
    effort = max(effort, LEAST_EFFORT)
    spec = built_in_player(TRAINED, variant, restrictions, player)
    budget, first_deal = WORK_OF_A_MATCH * effort, seed % SEEDS * DEALS_OF_A_SEED
    played: list[MatchRecord] = []
    games: dict[str, Games] = {}  # by challenger

    def respond() -> Checkpoint:
        engine, seats = variant.game.engine(variant), challengers_seats(variant)
        return best_response(engine, restrictions, player, seats, effort, seed, threads, poll)

    with Matches(variant, spec, CHALLENGE_SEED, threads, poll, first_deal) as matches:
        for challenger in _challengers(matches, bots, budget, respond):
            results, games[challenger.name] = _play(matches, challenger, budget)
            played += results
            # After a narrow win, a later challenger may show that the player is far weaker.
            if any(match.least_edge > BEATEN_MARGIN for match in results):
                break
    result = Challenge(matches=played)
    return _with_details(played, games[result.by]) if result.is_beaten else result


def edge_over(
    variant: Variant,
    restrictions: Restrictions,
    player: Checkpoint,
    rival: Checkpoint,
    deals: int,
    threads: int,
    poll: Poll = lambda: None,
) -> Estimate:
    """The share of games that one player wins against another, less its fair share."""
    own, other = (built_in_player(TRAINED, variant, restrictions, each) for each in (player, rival))
    with Matches(variant, other, IMPROVEMENT_SEED, threads, poll) as matches:
        wins, fair = matches.wins(own, deals)
    return replace(wins.plus(-fair), unit="points")


def _challengers(
    matches: Matches, bots: Sequence[StrategySpec], budget: float, respond: Callable[[], Checkpoint]
) -> Iterator[Challenger]:
    """The challengers, cheapest first. Each is made only when those before it have failed."""
    variant, player = matches.variant, matches.player
    decisions, work = _cost_of_a_game(matches)
    games = 1 if variant.is_cooperative else variant.seats  # of a deal

    short = short_names(bot.name for bot in bots)  # a path would show its author's folders
    for bot in bots:
        spec = replace(bot, restrictions=player.restrictions)
        cost = decision_cost(matches.evaluator.job(matches.arm(spec)), PLAIN_PYTHON_COST)
        name = short.get(bot.name, bot.name)
        yield Challenger(name, spec, games * (work + decisions * cost * WORK_OF_ASKING))

    def search(name: str, strategy: str, bounds: tuple[int, int], each: float) -> Challenger:
        """A search with as many simulations as fit. `each` is a simulation's work in a game."""
        simulations = min(max(int(budget / DEALS_OF_A_SEARCH / games / each), bounds[0]), bounds[1])
        spec = built_in_player(f"{strategy}[{simulations=}]", variant, player.restrictions)
        spec = replace(spec, knowledge=player.knowledge if strategy == TRAINED else "")
        return Challenger(name, spec, games * (work + simulations * each))

    # The tree search needs nothing of the player, and so shows up one that has learned little.
    # It plays each simulation to the end as greedy players would, which may take far longer.
    greedy = built_in_player("greedy", variant, player.restrictions)
    with Matches(variant, greedy, CHALLENGE_SEED, 1, matches.poll) as greedy_table:
        length = greedy_table.games(greedy, FEWEST_DEALS).rows["decisions"].mean()
    rollouts = work / 4 + decisions * length / 2 * WORK_OF_A_MOVE
    searches = (
        search(TREE_SEARCH, "ismcts", TREE_SIMULATIONS, rollouts),
        search(SEARCH, TRAINED, SIMULATIONS, work * DECISIONS_OF_A_SIMULATION),
    )
    yield from (each for each in searches if FEWEST_DEALS * each.work <= OVERTIME * budget)
    response = built_in_player(TRAINED, variant, player.restrictions, respond())
    yield Challenger(BEST_RESPONSE, response, games * work)


def _cost_of_a_game(matches: Matches) -> tuple[float, float]:
    """The decisions and the work of the player's average game against itself."""
    dealer = Dealer(matches.evaluator.job(matches.arm(matches.player)))
    decisions = max(int(dealer.play(range(PILOT_DEALS)).games["decisions"].sum()), 1)
    work = sum(cast(Mind, each.scratch).net.work for each in dealer.players)
    work += decisions * WORK_OF_ASKING
    return decisions / PILOT_DEALS, work / PILOT_DEALS


def _play(
    matches: Matches, challenger: Challenger, budget: float
) -> tuple[list[MatchRecord], Games]:
    """Play ever more deals, until the challenger has surely failed or the budget is spent.

    One that succeeds plays them all, since findings are then checked against its games.
    """
    most = min(max(int(budget / challenger.work), FEWEST_DEALS), MOST_DEALS)
    looks = sorted({max(most // GROWTH**n, min(most, FIRST_LOOK)) for n in range(3)})
    for deals in (*looks, OVERTIME * most, OVERTIME**2 * most):
        results = list(_results(matches, challenger, deals))
        if all(match.wins.high - match.fair < BEATEN_MARGIN for match in results):
            break
        ahead = [match for match in results if match.edge > BEATEN_MARGIN]
        if deals >= most and (not ahead or any(match.is_beaten for match in ahead)):
            break
        if deals > most and all(match.wins.low <= match.fair for match in ahead):
            break
    return results, matches.games(challenger.spec, deals)


def _results(matches: Matches, challenger: Challenger, deals: int) -> Iterator[MatchRecord]:
    games = deals * matches.arm(challenger.spec).rotations
    for name, team in teams_judged(matches.variant).items():
        wins, fair = matches.wins(challenger.spec, deals, team)
        if share := _share(wins):
            yield MatchRecord(
                by=challenger.name, team=name, wins=share, fair=_rounded(fair), games=games
            )


def _with_details(played: Sequence[MatchRecord], games: Games) -> Challenge:
    """The record of a lost challenge, with the wins by seat and by faction in these games."""
    matchups = {pair: _share(wins) for pair, wins in games.wins_by_matchup().items()}
    return Challenge(
        matches=played,
        player_by_seat=list(map(_share, games.wins_by_seat(of_challenger=False))),
        challenger_by_seat=list(map(_share, games.wins_by_seat(of_challenger=True))),
        player_by_matchup={pair: share for pair, share in matchups.items() if share},
    )


def _share(wins: Estimate) -> Share | None:
    if wins.low is None or wins.high is None:
        return None
    return Share(mean=_rounded(wins.value), low=_rounded(wins.low), high=_rounded(wins.high))


def _rounded(share: float) -> float:
    """Processors may differ in the last digits of an interval."""
    return round(share, DIGITS)
