"""The built-in strategies, one file each, and the loader for a designer's own."""
