-- The remark after each column becomes its comment in the database.

CREATE TABLE assay_format (
    version INTEGER NOT NULL -- The version of this file's layout.
);

CREATE TABLE runs (
    run INTEGER NOT NULL, -- The run's number, from 1.
    status VARCHAR NOT NULL, -- 'complete', or 'incomplete' while games are still to be played.
    seed BIGINT NOT NULL, -- Names the run's deals and random choices.
    started TIMESTAMP NOT NULL, -- When the run began, in UTC.
    version VARCHAR NOT NULL, -- The version of Assay that played it.
    schema_version INTEGER NOT NULL, -- The version of the file's layout at that time.
    name VARCHAR, -- A name that the designer gave it.
    title VARCHAR NOT NULL, -- The title of its report, if the study gave one.
    command VARCHAR NOT NULL, -- The command that repeats it.
    study VARCHAR NOT NULL, -- The text of the study file, if there was one.
    logged_games BIGINT NOT NULL, -- How many games of each arm have their moves stored.
    settings JSON NOT NULL -- Thresholds, and how the number of games was to be decided.
);

CREATE TABLE deleted_runs (
    run INTEGER NOT NULL -- The number of a deleted run, which is never given out again.
);

-- Lists that may be missing are JSON: DuckDB 1.0 cannot read a column of lists that has no items.
CREATE TABLE arms (
    run INTEGER NOT NULL, -- The run's number.
    arm INTEGER NOT NULL, -- The arm's number within the run, from 0.
    game_name VARCHAR NOT NULL, -- Which game was played.
    rules JSON NOT NULL, -- The value of every option.
    strategies VARCHAR[] NOT NULL, -- The line-up, repeated to fill the seats.
    variant VARCHAR NOT NULL, -- The name of the study's variant, if it has one.
    varied JSON NOT NULL, -- The values of the options that were varied.
    line_up INTEGER NOT NULL, -- Which of the variant's line-ups this is, from 0.
    equal_length BOOLEAN NOT NULL, -- Whether the rules were set to give equally long games.
    seats INTEGER NOT NULL, -- How many play.
    rotations INTEGER NOT NULL, -- How many times each deal is played.
    planned_deals BIGINT NOT NULL, -- How many deals the arm has when it is complete.
    rules_version INTEGER NOT NULL, -- The version of the game's engine.
    endings VARCHAR[] NOT NULL, -- The names of the game's endings.
    components JSON NOT NULL, -- For each component, the digest of its rows in sources.
    players JSON NOT NULL, -- For each place in the line-up: parameters, file, version, and the digest of its text in sources.
    is_cooperative BOOLEAN, -- Whether the whole table wins or loses together, as it does when one plays alone.
    team_names JSON, -- A list of the names of the teams, if the game has rival teams.
    faction_names JSON -- A list of the names of all the game's factions, if it has any.
);

CREATE TABLE sources (
    digest VARCHAR NOT NULL, -- The SHA-256 of the content.
    content VARCHAR NOT NULL -- A component's rows as JSON, or a strategy's source.
);

CREATE TABLE chunks (
    run INTEGER NOT NULL, -- The run's number.
    arm INTEGER NOT NULL, -- The arm's number.
    first_deal BIGINT NOT NULL, -- The first deal of a range that was stored in one transaction.
    stop_deal BIGINT NOT NULL, -- One past its last deal.
    seconds DOUBLE NOT NULL -- The time spent playing it, summed over threads.
);

-- The games that outgrow packed_game_rows, which is in game_rows.sql.
CREATE TABLE wide_game_rows (
    run INTEGER, -- The run's number. Read this table through the view games.
    arm INTEGER, -- The arm's number.
    game BIGINT, -- The game's number.
    winners UTINYINT, -- One bit for each seat that shares the win.
    ending UTINYINT, -- A place in arms.endings, from 0.
    turns INTEGER, -- Turns begun.
    decisions INTEGER, -- Moves chosen.
    scoring_turns INTEGER, -- Turns in which the mover scored.
    lead_changes INTEGER, -- Checkpoints at which a new leader replaced an earlier one.
    score_0 INTEGER, -- The score of seat 0.
    score_1 INTEGER, -- The score of seat 1.
    score_2 INTEGER, -- The score of seat 2, if there is one.
    score_3 INTEGER, -- The score of seat 3, if there is one.
    score_4 INTEGER, -- The score of seat 4, if there is one.
    score_5 INTEGER, -- The score of seat 5, if there is one.
    score_6 INTEGER -- The score of seat 6, if there is one.
);

CREATE TABLE moves (
    run INTEGER, -- The run's number.
    arm INTEGER, -- The arm's number.
    game BIGINT, -- The game's number.
    step INTEGER, -- The move's number within the game, from 0.
    turn INTEGER, -- The turn, from 1; the dealer's opening is turn 0.
    seat INTEGER, -- Who moved.
    move VARCHAR, -- The kind of move.
    points INTEGER, -- What it scored; in Uranium, the atom's protons.
    options INTEGER, -- How many legal moves there were; in Uranium, how many atoms could be built.
    subject VARCHAR, -- The substance or atom that it made, if any.
    cards VARCHAR, -- The cards played from the hand.
    trick INTEGER, -- The number of the trick that it upgraded, if any.
    choice INTEGER, -- Its place in the list of legal moves, from 0.
    second_choice INTEGER -- The same for the decision's second part, if it has one.
);

CREATE TABLE total_rows (
    run INTEGER, -- The run's number. Read this table through the view totals.
    arm INTEGER, -- The arm's number.
    counter VARCHAR, -- What was counted.
    key VARCHAR, -- For which seat, card, substance or the like.
    total BIGINT, -- The count.
    smallest BIGINT, -- The count of its smallest bucket.
    width INTEGER, -- How many bytes each bucket takes.
    buckets BLOB -- Each bucket's count less the smallest, big-endian.
);

CREATE VIEW totals AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    counter, -- What was counted, over every game of the arm.
    key, -- For which seat, card, substance or the like; empty for a single count. In long counters, keys that counted nothing have no row.
    total, -- The count.
    [smallest + ('0x' || digits[i : i + 2 * width - 1])::BIGINT FOR i IN range(1, length(digits), 2 * width)] AS by_bucket -- The count for each bucket (deal mod 256), or one entry where buckets are not kept.
FROM (SELECT *, hex(buckets) AS digits FROM total_rows);
