"""`assay record`: reading the score sheets of real games, and storing them as a run."""
