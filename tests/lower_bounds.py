"""Prints each declared lower bound as a pin, for CI to try."""

import re
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
        name, lowest = re.match(r"([\w-]+).*?>=([\d.]+)", requirement).groups()
        print(f"{name}=={lowest}")
