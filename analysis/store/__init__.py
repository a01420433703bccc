"""The DuckDB file that keeps every run."""
