"""A class name means one thing throughout the source."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    files_by_name = defaultdict(list)
    for package in ("assay", "analysis", "sim", "strategies"):
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.ClassDef):
                    files_by_name[node.name].append(file.relative_to(ROOT).as_posix())
    assert "Plan" in files_by_name
    assert {name: files for name, files in files_by_name.items() if len(files) > 1} == {}
