"""What `help()` and an editor show of the public modules."""

import ast
import inspect
import runpy
from pathlib import Path

import pytest
from core import FORM, refusal

import hashee_codec as hc
from hashee_codec.store import SQLiteStore

API = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "generate_api.py"))
MODULES = [hc, *API["MODULES"]]
PUBLIC = [(module, name) for module in MODULES for name in module.__all__]
PUBLIC = [(module, name) for module, name in PUBLIC if not inspect.ismodule(getattr(module, name))]
each_name = pytest.mark.parametrize(
    ("module", "name"), PUBLIC, ids=lambda each: getattr(each, "__name__", each)
)


def declarations(module, name):
    """Each statement that states a public type or signature of this name, and the module that it is in."""
    home, nodes = API["definitions"](module.__name__, name)
    thing = getattr(module, name)
    if not inspect.isclass(thing):
        return [(home, node) for node in nodes]
    members = [(home, node, API["name_of"](node) or "_") for home, node, _ in API["member_nodes"](thing)]
    return [(home, node) for home, node, name in members if name[0] != "_" or name.endswith("__")]


def parameters(arguments):
    """Those of a definition, as `inspect.signature` has them once their annotations are left out."""
    source = f"from __future__ import annotations\ndef f({ast.unparse(arguments)}): ..."
    exec(source, scope := {})
    return outline(scope["f"])


def outline(function):
    found = inspect.signature(function).parameters.values()
    return [(each.name, each.kind, each.default) for each in found if each.name != "self"]


def test_every_public_module_is_in_the_reference():
    folder = Path(hc.__file__).parent
    paths = [path.relative_to(folder.parent).with_suffix("") for path in folder.rglob("*.py")]
    names = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    public = {name for name in names if "._" not in name and not name.startswith("hashee_codec.cli")}
    assert public == {module.__name__ for module in MODULES}


@pytest.mark.parametrize("name", [name for name in hc.__all__ if name != "Clock"])
def test_a_compiled_class_or_call_shows_the_parameters_that_it_declares(name):
    thing = getattr(hc, name)
    assert thing.__doc__ and "\n--\n" not in thing.__doc__
    assert inspect.signature(thing) is not None
    if not inspect.getfile(inspect.getmodule(thing)).endswith(".py"):
        for _, node in declarations(hc, name):
            if isinstance(node, ast.FunctionDef) and "property" not in map(ast.unparse, node.decorator_list):
                real = thing if node.name in (name, "__init__") else getattr(thing, node.name)
                assert (node.name.endswith("__") and real is not thing) or outline(real) == parameters(
                    node.args
                )


@each_name
def test_the_types_that_a_signature_names_can_be_imported(module, name):
    hidden = set()
    for home, node in declarations(module, name):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            hints = [
                node.returns,
                *(each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)),
            ]
        else:  # an attribute, or an alias
            hints = [
                getattr(node, "annotation", None),
                None if inspect.isclass(getattr(module, name)) else node.value,
            ]
        for part in (part for hint in filter(None, hints) for part in ast.walk(hint)):
            if isinstance(part, ast.Name):
                found = API["definitions"](home, part.id)[1]
                hidden |= {part.id for each in found if "TypeVar(" not in ast.unparse(each)}
            elif isinstance(part, ast.Attribute) and ast.unparse(part.value) in ("hc", "t"):
                hidden.add(part.attr)
    assert hidden - {name for _, name in PUBLIC} == set()


def test_stubs_declare_as_writable_only_what_is():
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
    frame = codec.seal_artifact(FORM)
    key = codec.sealer.sealing_key("c", "s")
    for thing in [
        codec,
        key,
        frame,
        frame.header,
        codec.open(frame.data),
        hc.decode(hc.encode(FORM)),
        hc.Limits(),
    ]:
        for _, node in declarations(hc, type(thing).__name__):
            if isinstance(node, ast.AnnAssign) and not ast.unparse(node.annotation).startswith("Final["):
                setattr(thing, node.target.id, getattr(thing, node.target.id))


class Plain(hc.BaseSealer):
    def __init__(self):
        self.key = hc.Key.generate()

    def sealing_key(self, conversation_id, sender_id):
        return self.key.sealing_key(conversation_id, sender_id)

    def opening_key(self, header):
        return self.key.opening_key(header)


def test_the_defaults_of_base_sealer_change_nothing(tmp_path):
    codec = hc.Codec(Plain(), conversation_id="c", sender_id="s")
    push = codec.seal_push(codec.seal_artifact(FORM, title="Hi"), to=hc.Identity.generate("d").public)
    assert (codec.open(push).sender_id, codec.open(push).preview) == ("s", "Hi")
    with SQLiteStore(tmp_path / "cards.db") as store:
        assert "pass storage_key" in str(refusal(hc.Outbox, codec, store=store))
        assert hc.Outbox(codec, store=store, storage_key=bytes(32)).send(FORM).revision == 0
    with pytest.raises(TypeError, match="opening_key"):
        hc.BaseSealer()


def test_the_codec_uses_what_a_base_sealer_overrides():
    class Named(Plain):
        sender_id = "only-me"

        def only(self, device):
            return narrowed

    narrowed = Plain()
    codec = hc.Codec(Named(), conversation_id="c")
    push = codec.seal_push(codec.seal_artifact(FORM, title="Hi"), to=hc.Identity.generate("d").public)
    assert hc.Codec(narrowed, conversation_id="c").open(push).sender_id == "only-me"
    assert refusal(codec.open, push).code == "wrong_key"
    assert refusal(hc.Codec, Named(), conversation_id="c", sender_id="other").code == "invalid_argument"
