"""Writing one-file games."""

from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent, indent

import numpy as np

from sim.games.kit.card_log import CARD, EVENT, PICKED, PILE, TARGET, WITNESSES
from sim.games.kit.memory import FORGOTTEN, NEW_GAME
from sim.games.kit.piles import is_seen
from sim.model.components import data_folder

EXAMPLES = {path.stem: str(path) for path in sorted((data_folder() / "games").glob("*.py"))}
HOLD_AT_20 = """
def choose(view, moves, params, rng):
    return int(view.at_stake >= 20 or view.scores[view.seat] + view.at_stake >= view.target)
"""
CARDS = "name,rank,weight,suit,count\nLow,1,0.5,red,6\nMid,2,1.5,blue,6\nHigh,3,2.5,red,4\n"
HEAD = '''"""Shed your cards."""
from assay.kit import Cards, Game, Hands, Move, Number, Numbers, PerSeat, Pile
from assay.kit import Eliminated, Factions, counter, option, table
class Toy(Game, {flags}):
    size = option(3, 1, 5, "Cards in a hand.")
    cards = Cards("toy.csv", name=str, rank=int, weight=float, suit=str)
    deck = Pile(cards)
    stack = Pile(cards, public=True)
    hand = Hands(cards)
    PLAY = Move("plays {{card}}")
    highs = counter("High cards that are played.")
'''
BODIES = {
    "set_up": """
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], game.size)""",
    "moves": """
        for card in game.hand[game.seat]:
            game.offer(game.PLAY, card=card, points=game.cards.rank[card])""",
    "play": """
        game.hand[game.seat].give(move.card, game.stack)
        game.scores[game.seat] += move.points
        game.highs += move.card == game.cards["High"]
        game.next_turn()
        if len(game.stack) == 2 * game.seats:
            game.end()""",
}


def toy(declared="", flags="seats=(2, 3)", name="toy", **bodies):
    """Two rounds of a card each. In a new body, USUAL stands for the usual one."""
    source = HEAD.format(flags=flags) + indent(dedent(declared), "    ") + "\n"
    for function, body in (BODIES | bodies).items():
        usual = dedent(BODIES.get(function, "")).strip()
        source += f"    def {function}(game{', move' * (function == 'play')}):\n"
        source += indent(dedent(body).strip().replace("USUAL", usual), " " * 8) + "\n"
    Path(f"{name}.py").write_text(source, encoding="utf-8")
    if not Path("toy.csv").exists():
        Path("toy.csv").write_text(CARDS)
    return f"{name}.py"


def marked_line(path):
    """The one that ends with #!"""
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    (number,) = [number for number, line in enumerate(lines, 1) if line.endswith("#!")]
    return number


@contextmanager
def secrets_changed(game, rng):
    """Change at random all that the mover cannot know, in the position and in its history."""
    rows, seat = game.log.rows[: game.log.size], game.seat
    hidden = [pile for pile in game.piles if not is_seen(pile, seat)]
    sealed = [
        part[game.most_moves :] for part in (game.move_kind, game.move_card, game.move_number)
    ]
    arrays = [rows, game.cells, *sealed, *(a for pile in hidden for a in (pile.slots, pile.copies))]
    before, luck = [each.copy() for each in arrays], game.luck.position

    cards = iter(rng.permutation([c for pile in hidden for c in pile.slots[: pile.size].tolist()]))
    for pile in hidden:
        pile.slots[: pile.size] = [next(cards) for _ in range(pile.size)]
        pile.copies[:] = np.bincount(pile.slots[: pile.size], minlength=len(pile.copies))
    sees = np.array([is_seen(pile, seat) for pile in game.piles], bool)
    is_witness, is_moved = rows[:, WITNESSES] >> seat & 1 == 1, rows[:, EVENT] <= PICKED
    unseen = ~(is_witness | sees[rows[:, PILE]] | is_moved & sees[rows[:, TARGET]])
    rows[unseen, CARD] = rng.integers(len(game.copies) or 1, size=unseen.sum())
    for first, size, is_per_seat in game.secrets:
        for cell in range(size * game.seats if is_per_seat else size):
            if not is_per_seat or cell // size != seat:
                game.cells[first + cell] = rng.integers(6)
    for part in sealed:
        part[:] = rng.integers(2, size=len(part))
    game.luck.position = rng.integers(1 << 62, dtype="uint64")
    for memory in game.memories:
        memory.rows_read = NEW_GAME if memory.seat == seat else FORGOTTEN
    yield
    for array, values in zip(arrays, before, strict=True):
        array[:] = values
    game.luck.position = luck
    for memory in game.memories:
        memory.rows_read = NEW_GAME
