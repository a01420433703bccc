"""What a game, a variant, an arm and a plan are. Nothing here needs numba."""
