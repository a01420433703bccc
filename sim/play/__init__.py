"""The loop that plays every game, and its drivers."""
