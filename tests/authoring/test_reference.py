import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_reference_page_is_current():
    written = runpy.run_path(str(DOCS / "generate_blocks.py"))["page"]()
    assert (DOCS / "blocks.md").read_text(encoding="utf-8") == written, "run python docs/generate_blocks.py"
