"""What a game of Uranium looks like: the board, and each seat's cards, stars and atoms."""

from sim.elements import place_on_table
from sim.games import Variant
from sim.hosting import Cell, Scene, Spread
from sim.stepping import Sitting
from sim.uranium.host.position import cards_of, particles, stars_of


def draw_board(variant: Variant) -> list[Cell]:
    return [
        Cell(
            atom["element"],
            *place_on_table(atom["element"]),
            note=particles(atom),
            is_goal=atom["element"] == variant.options.goal,
        )
        for atom in variant.components["board"]
    ]


def draw_scene(sitting: Sitting) -> Scene:
    built = [(made.told["atom"], made.seat) for made in sitting.history if "atom" in made.told]
    spreads = []
    for seat in range(sitting.view.seats):
        with sitting.seen_by(seat) as view:
            hand, stars, pawns = cards_of(view, view.hand), stars_of(view), view.pawns[seat]
        spreads += [
            *(
                Spread(side.capitalize(), list(map(str, values)), seat, is_secret=True)
                for side, values in hand.items()
            ),
            Spread("Stars", [f"×{star}" for star in stars], seat, "pieces"),
            Spread("Built", [atom for atom, builder in built if builder == seat], seat, "words"),
            Spread("Pawns left", [f"{pawns:,}"], seat, "words"),
        ]
    return Scene(spreads, dict(built))
