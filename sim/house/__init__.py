"""House rules, as far as they are the same in every game."""
