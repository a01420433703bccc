"""Single games: played by people, replayed, or recorded from a real table."""
