PARAMS = {
    "card": 12,
    "copies": 3,
}  # card: row number in deck_builder.csv (8 Forge, 12 Hex, 14 Scribe)
SILVER, GOLD, COTTAGE, MANOR, CASTLE = 1, 2, 3, 4, 5


def choose(view, moves, params, rng):
    """Buys money, three Hexes, and Scribes in place of Silver after the opening."""
    pet = int(params[0])
    left, bought = 0, 10
    for c in view.supply:
        left += c == CASTLE
        bought -= c == pet
    best, most = 0, -1e9
    for i in range(len(moves.kind)):
        k, c, w = moves.kind[i], moves.card[i], 0.0
        if k == view.ACT:
            w = 1.0 + view.cards_actions[c]
        elif k == view.DISCARD:
            w = -1.0 * view.cards_coins[c] - view.cards_draw[c]
        elif k == view.TRASH:
            w = -1.0
        elif k == view.BUY:
            w = -1.0
            if c == CASTLE:
                w = 10.0
            elif c == MANOR:
                w = 9.0 if left <= 4 else (4.0 if left <= 5 else -1.0)
            elif c == COTTAGE and left <= 2:
                w = 8.0
            elif c == GOLD:
                w = 7.0
            elif c == pet and bought < params[1]:
                w = 6.0
            elif c == 14:
                w = 3.5 if view.turn > 4 else 2.0
            elif c == SILVER:
                w = 3.0
        if w > most:
            best, most = i, w
    return best
