"""Casino: take the most points, less what the next player may gain by an upgrade."""

PARAMS = {"caution": 0.5}

UPGRADE = 1


def choose(view, moves, params, rng):
    best, most = 0, -1e9
    for i in range(len(moves.points)):
        worth = moves.points[i] + 0.01 * rng.random()  # breaks ties
        if moves.kind[i] == UPGRADE:
            worth += 100  # first, since the turn goes on
        if moves.substance[i] >= 0:
            worth -= params[0] * threat(view, moves.substance[i])
        if worth > most:
            best, most = i, worth
    return best


def threat(view, low):
    """The largest price × chance among a substance's upgrades."""
    unseen = max(view.unseen.sum(), 1)
    cards = view.hand_sizes[(view.seat + 1) % view.seats]
    worst = 0.0
    for high in view.upgrade_targets[view.upgrade_starts[low] : view.upgrade_starts[low + 1]]:
        chance = 1.0
        for element in range(len(view.unseen)):
            for _ in range(view.atoms[high, element] - view.atoms[low, element]):
                chance *= min(1.0, cards * view.unseen[element] / unseen)
        worst = max(worst, chance * view.prices[high])
    return worst
