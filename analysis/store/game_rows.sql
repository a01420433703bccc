-- DuckDB's time goes by the column, so nearly all games are packed into few. Compressing those
-- would cost as much again. game_rows.py holds the same widths.

CREATE TABLE packed_game_rows (
    run INTEGER USING COMPRESSION rle, -- The run's number. Read this table through the view games.
    arm INTEGER USING COMPRESSION rle, -- The arm's number.
    game BIGINT, -- The game's number.
    outcome BIGINT USING COMPRESSION uncompressed, -- The bits of winners to score_1.
    middle_scores INTEGER USING COMPRESSION uncompressed, -- The bits of score_2 to score_4.
    last_scores INTEGER USING COMPRESSION uncompressed -- The bits of score_5 and score_6.
);

CREATE VIEW game_rows AS SELECT
    run, -- The run's number. Read these rows through the view games.
    arm, -- The arm's number.
    game, -- The game's number.
    winners, -- One bit for each seat that shares the win.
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
    score_6 -- The score of seat 6, if there is one.
FROM (
    FROM wide_game_rows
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
        nullif(last_scores >> 10, 1023)
    FROM packed_game_rows
);

CREATE VIEW IF NOT EXISTS games AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    game, -- The game's number within the arm, from 0: deal × rotations + rotation.
    game // rotations AS deal, -- Which shuffle was played.
    (game % rotations)::INTEGER AS rotation, -- Seat s was played by line-up place (s + rotation) mod seats.
    CASE WHEN bit_count(g.winners) = 1 THEN bit_count(g.winners::INTEGER - 1)::INTEGER END AS winner, -- The winning seat; NULL for a draw.
    [seat::INTEGER FOR seat IN range(seats) IF (g.winners >> seat) & 1 = 1] AS winners, -- The seats that share the win.
    endings[g.ending + 1] AS ending, -- Why the game ended.
    turns, -- Turns begun.
    decisions, -- Moves chosen, the dealer's opening included.
    scoring_turns, -- Turns in which the mover scored.
    lead_changes, -- Checkpoints at which a new leader replaced an earlier one.
    [score_0, score_1, score_2, score_3, score_4, score_5, score_6][:seats] AS scores -- By seat.
FROM game_rows AS g JOIN arms USING (run, arm);
