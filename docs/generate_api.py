"""Writes api.md from the source's signatures and docstrings. Run it after changing a public call."""

import ast
import itertools
from pathlib import Path

import hashee_codec as hc

PAGE = Path(__file__).with_name("api.md")
SOURCE = Path(__file__).parents[1] / "src"
INTRODUCTION = """# API reference

Everything in `hashee_codec`, by layer. [Builders and the JSON Schema](authoring.md), the
[agent](agent.md) and the [playground](playground.md) have their own pages.
`docs/generate_api.py` writes this one."""

SECTIONS = {
    "[Canonical JSON](json.md)": "dumps loads",
    "[Artifacts](artifacts.md)": "validate preview encode decode Decoded diff apply Limits",
    "[Sealing](sealing.md)": "Key Codec Frame Message inspect Header",
    "[Keys](keys.md)": "Identity PublicIdentity Recipients Group Sealer FrameKey Cipher",
    "[Lifecycle](updates.md)": "Outbox Inbox Card Answer Ledger",
    "[Errors](errors.md)": "CodecError ValidationError Problem LimitError OpenError LifecycleError StoreError",
}
MADE_BY_THE_PACKAGE = (hc.Frame, hc.Header, hc.Message, Exception)


def definition(thing):
    path = SOURCE / f"{thing.__module__.replace('.', '/')}.py"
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


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
