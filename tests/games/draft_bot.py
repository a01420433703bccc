def choose(view, moves, params, rng):
    """A beginner's pick order, with sets completed."""
    n = [0] * 12
    trellis = 0
    for c in view.garden[view.seat]:
        if c >= 0:
            n[c] += 1
            if c == 10:
                trellis += 1
            elif 6 <= c <= 8 and trellis:
                trellis -= 1
    h = len(view.hand)
    x = 3.0 if trellis else 1.0
    w = [
        4.9 if n[0] % 2 else (2.2 if h > 3 else 0.5),
        (2.3 if h > 6 else 0.0, 4.0 if h > 3 else 0.5, 10.0)[n[1] % 3],
        n[2] + 1.4 if n[2] < 5 else 0.0,
        0.6,
        1.4,
        2.4,
        1.0 * (1 + 0.5 * trellis),
        2 * x,
        3 * x,
        2.1,
        3.5 if h > 4 and not trellis else 0.0,
        2.0 if h > 6 else 0.0,
    ]
    best, most = 0, -1e9
    for i in range(len(moves.kind)):
        if moves.kind[i] == view.PICK:
            v = w[moves.card[i]]
        else:
            a, b = moves.cards[i, 0], moves.cards[i, 1]
            v = w[a] + w[b] - 0.25 * h if a != b else w[a] + 1.0 - 0.25 * h
        if v > most:
            best, most = i, v
    return best
