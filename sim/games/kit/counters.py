"""The counters of a one-file game."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from sim.compiled.intrinsics import lowest_bit
from sim.compiled.jit import compiled, entry_point, unsigned
from sim.compiled.structs import Row
from sim.games.kit.piles import NO_CARD
from sim.games.kit.state import Kit, seats_in
from sim.model.game import Variant
from sim.play.results import count_sides, side_of, sides_among, standings, win_share
from sim.play.state import count_game, count_move, is_out, place_of
from sim.play.tally import Keys, Tally


class KitTally(Tally):
    """The counters of a one-file game. Meanings: docs/database.md."""

    counters: Row[np.int64]
    moves_made: Row[np.int64]
    moves_offered: Row[np.int64]
    card_uses: Row[np.int64]
    card_wins: Row[np.int64]
    winner_sets: Row[np.int64]
    team_wins: Row[np.int64]
    team_seats: Row[np.int64]
    team_seat_wins: Row[np.int64]
    partner_wins: Row[np.int64]
    faction_seats: Row[np.int64]
    faction_seat_wins: Row[np.int64]
    matchup_games: Row[np.int64]
    matchup_first_wins: Row[np.int64]
    matchup_second_wins: Row[np.int64]
    lost_games: int
    declared_draws: int
    extra_turns: int
    led_games: int
    won_on_score: int


def result_keys(variant: Variant) -> dict[str, Keys]:
    """The keys of the counters on winners, teams and factions, which go by their numbers."""
    seats, factions = range(variant.seats), range(len(variant.game.factions))
    teams = range(0 if variant.is_cooperative else len(variant.game.teams))
    matchups = ("matchup_games", "matchup_first_wins", "matchup_second_wins")
    return {
        "winner_sets": Keys([str(bits) for bits in range(1 << variant.seats)], by_bucket=False),
        "team_wins": Keys([str(team) for team in teams]),
        **dict.fromkeys(("team_seats", "team_seat_wins"), _pairs(teams, seats)),
        "partner_wins": _pairs(seats if teams else (), seats),
        **dict.fromkeys(("faction_seats", "faction_seat_wins"), _pairs(factions, seats)),
        **dict.fromkeys(matchups, _pairs(factions, factions)),
    }


def _pairs(first: Sequence[int], second: Sequence[int]) -> Keys:
    return Keys([f"{one}:{other}" for one, other in product(first, second)])


@is_out.of(Kit)
def is_eliminated(game: Kit, seat: int) -> bool:
    return seats_in(game) >> seat & 1 == 0


@count_move.of(Kit)
def count_kit_move(game: Kit, move: int, tally: KitTally) -> None:
    tally.moves_made[unsigned(game.move_kind[move])] += 1
    times_offered, offered = tally.moves_offered, game.offered
    for kind in range(game.n_kinds):
        times_offered[kind] += offered >> kind & 1
    if len(game.copies):
        count_named_cards(game, move)


@compiled
def count_named_cards(game: Kit, move: int) -> None:
    if game.move_card[move] != NO_CARD:
        game.uses[game.seat, game.move_card[move]] += 1
    for place in range(game.move_size[move]):
        game.uses[game.seat, game.move_cards[move, place]] += 1


@count_game.of(Kit)
def count_kit_game(game: Kit, tally: KitTally) -> None:
    for counter in range(len(tally.counters)):
        tally.counters[counter] += game.cells[counter]
    for seat in range(game.seats):
        won = (game.winners >> seat & 1) * win_share(game)
        for card in range(len(game.copies)):
            tally.card_uses[card] += game.uses[seat, card]
            tally.card_wins[card] += game.uses[seat, card] * won
            game.uses[seat, card] = 0
    count_winners(game, tally)


@entry_point
def count_winners(game: Kit, tally: KitTally) -> None:
    tally.winner_sets[game.winners] += 1
    tally.lost_games += game.winners == 0
    tally.declared_draws += count_sides(game, game.named_winners) > 1
    tally.extra_turns += game.extra_turns
    tally.led_games += game.was_led
    is_decided = count_sides(game, game.winners) == 1
    tally.won_on_score += is_decided and standings(game).leaders == game.winners
    if len(tally.team_wins):
        count_teams(game, tally)
    if len(game.faction_names):
        count_factions(game, tally)


@compiled
def count_teams(game: Kit, tally: KitTally) -> None:
    share, teams = win_share(game), sides_among(game, game.winners)
    while teams:
        tally.team_wins[lowest_bit(teams)] += share
        teams &= teams - 1
    for seat in range(game.seats):
        cell, won = side_of(game, seat) * game.seats + seat, share * (game.winners >> seat & 1)
        tally.team_seats[cell] += 1
        tally.team_seat_wins[cell] += won
        for other in range(game.seats if won else 0):
            if other != seat and side_of(game, other) == side_of(game, seat):
                tally.partner_wins[place_of(game, seat) * game.seats + place_of(game, other)] += won


@compiled
def count_factions(game: Kit, tally: KitTally) -> None:
    """A matchup is two rival seats' factions, of which the first sits earlier."""
    share = win_share(game)
    for seat in range(game.seats):
        faction, won = game.faction[seat], share * (game.winners >> seat & 1)
        tally.faction_seats[faction * game.seats + seat] += 1
        tally.faction_seat_wins[faction * game.seats + seat] += won
        for later in range(seat + 1, game.seats):
            if side_of(game, later) != side_of(game, seat):
                matchup = faction * len(game.faction_names) + game.faction[later]
                tally.matchup_games[matchup] += 1
                tally.matchup_first_wins[matchup] += won
                tally.matchup_second_wins[matchup] += share * (game.winners >> later & 1)
