"""Uranium: build the goal, or else the atom that gives the most useful star."""


def choose(view, moves, params, rng):
    if view.stage == 1:
        return rng.integers(len(moves.points))  # any set of cards
    if moves.goal >= 0:
        return moves.goal
    best, most = 0, 0.0
    for i in range(moves.options):
        star = view.star_given[moves.atom[i]]
        # A second copy serves the other side, and a third adds nothing.
        is_useful = view.stars[view.seat, star] < 2
        worth = view.star_values[star] * is_useful + moves.points[i] / 1000
        if worth > most:
            best, most = i, worth
    return best
