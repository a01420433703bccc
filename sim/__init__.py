"""Rules and play. Knows no strategy by name, and no database."""
