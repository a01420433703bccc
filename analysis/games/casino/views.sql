CREATE VIEW IF NOT EXISTS elements AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    key AS element, -- The element's symbol.
    sum(CASE WHEN counter = 'element_drawn' THEN total ELSE 0 END)::BIGINT AS drawn, -- Cards dealt or drawn, over all games.
    sum(CASE WHEN counter = 'element_scored' THEN total ELSE 0 END)::BIGINT AS scored, -- Cards that went into a trick.
    sum(CASE WHEN counter = 'element_trailed' THEN total ELSE 0 END)::BIGINT AS trailed, -- Cards laid on the table.
    sum(CASE WHEN counter = 'element_left_in_hand' THEN total ELSE 0 END)::BIGINT AS left_in_hand, -- Cards in a hand at the end.
    sum(CASE WHEN counter = 'element_left_on_table' THEN total ELSE 0 END)::BIGINT AS left_on_table, -- Cards loose on the table at the end.
    sum(CASE WHEN counter = 'element_hand_turns' THEN total ELSE 0 END)::BIGINT AS hand_turns, -- Cards in the mover's hand, summed over the starts of turns.
    sum(CASE WHEN counter = 'element_table_turns' THEN total ELSE 0 END)::BIGINT AS table_turns -- Cards on the table, summed likewise.
FROM totals WHERE starts_with(counter, 'element_') GROUP BY run, arm, key;

CREATE VIEW IF NOT EXISTS substances AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    key AS substance, -- The formula. Substances that were never made have no row.
    sum(CASE WHEN counter = 'substance_captures' THEN total ELSE 0 END)::BIGINT AS captures, -- Times captured over all games, the dealer's openings included.
    sum(CASE WHEN counter = 'substance_upgrades' THEN total ELSE 0 END)::BIGINT AS upgrades, -- Times made by an upgrade.
    sum(CASE WHEN counter = 'substance_points' THEN total ELSE 0 END)::BIGINT AS points, -- Points scored by both.
    sum(CASE WHEN counter = 'substance_games' THEN total ELSE 0 END)::BIGINT AS games -- Games in which it was made.
FROM totals WHERE starts_with(counter, 'substance_') GROUP BY run, arm, key;
