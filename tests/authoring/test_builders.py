import inspect
import json
import subprocess
import sys
from dataclasses import make_dataclass
from datetime import date, datetime
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import pytest

import hashee_codec as hc
from hashee_codec import authoring as ui
from hashee_codec._artifact import rules
from hashee_codec._artifact.shape import Kind

SIMPLE = {
    Kind.TEXT: (str, "words"),
    Kind.NAME: (str, "name"),
    Kind.URL: (str, "https://example.com/a.png"),
    Kind.FLAG: (bool, False),
    Kind.NUMBER: (int | float, 0),
    Kind.TEXT_OR_NUMBER: (str | int | float, 0),
    Kind.SCALAR: (str | int | float | bool, False),
    Kind.ANY: (Any, {"a": [1]}),
    Kind.TEXTS: (list[str], ["a"]),
    Kind.ROWS: (list[ui.Row], [[1]]),
}
ITEMS = {
    rules.OPTION: (ui.Option, ui.option),
    rules.INFO_ACTION: (ui.InfoAction, ui.payload.action),
    rules.FORM_FIELD: (ui.FormField, ui.payload.field),
}


def members(hint):
    return set(get_args(hint)) if get_origin(hint) in (Union, UnionType) else {hint}


def by_literal(union, name):
    return {word: kind for kind in get_args(union) for word in get_args(get_type_hints(kind)[name])}


def hint_for(field, shape):
    if field.name == "tag":
        return Literal[shape.name]
    if field.choices:
        return Literal[field.choices]
    if field.of:
        item = ITEMS[field.of][0]
        return list[str | item] if field.kind == Kind.OPTIONS else list[item]
    return list[ui.Block] if field.kind == Kind.BLOCKS else SIMPLE[field.kind][0]


def names(shape):
    return {field.name for case in (shape, *shape.cases.values()) for field in case.fields}


def assert_type_fits(kind, shape, but=()):
    hints = get_type_hints(kind)
    assert set(hints) == names(shape)
    assert kind.__required_keys__ == {field.name for field in shape.fields if field.required}
    for field in shape.fields:
        if field.name not in but:
            null = set() if field.required or field.kind == Kind.ANY else {NoneType}
            assert members(hints[field.name]) == members(hint_for(field, shape)) | null, field.name


def assert_builder_fits(builder, shape, extra=()):
    parameters = inspect.signature(builder).parameters
    fields = {field.name: field for field in shape.fields if field.name != "tag"}
    assert set(parameters) == {*fields, *extra}
    for name, parameter in parameters.items():
        assert parameter.kind == parameter.KEYWORD_ONLY
        assert parameter.default is (parameter.empty if name in fields and fields[name].required else None)


def sample(shape):
    return {
        field.name: [sample(field.of)] if field.of else (field.choices or SIMPLE[field.kind])[-1]
        for field in shape.fields
        if field.name != "tag"
    }


def test_the_types_cover_the_rule_table_and_nothing_else():
    assert set(by_literal(ui.Block, "tag")) == set(rules.BLOCKS)
    assert set(by_literal(ui.PayloadArtifact, "subtype")) == set(rules.PAYLOADS)
    assert_type_fits(ui.BlockArtifact, rules.BLOCK_ARTIFACT)


@pytest.mark.parametrize("tag", rules.BLOCKS)
def test_a_block_follows_its_rules(tag):
    shape, builder = rules.BLOCKS[tag], getattr(ui, tag)
    assert_type_fits(by_literal(ui.Block, "tag")[tag], shape)
    assert_builder_fits(builder, shape)
    fields = sample(shape) | ({"variant": "number"} if tag == "input" else {})
    block = builder(**fields)
    assert type(block) is dict
    assert block == {"tag": tag, **fields}
    hc.validate(ui.result_card(blocks=[block, ui.action(key="go", label="Go")]), strict=True)


@pytest.mark.parametrize("shape", ITEMS, ids=lambda shape: shape.name)
def test_an_item_follows_its_rules(shape):
    kind, builder = ITEMS[shape]
    assert_type_fits(kind, shape)
    assert_builder_fits(builder, shape, extra=names(shape))
    assert builder(**sample(shape)) == sample(shape)


@pytest.mark.parametrize("subtype", rules.BLOCK_SUBTYPES)
def test_each_block_subtype_has_a_builder(subtype):
    card = getattr(ui, f"{subtype}_card")(blocks=(ui.divider() for _ in range(1)))
    assert card == {"a2h": "0.3", "subtype": subtype, "blocks": [{"tag": "divider"}]}


@pytest.mark.parametrize("subtype", rules.PAYLOADS)
def test_a_payload_follows_its_rules(subtype):
    shape, builder = rules.PAYLOADS[subtype], getattr(ui.payload, subtype)
    kind = by_literal(ui.PayloadArtifact, "subtype")[subtype]
    assert_type_fits(kind, rules.PAYLOAD_ARTIFACT, but=("subtype", "payload"))
    if shape.fields and subtype != "app":
        assert_type_fits(get_type_hints(kind)["payload"], shape)
    assert_builder_fits(builder, shape, extra=("data", "title", "artifact_id"))
    card = builder(**sample(shape), data={"more": None}, title="T", artifact_id="a1")
    payload = {**sample(shape), "more": None}
    assert card == {"subtype": subtype, "payload": payload, "title": "T", "artifact_id": "a1"}
    hc.validate(card, strict=True)


def test_dates_are_spelled_out():
    block = ui.input(key="d", label="Day", variant="date", min=date(2030, 1, 2), max=datetime(2030, 2, 3, 4))
    assert (json.loads(json.dumps(block))["min"], block["max"]) == ("2030-01-02", "2030-02-03")


def test_a_bound_implies_its_variant():
    bounds = [{"min": 0}, {"max": date(2030, 1, 2)}, {"min": "2030-01-02"}, {}]
    variants = [ui.input(key="k", label="L", **bound).get("variant") for bound in bounds]
    assert variants == ["number", "date", "date", None]


@pytest.mark.parametrize(
    ("module", "call"),
    [
        ("PIL.Image", lambda: ui.image_from(b"")),
        ("narwhals", lambda: ui.table_from(SimpleNamespace(collect_schema=None))),
        ("pydantic", lambda: ui.form_from(make_dataclass("Plain", [("a", int)]))),
        (
            "corvus_regex_ecma262",
            lambda: ui.form_from({"properties": {"a": {"type": "string", "pattern": "a"}}}),
        ),
    ],
)
def test_a_missing_library_is_named_with_its_extra(module, call, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(hc.CodecError, match=rf"needs {module.partition('.')[0]};.*\[authoring]") as caught:
        call()
    assert caught.value.code == "missing_extra"


def test_an_unknown_keyword_is_never_dropped():
    with pytest.raises(TypeError, match="lable"):
        ui.select(key="k", options=[], lable="x")


@pytest.mark.parametrize(
    "call",
    [
        lambda: ui.select(key="k", options="abc"),
        lambda: ui.table(key="k", columns="abc", rows=[]),
        lambda: ui.form_card(blocks=ui.divider()),
        lambda: ui.form_card(blocks=None),
        lambda: ui.payload.app(ui="a", data={"ui": "b"}),
        lambda: ui.payload.reply(data=[1]),
    ],
)
def test_an_argument_that_would_be_misread_is_refused(call):
    with pytest.raises(hc.ValidationError) as caught:
        call()
    assert caught.value.code == "invalid_argument"


def test_nothing_is_imported_before_it_is_needed():
    program = """
import sys, hashee_codec
assert "hashee_codec.authoring" not in sys.modules
from hashee_codec import authoring as ui
ui.paginate(ui.table_from([{"a": range(1).stop, "b": (1,)}]))
ui.form_from({"properties": {"a": {"type": "string"}}})
print(sorted({*"pandas numpy pydantic regex narwhals PIL corvus_regex_ecma262".split()} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
