"""Runs the Python examples of the README and of every doc page.

A page's examples share one namespace, top to bottom. One that follows the line
`<!-- not run: why -->` is only compiled.
"""

import ast
import re
import runpy
import sys
import types
from pathlib import Path

import pytest

import hashee_codec as hc

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"(<!-- not run: [^\n]+ -->\n+)?^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("doc_example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for skipped, source in EXAMPLE.findall(text_of(page)):
        code = compile(source, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if skipped else 0)
        if not skipped:
            exec(code, vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_relative_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_reference_is_current_and_complete():
    generator = runpy.run_path(str(ROOT / "docs" / "generate_api.py"))
    assert text_of(ROOT / "docs" / "api.md") == generator["page"](), "run docs/generate_api.py"
    stale = [
        node.name for stub in (ROOT / "src").rglob("*.pyi") for node, _ in generator["stale_docstrings"](stub)
    ]
    assert stale == [], "run docs/generate_api.py"
    assert sorted(" ".join(generator["SECTIONS"].values()).split()) == sorted(hc.__all__)
