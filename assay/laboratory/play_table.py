"""What the Play screen draws of a game: the cards' faces, the table, and the moves on it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from assay.play.narration import say_house_rules
from assay.play.session import Choices, GameSession, LegalMove
from assay.printing import printed_cards
from sim.model.scenes import Spread

JsonObject = dict[str, Any]

BOARD = "board"


def standing_parts(session: GameSession) -> JsonObject:
    """What is the same throughout a session's games."""
    host, variant = session.host, session.variant
    cards: dict[tuple[str, str], JsonObject] = {}
    for card in printed_cards(variant):
        name = card.full_name or card.face
        lines = [[line.heading, line.text, line.is_paragraph] for line in card.lines]
        cards.setdefault((card.pile, name), {"name": name, "pile": card.pile, "lines": lines})
    return {
        "aim": " ".join([host.aim, *say_house_rules(variant)]),
        "rules": host.rules,
        "board": [[c.name, c.row, c.column, c.note, c.is_goal] for c in host.board],
        "cards": list(cards.values()),
    }


def table_for(session: GameSession, seat: int, begun: Choices) -> JsonObject:
    """The present position, with only what a seat may know of it."""
    view, moves = session.view(seat), session.legal_moves(seat, begun)
    spreads, sides = view.scene.spreads, session.variant.sides
    return {
        "players": session.names,
        "seat": seat,
        "partners": [other for side in sides if seat in side for other in side if other != seat],
        "spreads": [[each.label, each.seat, each.look] for each in spreads],
        "step": {
            "spreads": [each.items for each in spreads],
            "pawns": view.scene.pawns,
            "scores": view.scores,
        },
        "log": view.log,
        "news_from": view.news_from,
        "moves": [
            {"words": move.words, "points": move.points, "pieces": pieces}
            for move, pieces in zip(moves, pieces_of(moves, spreads, seat), strict=True)
        ],
        "has_menu": session.host.has_menu or bool(begun),
    }


def pieces_of(
    moves: Sequence[LegalMove], spreads: Sequence[Spread], seat: int
) -> list[list[JsonObject]]:
    """By move, the pieces to click: each one's name, and the places of the spreads to find it in.

    A one-file game does not say where a move's cards lie. If one spread has all the cards that a
    kind of move names, as a supply has those that can be bought, they are taken to lie there.
    """
    held = [{_without_count(item) for item in each.items} | {*each.items} for each in spreads]
    own_first = sorted(
        (place for place, each in enumerate(spreads) if each.look != "words"),
        key=lambda place: (spreads[place].seat != seat, spreads[place].seat is not None),
    )
    named: dict[str, set[str]] = defaultdict(set)
    for move in moves:
        named[move.kind] |= {name for _, name in move.touches}
    with_all = {
        kind: [place for place in own_first if names <= held[place]][:1]
        for kind, names in named.items()
    }

    def places(kind: str, label: str, name: str) -> Sequence[int | str]:
        if label == BOARD:
            return [BOARD]
        having = [p for p in own_first if name in held[p] and label in ("", spreads[p].label)]
        return having if label else with_all[kind] or having

    return [
        [{"name": name, "places": places(move.kind, label, name)} for label, name in move.touches]
        for move in moves
    ]


def _without_count(item: str) -> str:
    """A card's name. A pile of many copies is shown as counts, such as "Copper ×46"."""
    return item.rpartition(" ×")[0] or item
