"""How a game describes its own part of a report, as plain data that `analysis` draws."""
