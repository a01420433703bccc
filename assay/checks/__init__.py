"""What `assay check` looks for in each kind of file."""
