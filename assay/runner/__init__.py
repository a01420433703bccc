"""Playing, resuming and keeping runs. `assay.runs` is taken, by the function that lists them."""
