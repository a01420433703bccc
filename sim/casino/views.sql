CREATE VIEW IF NOT EXISTS elements AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    key AS element, -- The element's symbol.
    sum(if(counter = 'element_drawn', total, 0))::BIGINT AS drawn, -- Cards dealt or drawn, over all games.
    sum(if(counter = 'element_scored', total, 0))::BIGINT AS scored, -- Cards that went into a trick.
    sum(if(counter = 'element_trailed', total, 0))::BIGINT AS trailed, -- Cards laid on the table.
    sum(if(counter = 'element_left_in_hand', total, 0))::BIGINT AS left_in_hand, -- Cards in a hand at the end.
    sum(if(counter = 'element_left_on_table', total, 0))::BIGINT AS left_on_table, -- Cards loose on the table at the end.
    sum(if(counter = 'element_hand_turns', total, 0))::BIGINT AS hand_turns, -- Cards in the mover's hand, summed over the starts of turns.
    sum(if(counter = 'element_table_turns', total, 0))::BIGINT AS table_turns -- Cards on the table, summed likewise.
FROM totals WHERE starts_with(counter, 'element_') GROUP BY run, arm, key;

CREATE VIEW IF NOT EXISTS substances AS SELECT
    run, -- The run's number.
    arm, -- The arm's number.
    key AS substance, -- The formula. Substances that were never made have no row.
    sum(if(counter = 'substance_captures', total, 0))::BIGINT AS captures, -- Times captured over all games, the dealer's openings included.
    sum(if(counter = 'substance_upgrades', total, 0))::BIGINT AS upgrades, -- Times made by an upgrade.
    sum(if(counter = 'substance_points', total, 0))::BIGINT AS points, -- Points scored by both.
    sum(if(counter = 'substance_games', total, 0))::BIGINT AS games -- Games in which it was made.
FROM totals WHERE starts_with(counter, 'substance_') GROUP BY run, arm, key;
