"""Takes the most points now; when it cannot score, it trails Al, then Si, and O last."""

TRAIL = 2
OXYGEN, ALUMINIUM, SILICON = 8, 13, 14


def choose(view, moves, params, rng):
    best, most = 0, -1e9
    for move in range(len(moves.points)):
        worth = 100.0 * moves.points[move] + rng.random()
        if moves.kind[move] == TRAIL:
            card = view.atomic_numbers[moves.from_hand[move].argmax()]
            worth += 20 * (card == ALUMINIUM) + 10 * (card == SILICON) - 20 * (card == OXYGEN)
        if worth > most:
            best, most = move, worth
    return best
