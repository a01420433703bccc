-- What layout 3 added or replaced.

-- The games that have teams or factions. They are kept apart, as even empty columns take time.
CREATE TABLE team_game_rows (
    run INTEGER, -- The run's number. Read this table through the view games.
    arm INTEGER, -- The arm's number.
    game BIGINT, -- The game's number.
    winners UTINYINT, -- One bit for each seat that won or drew.
    ending UTINYINT, -- A place in arms.endings, from 0.
    turns INTEGER, -- Turns begun.
    decisions INTEGER, -- Moves chosen.
    scoring_turns INTEGER, -- Turns in which the mover scored.
    lead_changes INTEGER, -- Checkpoints at which a new leader replaced an earlier one.
    score_0 INTEGER, -- The score of seat 0.
    score_1 INTEGER, -- The score of seat 1, if there is one.
    score_2 INTEGER, -- The score of seat 2, if there is one.
    score_3 INTEGER, -- The score of seat 3, if there is one.
    score_4 INTEGER, -- The score of seat 4, if there is one.
    score_5 INTEGER, -- The score of seat 5, if there is one.
    score_6 INTEGER, -- The score of seat 6, if there is one.
    teams INTEGER, -- Four bits for each seat, with its team's place in arms.team_names.
    factions BIGINT -- Eight bits for each seat, with its faction's place in arms.faction_names.
);

CREATE OR REPLACE VIEW game_rows AS SELECT
    run, -- The run's number. Read these rows through the view games.
    arm, -- The arm's number.
    game, -- The game's number.
    winners, -- One bit for each seat that won or drew.
    ending, -- A place in arms.endings, from 0.
    turns, -- Turns begun.
    decisions, -- Moves chosen.
    scoring_turns, -- Turns in which the mover scored.
    lead_changes, -- Checkpoints at which a new leader replaced an earlier one.
    score_0, -- The score of seat 0.
    score_1, -- The score of seat 1.
    score_2, -- The score of seat 2, if there is one.
    score_3, -- The score of seat 3, if there is one.
    score_4, -- The score of seat 4, if there is one.
    score_5, -- The score of seat 5, if there is one.
    score_6, -- The score of seat 6, if there is one.
    teams, -- Four bits for each seat, with its team's place in arms.team_names.
    factions -- Eight bits for each seat, with its faction's place in arms.faction_names.
FROM (
    FROM team_game_rows
    UNION ALL SELECT *, NULL, NULL FROM wide_game_rows
    UNION ALL SELECT
        run,
        arm,
        game,
        (outcome & 127)::UTINYINT,
        ((outcome >> 7) & 3)::UTINYINT,
        ((outcome >> 9) & 1023)::INTEGER,
        ((outcome >> 19) & 1023)::INTEGER,
        ((outcome >> 29) & 255)::INTEGER,
        ((outcome >> 37) & 63)::INTEGER,
        ((outcome >> 43) & 1023)::INTEGER,
        (outcome >> 53)::INTEGER,
        middle_scores & 1023,
        nullif((middle_scores >> 10) & 1023, 1023),
        nullif(middle_scores >> 20, 1023),
        last_scores & 1023,
        nullif(last_scores >> 10, 1023),
        NULL,
        NULL
    FROM packed_game_rows
);

CREATE OR REPLACE VIEW games AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    game, -- The game's number within the arm, from 0: deal × rotations + rotation.
    game // rotations AS deal, -- Which shuffle was played.
    (game % rotations)::INTEGER AS rotation, -- Seat s was played by line-up place (s + rotation) mod seats.
    CASE WHEN bit_count(g.winners) = 1 THEN bit_count(g.winners::INTEGER - 1)::INTEGER END AS winner, -- The seat that won alone. NULL if partners won, in a draw, and if all lost: result tells which.
    [seat::INTEGER FOR seat IN range(seats) IF (g.winners >> seat) & 1 = 1] AS winners, -- The seats that won or drew. It is empty if all lost.
    endings[g.ending + 1] AS ending, -- Why the game ended.
    turns, -- Turns begun.
    decisions, -- Moves chosen, the dealer's opening included.
    scoring_turns, -- Turns in which the mover scored.
    lead_changes, -- Checkpoints at which a new leader replaced an earlier one.
    [score_0, score_1, score_2, score_3, score_4, score_5, score_6][:seats] AS scores, -- By seat.
    CASE WHEN sides = 0 THEN 'lost by all' WHEN bit_count(sides) = 1 OR (g.teams IS NULL AND team_names IS NOT NULL) THEN 'won' ELSE 'drawn' END AS result, -- 'won' by one seat, one team or a co-operative table; 'drawn' between rivals; or 'lost by all'.
    CASE WHEN bit_count(sides) = 1 AND g.teams IS NOT NULL THEN team_names[bit_count(sides - 1) + 1] END AS winning_team, -- The name of the team that won. NULL if none did, or if the game has no rival teams.
    CASE WHEN g.teams IS NOT NULL AND team_names IS NOT NULL THEN [team_names[((g.teams >> (4 * seat)) & 15) + 1] FOR seat IN range(seats)] END AS teams, -- Each seat's team at the end, if the game has rival teams.
    CASE WHEN g.factions IS NOT NULL THEN [faction_names[((g.factions >> (8 * seat)) & 255) + 1] FOR seat IN range(seats)] END AS factions -- Each seat's faction, if the game has factions.
FROM (
    /* A bit for each side that won or drew. A side is a team, or a seat that plays for itself.
    Where a real table did not note its secret teams, the winners are one team. */
    SELECT *, CASE WHEN teams IS NULL THEN winners::INTEGER ELSE
        ((winners & 1)::INTEGER << (teams & 15))
        | (((winners >> 1) & 1)::INTEGER << ((teams >> 4) & 15))
        | (((winners >> 2) & 1)::INTEGER << ((teams >> 8) & 15))
        | (((winners >> 3) & 1)::INTEGER << ((teams >> 12) & 15))
        | (((winners >> 4) & 1)::INTEGER << ((teams >> 16) & 15))
        | (((winners >> 5) & 1)::INTEGER << ((teams >> 20) & 15))
        | (((winners >> 6) & 1)::INTEGER << ((teams >> 24) & 15))
    END AS sides
    FROM game_rows
) AS g JOIN (
    SELECT
        run, arm, seats, rotations, endings,
        json_extract_string(team_names, '$[*]') AS team_names,
        json_extract_string(faction_names, '$[*]') AS faction_names
    FROM arms
) AS a USING (run, arm);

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
