"""Running a designer's own Python function: compiled if numba can, and plain if not."""
