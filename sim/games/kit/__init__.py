"""A designer's own game, in one file. docs/own-game.md is its manual."""
