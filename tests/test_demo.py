"""`make demo` runs examples/demo.py."""

import re
import runpy
import sysconfig
from pathlib import Path

DEMO = Path(__file__).parents[1] / "examples" / "demo.py"


def test_the_demo_prints_what_the_reader_opened(capsys):
    runpy.run_path(str(DEMO), run_name="__main__")
    printed = capsys.readouterr().out

    modules = {p.stem: p.read_bytes().count(b"\n") for p in Path(sysconfig.get_path("stdlib")).glob("*.py")}
    longest = max(modules, key=modules.get)
    assert re.findall(r"preview  (.*)", printed) == [
        "New project: Name it and describe it",
        "Counting lines",
        f"Counted {len(modules)} modules",
        f"Standard library: {len(modules)} modules by length",
    ]
    assert re.search(rf"{longest} +{modules[longest]} ", printed)
    assert len(re.findall(r"[\d,]+ bytes, sealed in [\d.]+ us, opened in [\d.]+ us", printed)) == 5
