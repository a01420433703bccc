CREATE VIEW IF NOT EXISTS atoms AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    key AS atom, -- The element's symbol. Atoms that were never built have no row.
    sum(CASE WHEN counter = 'atom_builds' THEN total ELSE 0 END)::BIGINT AS builds, -- Times built, over all games.
    sum(CASE WHEN counter = 'atom_winner_builds' THEN total ELSE 0 END)::BIGINT AS winner_builds, -- Times built by a player who went on to win, or to share the win.
    sum(CASE WHEN counter = 'atom_rounds' THEN total ELSE 0 END) / builds AS mean_round -- The round in which it is built, on average, from 1.
FROM totals WHERE starts_with(counter, 'atom_') GROUP BY run, arm, key;
