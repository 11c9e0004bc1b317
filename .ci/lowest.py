"""Prints pip constraints that hold each declared requirement at its lowest version."""

import re
import tomllib
from pathlib import Path

config = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
for requirement in [
    *config["build-system"]["requires"],
    *config["project"]["dependencies"],
    *(each for extra in config["project"]["optional-dependencies"].values() for each in extra),
]:
    floor = re.match(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", requirement)
    if not floor:
        raise SystemExit(f"{requirement} declares no lowest version")
    print(f"{floor[1]}=={floor[2]}")
