"""The sections that every game's report can have. Each gives nothing if the run lacks its games."""
