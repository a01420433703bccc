"""Casino: take the most points, but save O, and trail the cheapest other card."""

PARAMS = {"oxygen_worth": 2.0}

OXYGEN = 8  # its atomic number
UPGRADE, TRAIL = 1, 2


def choose(view, moves, params, rng):
    best, most = 0, -1e9
    for i in range(len(moves.points)):
        worth = float(moves.points[i])
        if moves.kind[i] == UPGRADE:
            worth += 100  # first, since the turn goes on
        for element in range(len(view.hand)):
            played = moves.from_hand[i, element]
            if view.atomic_numbers[element] == OXYGEN:
                worth -= params[0] * played
            elif moves.kind[i] == TRAIL:
                worth -= 0.1 * view.values[element] * played
        if worth > most:
            best, most = i, worth
    return best
