"""Playing a plan into the database: planning, training, pilots, the evaluator, and resuming."""
