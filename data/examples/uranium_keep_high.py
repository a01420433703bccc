"""Uranium: build the heaviest atom, and pay for it with low cards."""

PARAMS = {"lowest_kept": 3.5}


def choose(view, moves, params, rng):
    if view.stage == 0:
        return moves.goal if moves.goal >= 0 else moves.points.argmax()
    best, most = 0, -1e9
    for i in range(len(moves.points)):
        worth = 0.0
        for card in range(len(view.values)):
            worth += moves.from_hand[i, card] * (params[0] - view.values[card])
        if worth > most:
            best, most = i, worth
    return best
