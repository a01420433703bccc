"""Searching for better designs and players: advice, tuning and fitting."""
