"""docs/errors.md lists every code that the core raises, and no other."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "hashee_codec"
CODE = re.compile(r"[a-z]+(_[a-z]+)*")
# These take a code as their first string, and so does a tuple that ends in a sentence.
RAISERS = re.compile(
    r"invalid|over_limit|refusal|_refuse|Problem|(Codec|Open|Lifecycle|Store)Error|.*report.*\.add"
)


def strings(nodes):
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def is_sentence(node):
    return any(" " in text for text in strings(ast.walk(node)))


def codes_in(node):
    if isinstance(node, ast.Call) and RAISERS.fullmatch(ast.unparse(node.func)):
        return strings(node.args[: 2 if ast.unparse(node.func) == "_refuse" else 1])
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "faults.append":
        return strings(node.args[0].elts[1:2])
    if isinstance(node, ast.Tuple) and node.elts and is_sentence(node.elts[-1]):
        return strings(node.elts[:1])
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "_REASONS":
        return strings(node.value.keys)
    return []


def test_the_page_and_the_source_agree():
    paths = [SOURCE / "_errors.py", SOURCE / "_limits.py", *SOURCE.glob("_*/*.py")]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    raised = {code for node in nodes for code in codes_in(node) if CODE.fullmatch(code)}
    for path in SOURCE.glob("_*/*.pyx"):
        raised.update(
            re.findall(r'(?:invalid|over_limit|Problem|OpenError)\("(\w+)"', path.read_text(encoding="utf-8"))
        )
    raised.discard("header_mismatch")  # `open` turns every problem in a plaintext into invalid_content
    page = (ROOT / "docs" / "errors.md").read_text(encoding="utf-8")
    first_cells = "".join(re.findall(r"^\|([^|]+)", page, re.MULTILINE))
    assert raised == set(re.findall(r"`([a-z_]+)`", first_cells))
