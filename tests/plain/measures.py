"""What is measured in one game, worked out from its checkpoints."""


def measures(game, half):
    """`half` is half the target (Uranium: half the goal's protons), not rounded."""
    winner = game.winners[0] if len(game.winners) == 1 else None
    leads = _leads_taken(game)
    result = {"lead_changes": max(len(leads) - 1, 0)}
    if winner is None:
        return result | {"comeback": None, "decided_at": None, "margin": 0}
    halfway = next((scores for _, scores in game.checkpoints if max(scores) >= half), None)
    others = [score for seat, score in enumerate(game.scores) if seat != winner]
    return result | {
        "comeback": None if halfway is None else halfway[winner] < max(halfway),
        "decided_at": leads[-1] / game.turn if game.turn else 1,
        "margin": game.scores[winner] - max(others),
    }


def _leads_taken(game):
    """The turns of the checkpoints at which someone became the leader."""
    *earlier, (last_turn, _) = game.checkpoints
    in_front = [
        (turn, [seat for seat, score in enumerate(scores) if score == max(scores)])
        for turn, scores in earlier
    ]
    leader, turns = None, []
    for turn, seats in [*in_front, (last_turn, game.winners)]:
        if len(seats) == 1 and seats[0] != leader:
            leader = seats[0]
            turns.append(turn)
    return turns
