"""Uranium: a race up the periodic table."""
