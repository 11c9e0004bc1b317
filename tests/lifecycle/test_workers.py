"""The example of two workers that share a card."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "sqlite_workers.py"


def test_two_processes_count_each_vote_once():
    run = subprocess.run([sys.executable, EXAMPLE], capture_output=True, text=True, check=True, timeout=120)
    counted, seen = ([int(number) for number in re.findall(r"\d+", line)] for line in run.stdout.splitlines())
    assert (sum(counted), seen) == (40, list(range(41)))
