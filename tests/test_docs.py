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


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", without_code_blocks(page), re.MULTILINE)
    return {re.sub(r"\]\(.*?\)|[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def links_of(page):
    return re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`\n]*`", "", without_code_blocks(page)))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda p: p.name)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    assert [link for link in links_of(page) if not leads_somewhere(link, page)] == []


def test_the_readme_lists_every_page():
    assert {ROOT / link for link in links_of(ROOT / "README.md")} >= set(PAGES[1:])


def test_the_api_reference_is_current_and_complete():
    generator = runpy.run_path(str(ROOT / "docs" / "generate_api.py"))
    assert text_of(ROOT / "docs" / "api.md") == generator["page"](), "run docs/generate_api.py"
    stale = [
        node.name for stub in (ROOT / "src").rglob("*.pyi") for node, _ in generator["stale_docstrings"](stub)
    ]
    assert stale == [], "run docs/generate_api.py"
    assert sorted(" ".join(generator["SECTIONS"].values()).split()) == sorted(hc.__all__)
