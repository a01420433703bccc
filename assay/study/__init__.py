"""From flags or a file to a plan."""
