"""The sections that every game's report can have. Each is None if the run lacks its games."""
