"""Stored games, shown again."""
