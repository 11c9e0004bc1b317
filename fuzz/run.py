"""Runs the fuzz targets, a few at once, and prints what each did. Start it with `make fuzz`."""

import argparse
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import atheris

from fuzz.targets import NAMES

WORK = Path("build/fuzz")
# libFuzzer and the sanitizers must be loaded before the interpreter. libFuzzer looks for a custom mutator
# as it loads, so atheris's must be there too, or inputs would only be mutated as bytes.
_PRELOADED = f"{Path(atheris.path(), 'asan_with_fuzzer.so')} {find_spec('atheris.custom_mutator').origin}"
_SANITIZED = {**os.environ, "LD_PRELOAD": _PRELOADED}
_PROGRESS = re.compile(r"^(#\d+\t|INFO:|\tNEW_FUNC).*\n", re.MULTILINE)


def fuzz(name, seconds):
    """Fuzzes until the time is up or something is found, and returns a row of the table."""
    corpus, log = WORK / "corpus" / name, WORK / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    options = {
        "max_total_time": seconds,
        "max_len": 8192,
        "timeout": 25,
        "detect_leaks": 0,
        "print_final_stats": 1,
        "artifact_prefix": f"{WORK}/{name}-",
    }
    command = [sys.executable, "-m", "fuzz.worker", name, corpus]
    command += [f"-{option}={value}" for option, value in options.items()]
    started = time.monotonic()
    with log.open("w") as output:
        failed = subprocess.run(command, env=_SANITIZED, stdout=output, stderr=output).returncode != 0
    text = log.read_text(errors="replace")
    if failed:
        print(f"{name} failed; from {log}:", _PROGRESS.sub("", text)[:6000], sep="\n", flush=True)
    executions = _last(r"number_of_executed_units: *(\d+)", text)
    return name, round(time.monotonic() - started), executions, _last(r" cov: (\d+)", text), int(failed)


def _last(pattern, text):
    return int([0, *re.findall(pattern, text)][-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(NAMES)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--jobs", type=int, default=2, help="how many targets run at once")
    arguments = parser.parse_args()
    if not set(arguments.targets) <= set(NAMES):
        parser.error(f"the targets are {', '.join(NAMES)}")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        rows = list(pool.map(lambda name: fuzz(name, arguments.seconds), arguments.targets or NAMES))
    print("\n| target | seconds | executions | edges | findings |\n| --- | ---: | ---: | ---: | ---: |")
    for name, *figures in rows:
        print(f"| `{name}` |", " | ".join(f"{figure:,}" for figure in figures), "|")
    return any(row[-1] for row in rows)


if __name__ == "__main__":
    sys.exit(main())
