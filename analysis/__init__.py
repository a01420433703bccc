"""The database, the statistics and the report. Plays no games."""
