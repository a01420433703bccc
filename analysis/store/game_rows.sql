-- DuckDB's time goes by the column, so nearly all games are packed into few. Compressing those
-- would cost as much again. packing.py holds the same widths.

CREATE TABLE packed_game_rows (
    run INTEGER USING COMPRESSION rle, -- The run's number. Read this table through the view games.
    arm INTEGER USING COMPRESSION rle, -- The arm's number.
    game BIGINT, -- The game's number.
    outcome BIGINT USING COMPRESSION uncompressed, -- The bits of winners to score_1.
    middle_scores INTEGER USING COMPRESSION uncompressed, -- The bits of score_2 to score_4.
    last_scores INTEGER USING COMPRESSION uncompressed -- The bits of score_5 and score_6.
);
