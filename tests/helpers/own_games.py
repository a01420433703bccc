"""Writing one-file games."""

from pathlib import Path
from textwrap import dedent, indent

from sim.model.components import data_folder

EXAMPLES = {path.stem: str(path) for path in sorted((data_folder() / "games").glob("*.py"))}
HOLD_AT_20 = """
def choose(view, moves, params, rng):
    return int(view.at_stake >= 20 or view.scores[view.seat] + view.at_stake >= view.target)
"""
CARDS = "name,rank,weight,suit,count\nLow,1,0.5,red,6\nMid,2,1.5,blue,6\nHigh,3,2.5,red,4\n"
HEAD = '''"""Shed your cards."""
from assay.kit import Cards, Game, Hands, Move, Number, Numbers, PerSeat, Pile
from assay.kit import counter, option, table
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
