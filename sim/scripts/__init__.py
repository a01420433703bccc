"""Compiling a designer's own Python, so that every mistake is caught and has its line."""
