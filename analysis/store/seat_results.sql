CREATE VIEW seat_results AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    game, -- The game's number within the arm.
    seat, -- The seat, from 0.
    strategies[(seat + rotation) % seats % len(strategies) + 1] AS strategy, -- Who played it.
    teams[seat + 1] AS team, -- Its team at the end, if the game has rival teams.
    factions[seat + 1] AS faction, -- Its faction, if the game has factions.
    scores[seat + 1] AS score, -- Its own score. A team's is the sum of its seats' scores.
    CASE WHEN list_contains(winners, seat) THEN g.result ELSE 'lost' END AS result, -- 'won', 'drawn' or 'lost'. Partners have the same result.
    CASE WHEN NOT list_contains(winners, seat) THEN 0 WHEN g.result = 'won' THEN 1 ELSE 1 / sides END AS win_share -- 1 for a win, 0 for a loss, and an equal part for each seat or team in a draw.
FROM (
    SELECT
        games.*, seats, strategies, unnest(range(seats))::INTEGER AS seat,
        CASE WHEN teams IS NULL THEN len(winners)
        ELSE list_unique([teams[each_winner + 1] FOR each_winner IN winners]) END AS sides
    FROM games JOIN arms USING (run, arm)
) AS g;
