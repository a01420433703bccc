"""The steps of any one-file game: dealing, listing the moves, making one, and ending.

They call the designer's functions by address. So the loop and the built-in strategies are compiled
once for all such games, and an edit compiles only the file.
"""

import numpy as np

from sim.compiled.intrinsics import call
from sim.compiled.jit import compiled, entry_point, signed, unsigned
from sim.compiled.structs import Row
from sim.games.kit.card_log import MOST_ROWS
from sim.games.kit.memory import FORGOTTEN, NEW_GAME, catch_up
from sim.games.kit.piles import (
    ALL_SEATS,
    LISTING,
    NAMING_TEAMS,
    NO_CARD,
    NOBODY,
    PLAYING,
    REVEALING,
    SETTING_UP,
    clear,
    fill,
)
from sim.games.kit.state import Kit, begin, blame, first_from, seats_in
from sim.model.totals import FACTION_BITS
from sim.play.holdings import Holdings, copies_held, note_holdings
from sim.play.results import best_among, end_game, seats_of, sides_among
from sim.play.state import (
    card_moves_in,
    deal_game,
    describe_moves,
    find_moves,
    make_move,
    move_code,
    move_habit,
    restart_play,
)
from sim.play.streams import SHUFFLE_STREAM, below, restart
from sim.scripts.guards import MistakeError

FACTION_STREAM = SHUFFLE_STREAM + 1
BY_END, BY_TURNS = range(2)
MOST_DECISIONS = 10_000  # in one turn
MOST_POINTS = 1_000_000_000  # a stored score has 32 bits
MOST_COPIES = 70  # of a card in an opening hand, so that copies × wins fits in 16 bits
MOST_HABIT_CARDS = 120  # that are told apart in how players play
# A move's code, from the top: its kind, card and number, then a hash of all its parts.
CARD_BITS, NUMBER_BITS, HASH_BITS = 12, 20, 24
SCATTER = np.uint64(0x9E3779B97F4A7C15)


@entry_point
def shuffle_decks(game: Kit, seed: int, deal: int) -> None:
    restart(game.luck, seed, SHUFFLE_STREAM, deal)
    game.house.hook = SETTING_UP
    for number in range(game.n_piles):
        pile = game.piles[number]
        clear(pile)
        if pile.starts_full:
            fill(pile, game.copies)
            pile.shuffle()
    game.log.size = 0
    for seat in range(game.seats):
        game.memories[seat].rows_read = NEW_GAME


@compiled
def deal_factions(game: Kit, seed: int, deal: int) -> None:
    """Give each seat a faction at random, so that every seating of them is equally common."""
    restart(game.luck, seed, FACTION_STREAM, deal)
    factions, game.factions = game.faction, 0
    for place in range(len(factions)):
        factions[place] = game.factions_in_play[place]
    for seat in range(game.seats):
        drawn = seat + below(game.luck, len(factions) - seat)
        factions[seat], factions[drawn] = factions[drawn], factions[seat]
        game.factions |= factions[seat] << FACTION_BITS * seat


@deal_game.of(Kit)
def set_up(game: Kit, seed: int, deal: int) -> None:
    restart_play(game)
    game.owner = game.decisions = game.scored_turn = game.revealed_turn = game.house.n_events = 0
    game.sealed = game.named_winners = game.named_teams = game.last_change = 0
    game.is_ended = game.is_lost = game.was_led = game.is_endless = False
    game.turn, game.teams, game.first_to_seal = 1, game.first_teams, NOBODY
    for cell in range(len(game.cells)):
        game.cells[cell] = game.first_cells[cell]
    for seat in range(game.seats):
        game.own_scores[seat] = 0
    if len(game.factions_in_play):
        deal_factions(game, seed, deal)
    shuffle_decks(game, seed, deal)
    if game.hooks[SETTING_UP]:
        call(begin(game, SETTING_UP), (game.house, game))
    note_scores(game, SETTING_UP)
    note_opening_hands(game)


@compiled
def note_opening_hands(game: Kit) -> None:
    for seat in range(game.seats):
        for card in range(game.opening_hands.shape[1]):
            game.opening_hands[seat, card] = 0
    for number in range(game.n_piles):
        pile = game.piles[number]
        for place in range(pile.size if pile.holder != NOBODY else 0):
            held = pile.holder, pile.slots[place]
            game.opening_hands[held] = min(game.opening_hands[held] + 1, MOST_COPIES)


@find_moves.of(Kit)
def list_offers(game: Kit) -> None:
    game.n_moves = game.n_scoring = game.offered = 0
    call(begin(game, LISTING), (game.house, game))
    if not game.n_moves:
        blame(game, LISTING)
        raise MistakeError("moves offered nothing. Offer a pass, or skip the seat, or end the game")
    if game.simultaneous_kinds:
        check_all_or_none_simultaneous(game)
    game.options, game.house.line = game.n_moves, 0


@compiled
def check_all_or_none_simultaneous(game: Kit) -> None:
    is_simultaneous = game.offered & game.simultaneous_kinds or game.first_to_seal != NOBODY
    if is_simultaneous and game.offered & ~game.simultaneous_kinds:
        blame(game, LISTING)
        raise MistakeError(
            "while the seats choose at once, every move on offer must be simultaneous"
        )


@make_move.of(Kit)
def play(game: Kit, move: int) -> None:
    if move >= game.n_moves:
        blame(game, LISTING)
        raise MistakeError("the moves on offer depend on a secret. Read in moves only what is seen")
    row = unsigned(move)
    kind, owner, turn = game.move_kind[row], game.owner, game.turn
    score, game.house.n_events, game.house.code = game.own_scores[owner], 0, move
    game.decisions += 1
    game.is_move_hidden = game.hidden_kinds >> kind & 1 == 1
    if game.simultaneous_kinds >> kind & 1:
        hook, has_scored = REVEALING, seal(game, move)
    else:
        if game.n_piles and (game.move_card[row] != NO_CARD or game.move_size[row]):
            play_with_named_cards(game, move)
        else:
            call(begin(game, PLAYING), (game.house, game, move))
        hook, has_scored = PLAYING, game.own_scores[owner] != score
    note_scores(game, hook)
    if has_scored and game.scored_turn != turn:
        game.scoring_turns, game.scored_turn = game.scoring_turns + 1, turn
    if game.is_ended:
        game.turn = turn
        finish(game, BY_END)
    elif game.turn > game.max_turns or game.decisions > MOST_DECISIONS or is_deadlocked(game):
        stop_endless_game(game, hook)
    elif game.log.size > MOST_ROWS // 2:
        empty_log(game)


@compiled
def play_with_named_cards(game: Kit, move: int) -> None:
    """Make a move, telling the log who knows the cards that it names: all, or the mover."""
    is_open = tells_cards(game, game.move_kind[move])
    name_cards(game, move, 1, is_open)
    game.log.witnesses, game.log.secretive = ALL_SEATS if is_open else 1 << game.seat, 0
    call(begin(game, PLAYING), (game.house, game, move))
    name_cards(game, move, 0, is_open)


@compiled
def tells_cards(game: Kit, kind: int) -> bool:
    """Whether a kind of move is declared to tell everyone some card that it names."""
    return (game.open_card_kinds | game.open_cards_kinds) >> kind & 1 == 1


@compiled
def name_cards(game: Kit, move: int, copies: int, only_told: bool) -> None:
    """Tell the log which cards a move names, or with 0 copies that it is over."""
    named, kind, card = game.log.named, game.move_kind[move], game.move_card[move]
    if card != NO_CARD and (not only_told or game.open_card_kinds >> kind & 1):
        named[card] = (named[card] + 1) * copies
    if not only_told or game.open_cards_kinds >> kind & 1:
        for place in range(game.move_size[move]):
            card = signed(game.move_cards[move, place])
            named[card] = (named[card] + 1) * copies


@compiled
def name_revealed_cards(game: Kit, copies: int) -> None:
    """Do as `name_cards` does, for the simultaneous moves that tell their cards."""
    game.log.witnesses, game.log.secretive = ALL_SEATS, 0
    for seat in range(game.seats):
        kind = game.move_kind[game.most_moves + seat]
        if kind != NOBODY and tells_cards(game, kind):
            name_cards(game, game.most_moves + seat, copies, True)
        elif kind != NOBODY:
            game.log.secretive |= 1 << seat


@entry_point
def empty_log(game: Kit) -> None:
    for seat in range(game.seats):
        memory = game.memories[seat]
        if memory.rows_read != FORGOTTEN:
            catch_up(memory)
            memory.rows_read = 0
    game.log.size = 0


@entry_point
def seal(game: Kit, move: int) -> bool:
    """Hold a simultaneous move until all have chosen, and then reveal. Says if anyone scored."""
    slot = game.most_moves + game.seat
    game.move_kind[slot], game.move_card[slot] = game.move_kind[move], game.move_card[move]
    game.move_seat[slot], game.move_number[slot] = game.move_seat[move], game.move_number[move]
    game.points[slot], game.move_size[slot] = game.points[move], game.move_size[move]
    for place in range(game.move_size[move]):
        game.move_cards[slot, place] = game.move_cards[move, place]
    if game.first_to_seal == NOBODY:
        game.first_to_seal = game.seat
    game.sealed |= 1 << game.seat
    waiting = seats_in(game) & ~game.sealed
    if waiting:
        game.seat = first_from(game, game.seat, waiting)
        return False
    return reveal(game)


@compiled
def reveal(game: Kit) -> bool:
    for seat in range(game.seats):
        if not game.sealed >> seat & 1:
            slot = game.most_moves + seat
            game.move_kind[slot] = game.move_card[slot] = game.move_seat[slot] = NOBODY
            game.move_number[slot] = game.points[slot] = game.move_size[slot] = 0
    game.seat, game.first_to_seal, game.sealed = game.first_to_seal, NOBODY, 0
    if game.revealed_turn != game.turn:
        game.revealed_turn, game.extra_turns = game.turn, game.extra_turns + game.seats - 1
    name_revealed_cards(game, 1)
    call(begin(game, REVEALING), (game.house, game))
    name_revealed_cards(game, 0)
    has_scored = False
    for seat in range(game.seats):
        has_scored |= game.own_scores[seat] != game.scores[seat] * (-1 if game.lowest_wins else 1)
    return has_scored


@compiled
def note_scores(game: Kit, hook: int) -> None:
    blame(game, hook)
    own_scores, scores, sign = game.own_scores, game.scores, -1 if game.lowest_wins else 1
    for seat in range(game.seats):
        score = own_scores[seat]
        if not -MOST_POINTS <= score <= MOST_POINTS:
            raise MistakeError("a score is past a thousand million")
        if scores[seat] != sign * score:
            scores[seat], game.last_change = sign * score, game.turn
    if not (game.was_led or game.is_ended):
        for seat in range(1, game.seats):
            game.was_led |= scores[seat] != scores[0]
    game.house.line = 0


@entry_point
def finish(game: Kit, ending: int) -> None:
    """Settle who has won."""
    hook = game.house.hook
    if game.hooks[NAMING_TEAMS]:
        call(begin(game, NAMING_TEAMS), (game.house, game))
    blame(game, hook)
    sides = sides_among(game, game.named_winners) | game.named_teams
    if game.is_lost and sides:
        raise MistakeError("the game is both won and lost. Call only one of win and lose")
    if game.n_teams == 1 and not (game.is_lost or sides or ending == BY_TURNS):
        raise MistakeError("with no rival to beat, a game ends by game.win() or game.lose()")
    if not (game.is_lost or sides or game.n_teams == 1):
        sides = sides_among(game, best_among(game, seats_in(game)))
    end_game(game, ending, seats_of(game, sides))
    game.house.line = 0


@compiled
def is_deadlocked(game: Kit) -> bool:
    return game.last_change > 0 and game.turn - game.last_change >= game.most_idle_turns


@compiled
def stop_endless_game(game: Kit, hook: int) -> None:
    """Cut off a game that has gone on too long, or raise if that is not allowed.

    Players who search or learn may go round in circles where real players would not.
    """
    is_stuck_in_turn = game.decisions > MOST_DECISIONS
    if game.is_simulated or (game.may_be_cut_off and not is_stuck_in_turn):
        finish(game, BY_TURNS)
        return
    blame(game, hook)
    if is_stuck_in_turn:
        raise MistakeError("the turn never ends: it has had 10,000 moves. Call game.next_turn()")
    game.is_endless = True
    raise MistakeError("the game never ends. Call game.end() in time, or raise max_turns")


@move_code.of(Kit)
def code_of_move(game: Kit, move: int) -> int:
    number = game.move_number[move]
    mixed = np.uint64(number * 8 + game.move_seat[move])
    if not game.house.is_lenient:  # in 0.1's runs, the next seat could cancel out the next card
        mixed *= SCATTER
    for place in range(game.move_size[move]):
        mixed = (mixed + np.uint64(game.move_cards[move, place] + 1)) * SCATTER
    code = game.move_kind[move] << CARD_BITS | game.move_card[move] + 1
    code = code << NUMBER_BITS | (number + 1 if 0 <= number < (1 << NUMBER_BITS) - 1 else 0)
    return signed(code << HASH_BITS) | signed(mixed * SCATTER >> np.uint64(64 - HASH_BITS))


@move_habit.of(Kit)
def kind_and_card(game: Kit, move: int) -> int:
    cards, card = min(len(game.copies), MOST_HABIT_CARDS), game.move_card[move]
    return signed(game.move_kind[move] * (cards + 1) + (card + 1) * (card < cards))


@card_moves_in.of(Kit)
def kind_with_each_card(game: Kit, move: int, found: Row[np.int64]) -> int:
    first, n = game.move_kind[move] * len(game.copies), 0
    for place in range(-1, game.move_size[move]):
        card = game.move_card[move] if place < 0 else signed(game.move_cards[move, place])
        is_new = card != NO_CARD
        for earlier in range(n):
            is_new &= found[earlier] != first + card
        found[n] = first + card
        n += is_new
    return n


@note_holdings.of(Kit)
def note_piles_and_numbers(game: Kit, seat: int, holdings: Holdings) -> None:
    holdings.n_piles = holdings.numbers = 0
    for number in range(game.n_piles):
        if game.piles[number].holder == seat and holdings.n_piles < len(holdings.sizes):
            holdings.sizes[holdings.n_piles] = game.piles[number].size
            holdings.n_piles += 1
    for cell in range(len(game.cells)):
        if game.cell_holders[cell] == seat:
            holdings.numbers = (holdings.numbers + game.cells[cell]) * signed(SCATTER)


@copies_held.of(Kit)
def copies_in_own_piles(game: Kit, seat: int, card_move: int) -> int:
    card, copies = card_move % len(game.copies), 0
    for number in range(game.n_piles):
        if game.piles[number].holder == seat:
            copies += game.piles[number].copies[card]
    return copies


@describe_moves.of(Kit)
def describe_nothing(game: Kit) -> None:
    """A view reads the declared fields where they lie."""
