"""Defaults that the commands and the Python API share."""

from pathlib import Path

DATABASE = Path("assay.duckdb")
