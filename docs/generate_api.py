"""Writes api.md, and copies the docstrings of compiled modules into their stubs, for editors.

Run it after changing a public signature or docstring.
"""

import ast
import functools
import importlib
import inspect
import itertools
import re
import subprocess
import sys
from pathlib import Path

import hashee_codec as hc

PAGE = Path(__file__).with_name("api.md")
SOURCE = Path(__file__).parents[1] / "src"
INTRODUCTION = """# API reference

Every public name, by module. In a TypedDict, `?` marks a key that may be left out.
`docs/generate_api.py` writes this page."""

# The names of `hashee_codec` itself, by topic.
SECTIONS = {
    "[Canonical JSON](json.md)": "dumps dump loads",
    "[Cards](cards.md)": "validate preview encode decode Decoded diff apply Limits",
    "[Sealing](sealing.md)": "Key Codec Frame Message inspect Header Clock",
    "[Keys](keys.md)": "Identity PublicIdentity Recipients Group Sealer BaseSealer FrameKey Cipher",
    "[Lifecycle](updates.md)": "Outbox Inbox Card Answer Ledger",
    "[Errors](errors.md)": "CodecError ValidationError Problem LimitError OpenError LifecycleError"
    " StoreError",
}
MODULES = [
    importlib.import_module(f"hashee_codec.{name}")
    for name in ["agent", "store", "authoring", "authoring.payload", "playground"]
]


@functools.cache
def statements(module):
    """Those of a module's source or stub, with the ones that only a type checker reads."""
    stem = SOURCE.joinpath(*module.split("."))
    paths = [stem.with_suffix(".pyi"), stem.with_suffix(".py"), stem / "__init__.py"]
    body = ast.parse(next(filter(Path.exists, paths)).read_bytes()).body
    return [each for node in body for each in (node.body if isinstance(node, ast.If) else [node])]


def name_of(node):
    match node:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return name
    return getattr(node, "name", None)


def definitions(module, name):
    """The statements that define a name, wherever in the package it is imported from, and their module."""
    for node in statements(module):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("hashee_codec"):
            for alias in node.names:
                if name == (alias.asname or alias.name) and node.module != module:
                    return definitions(node.module, alias.name)
    return module, [node for node in statements(module) if name_of(node) == name]


def written(node):
    """An annotation as a user would write it, without the module that the source reaches it through."""
    return re.sub(r"\b(hc|t)\.", "", ast.unparse(node))


def summary(node, siblings=()):
    """A definition's docstring, or the string under an assignment."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        after = dict(itertools.pairwise(siblings)).get(node)
        text = after.value.value if isinstance(after, ast.Expr) else None
    else:
        text = (ast.get_docstring(node) or "").rpartition("\n--\n")[2]  # after a compiled signature
    return " ".join((text or "").split())


def call(name, node):
    arguments = [argument for argument in written(node.args).split(", ") if argument not in ("self", "cls")]
    result = "" if node.name == "__init__" else f" -> {written(node.returns)}"
    kind = "async " if isinstance(node, ast.AsyncFunctionDef) else ""
    return f"`{kind}{name}({', '.join(arguments).replace('=', ' = ')}){result}`"


def member_nodes(cls):
    """The statements in the bodies of a class and of its bases in this package. An override comes later."""
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("hashee_codec") and (base is cls or not issubclass(base, Exception)):
            module, [node] = definitions(base.__module__, base.__name__)
            yield from ((module, each, node.body) for each in node.body)


def members(cls):
    found = {}
    for _, node, siblings in member_nodes(cls):
        name = name_of(node) or "_"
        if name.startswith("_") and name != "__call__":
            continue
        decorators = [ast.unparse(decorator) for decorator in getattr(node, "decorator_list", [])]
        if isinstance(node, ast.AnnAssign):
            head = f"`{name}: {written(node.annotation)}`"
        elif "property" in decorators:
            head = f"`{name}: {written(node.returns)}`"
        else:
            static = {"staticmethod", "classmethod"} & {*decorators}
            head = call(f"{cls.__name__}.{name}" if static else name, node)
        found[name] = head, summary(node, siblings) or found.get(name, ("", ""))[1]
    return found.values()


def entry(module, name):
    thing = getattr(module, name)
    home, nodes = definitions(module.__name__, name)
    yield f"### `{name}`"
    if not inspect.isclass(thing):
        for node in nodes[:-1] or nodes:  # the overloads, if it has any
            yield call(name, node) if hasattr(node, "args") else f"`{written(node.value)}`"
        yield summary(nodes[-1], statements(home))
    elif name != thing.__name__:
        yield f"Another name for `{thing.__name__}`."
    elif issubclass(thing, dict):
        keys = [f"`{key}`" + "?" * (key in thing.__optional_keys__) for key in thing.__annotations__]
        yield f"{summary(nodes[0])} A TypedDict of {', '.join(keys)}.".strip()
    else:
        if issubclass(thing, Exception):
            yield f"A subclass of `{thing.__base__.__name__}`."
        yield from (call(name, each) for each in nodes[0].body if name_of(each) == "__init__")
        yield summary(nodes[0])
        yield "\n".join(f"- {head}{f' — {doc}' if doc else ''}" for head, doc in members(thing))


def page():
    parts = [INTRODUCTION]
    for title, names in SECTIONS.items():
        parts += [f"## {title}", *(part for name in names.split() for part in entry(hc, name))]
    for module in MODULES:
        things = {name: getattr(module, name) for name in module.__all__}
        names = [name for name, thing in things.items() if not inspect.ismodule(thing)]
        names.sort(key=lambda name: not inspect.isfunction(things[name]))
        parts += [f"## `{module.__name__}`", " ".join(module.__doc__.split())]
        parts += [part for name in names for part in entry(module, name)]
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
