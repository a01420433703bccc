"""Following the lead through a game, and counting what every game has in common."""

from sim.compiled.intrinsics import either, lowest_bit
from sim.compiled.jit import compiled
from sim.compiled.lanes import add_to, lanes, strides
from sim.compiled.structs import Index, Struct
from sim.model.totals import LENGTH_STEPS, WHOLE_GAME
from sim.play.house import GAMES, House
from sim.play.results import (
    Standings,
    count_sides,
    side_score,
    standings,
    turns_elapsed,
    win_share,
)
from sim.play.state import State, place_of
from sim.play.tally import CARD_LANES, Tally

LAST_LENGTH_STEP = len(LENGTH_STEPS) - 1


class LeadTracker(Struct):
    """The lead, as noted at checkpoints: after each round, and at the end.

    Noting it after every turn would mostly count whose turn it was.
    """

    rounds: Index
    leader: int  # the bits of a side's seats; 0 until someone leads
    leads_since: int  # the turn at which the leader took the lead
    lead_changes: int
    leaders_at_halfway: int  # 0 until someone is half-way to the finish line


@compiled
def length_step(length: int) -> int:
    """The place in LENGTH_STEPS of the bar that holds a length."""
    if length < 100:
        return length
    return 90 + length // 10 if length < 500 else min(135 + length // 100, LAST_LENGTH_STEP)


@compiled
def start_race(race: LeadTracker) -> None:
    race.rounds = race.leader = race.leads_since = race.lead_changes = race.leaders_at_halfway = 0


@compiled
def note_checkpoint(race: LeadTracker, state: State, now: Standings, ahead: int, turn: int) -> None:
    """Note who leads at a checkpoint. `ahead` has a bit for each leading seat."""
    # `&` and not `and`: these outcomes are too random for the processor to guess.
    takes_lead = (count_sides(state, ahead) == 1) & (ahead != race.leader)
    race.lead_changes += takes_lead & (race.leader != 0)
    race.leads_since = either(takes_lead, turn, race.leads_since)
    race.leader = either(takes_lead, ahead, race.leader)
    halfway = (race.leaders_at_halfway == 0) & (0 < state.finish_line <= 2 * now.top_score)
    race.leaders_at_halfway |= halfway * now.leaders


@compiled
def count_round(race: LeadTracker, now: Standings, tally: Tally) -> None:
    race.rounds += 1
    step = length_step(race.rounds)
    tally.round_checkpoints[step] += 1
    tally.round_gaps[step] += now.lead


@compiled
def follow_race(race: LeadTracker, state: State, tally: Tally) -> None:
    """Note the checkpoints that the last move passed, short of the game's end."""
    while (race.rounds + 1) * state.seats < turns_elapsed(state):
        now = standings(state)
        count_round(race, now, tally)
        note_checkpoint(race, state, now, now.leaders, race.rounds * state.seats)


@compiled
def count_decision(state: State, tally: Tally) -> None:
    tally.options += state.options
    tally.rich_decisions += state.n_scoring >= 2
    tally.dry_decisions += state.n_scoring == 0


@compiled
def count_result(race: LeadTracker, state: State, tally: Tally) -> None:
    """Add a finished game to the counters that every game has."""
    now, turns, sides = standings(state), turns_elapsed(state), count_sides(state, state.winners)
    note_checkpoint(race, state, now, state.winners, turns)
    if state.turn:
        count_round(race, now, tally)
    tally.games += 1
    tally.turns += state.turn
    tally.scoring_turns += state.scoring_turns
    tally.lead_changes += race.lead_changes
    tally.endings[state.ending] += 1
    tally.lengths[length_step(state.turn)] += 1
    if sides == 1:
        tally.decided_games += 1
        tally.decided_at += WHOLE_GAME * race.leads_since // turns if turns else WHOLE_GAME
        # A tie-break can crown someone who lacks the top score.
        behind = now.top_score - side_score(state, lowest_bit(state.winners))
        tally.margin += -behind if behind else now.lead
        had_halfway = race.leaders_at_halfway != 0
        tally.comeback_games += had_halfway
        tally.comebacks += had_halfway & (race.leaders_at_halfway & state.winners == 0)
    elif sides:
        tally.draws += 1

    share = win_share(state)
    for seat in range(state.seats):
        won = share * (state.winners >> seat & 1)
        place = place_of(state, seat)
        tally.seat_wins[seat] += won
        tally.place_wins[place] += won
        tally.seat_points[seat] += state.scores[seat]
        tally.place_points[place] += state.scores[seat]
        count_opening_hand(state, seat, won, tally)
    for rule in range(state.house.n_rules):
        count_house_rule(state.house, rule, tally)


@compiled
def count_house_rule(house: House, rule: int, tally: Tally) -> None:
    has_acted = False
    for counter in range(len(house.counts)):
        tally.house[counter * house.n_rules + rule] += house.counts[counter, rule]
        has_acted |= house.counts[counter, rule] != 0
    tally.house[GAMES * house.n_rules + rule] += has_acted


@compiled
def count_opening_hand(state: State, seat: int, won: int, tally: Tally) -> None:
    """The sums that give each card's slope of win chance on the copies held."""
    hand = state.opening_hands[seat]
    for at in strides(len(hand), CARD_LANES):
        copies, cell = lanes(hand, at), seat * len(hand) + at
        add_to(tally.opening_copies, cell, copies)
        add_to(tally.opening_copies_squared, cell, copies * copies)
        add_to(tally.opening_wins, cell, copies * won)
