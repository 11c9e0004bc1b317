"""Prints which lines of the compiled modules ran, from gcov's counts for their C. `make coverage` runs it.

Cython's own plugin is not used: it credits the lines of inline functions in a .pxd to the modules that
use them, and it runs Python code in the middle of walks that rely on none running.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

# The comment that Cython writes above the C for each line of source.
_MARKER = re.compile(r'\s*/\* "(?:src/)?(hashee_codec/[^"]+)":(\d+)$')


def lines_run(build, notes):
    """Yields (file, line, whether it ran) for each statement of one module, judged by its first line of C."""
    gcov = subprocess.run(["gcov", "--json-format", "--stdout", notes], capture_output=True, check=True)
    (module,) = [file for file in json.loads(gcov.stdout)["files"] if file["file"].endswith(".c")]
    counts = {line["line_number"]: line["count"] for line in module["lines"]}
    marker = None
    for number, text in enumerate((build / module["file"]).read_text().split("\n"), 1):
        marker = _MARKER.match(text) or marker
        if marker and number in counts:
            yield marker[1], int(marker[2]), counts[number] > 0
            marker = None


def main(build):
    files = defaultdict(lambda: defaultdict(bool))
    for notes in build.rglob("*.gcno"):
        for file, line, ran in lines_run(build, notes):
            files[file][line] |= ran
    for file, lines in sorted(files.items()):
        source = (build / "src" / file).read_text().split("\n")
        for line in sorted(line for line, ran in lines.items() if not ran):
            print(f"src/{file}:{line}: {source[line - 1].strip()}")
    every = [ran for lines in files.values() for ran in lines.values()]
    print(f"{sum(every):,} of {len(every):,} compiled lines ran ({sum(every) / len(every):.1%})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
