"""What is to be played: from flags or a file to a plan."""
