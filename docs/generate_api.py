"""Writes api.md, and copies the docstrings of compiled modules into their stubs, for editors.

Run it after changing a public signature or docstring.
"""

import ast
import importlib
import inspect
import itertools
import subprocess
import sys
from pathlib import Path

import hashee_codec as hc

PAGE = Path(__file__).with_name("api.md")
SOURCE = Path(__file__).parents[1] / "src"
INTRODUCTION = """# API reference

Everything in `hashee_codec`, by layer. [Builders and the JSON Schema](authoring.md), the
[agent](agent.md) and the [playground](playground.md) have their own pages.
`docs/generate_api.py` writes this one."""

SECTIONS = {
    "[Canonical JSON](json.md)": "dumps dump loads",
    "[Cards](cards.md)": "validate preview encode decode Decoded diff apply Limits",
    "[Sealing](sealing.md)": "Key Codec Frame Message inspect Header",
    "[Keys](keys.md)": "Identity PublicIdentity Recipients Group Sealer FrameKey Cipher",
    "[Lifecycle](updates.md)": "Outbox Inbox Card Answer Ledger",
    "[Errors](errors.md)": "CodecError ValidationError Problem LimitError OpenError LifecycleError"
    " StoreError",
}
MADE_BY_THE_PACKAGE = (hc.Frame, hc.Header, hc.Message, Exception)


def definition(thing):
    path = SOURCE / f"{thing.__module__.replace('.', '/')}.py"
    path = path if path.exists() else path.with_suffix(".pyi")
    return next(
        node for node in ast.parse(path.read_bytes()).body if getattr(node, "name", "") == thing.__name__
    )


def summary(node):
    return " ".join((ast.get_docstring(node) or "").split())


def call(name, node):
    arguments = [argument for argument in ast.unparse(node.args).split(", ") if argument != "self"]
    result = "" if node.name == "__init__" else f" -> {ast.unparse(node.returns)}"
    return f"`{name}({', '.join(arguments).replace('=', ' = ')}){result}`"


def members(cls):
    """The public attributes and methods of a class and of its bases in this package."""
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("hashee_codec"):
            continue
        body = definition(base).body
        for node, after in itertools.zip_longest(body, body[1:]):
            if isinstance(node, ast.AnnAssign):
                if hasattr(cls, node.target.id) or issubclass(cls, Exception):
                    doc = " ".join(after.value.value.split()) if isinstance(after, ast.Expr) else ""
                    yield f"`{node.target.id}: {ast.unparse(node.annotation)}`", doc
            elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
                name = f"{cls.__name__}.{node.name}" if "staticmethod" in decorators else node.name
                is_property = "property" in decorators
                yield (
                    f"`{name}: {ast.unparse(node.returns)}`" if is_property else call(name, node),
                    summary(node),
                )


def entry(name):
    thing = getattr(hc, name)
    node = definition(thing)
    yield f"### `{name}`"
    if isinstance(node, ast.FunctionDef):
        yield call(name, node)
    elif not issubclass(thing, MADE_BY_THE_PACKAGE):
        yield from (call(name, each) for each in node.body if getattr(each, "name", "") == "__init__")
    yield summary(node)
    if isinstance(node, ast.ClassDef):
        yield "\n".join(f"- {head}{f' — {doc}' if doc else ''}" for head, doc in members(thing))


def page():
    parts = [INTRODUCTION]
    for title, names in SECTIONS.items():
        parts += [f"## {title}", *(part for name in names.split() for part in entry(name))]
    return "\n\n".join(filter(None, parts)) + "\n"


def stale_docstrings(stub):
    """Each public definition in a stub whose docstring differs from the compiled one, with that one."""
    module = importlib.import_module(".".join(stub.relative_to(SOURCE).with_suffix("").parts))
    for node in ast.parse(stub.read_bytes()).body:
        if getattr(node, "name", "") in hc.__all__:
            thing = getattr(module, node.name)
            methods = [
                each for each in node.body if isinstance(each, ast.FunctionDef) and each.name[0] != "_"
            ]
            for each, real in [(node, thing), *((each, getattr(thing, each.name)) for each in methods)]:
                if real.__doc__ and ast.get_docstring(each) != inspect.cleandoc(real.__doc__).strip():
                    yield each, inspect.cleandoc(real.__doc__).strip()


def copy_docstrings(stub):
    lines = stub.read_text(encoding="utf-8").splitlines()
    for node, doc in sorted(stale_docstrings(stub), key=lambda pair: -pair[0].lineno):
        first = node.body[0]
        margin, end = " " * (node.col_offset + 4), "\n" * ("\n" in doc)
        new = [margin + line if line else "" for line in f'"""{doc}{end}"""'.splitlines()]
        if ast.get_docstring(node):
            lines[first.lineno - 1 : first.end_lineno] = new
        elif isinstance(node, ast.ClassDef):
            lines[node.lineno : node.lineno] = new
        else:
            lines[first.lineno - 1 : first.lineno] = [lines[first.lineno - 1].removesuffix(" ..."), *new]
    stub.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", stub], check=True)


if __name__ == "__main__":
    for stub in SOURCE.rglob("*.pyi"):
        copy_docstrings(stub)
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
