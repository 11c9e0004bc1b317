import copy
import json
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import hashee_codec as hc
from hashee_codec import authoring as ui
from hashee_codec._artifact import rules

TABLE = ui.table(key="t", columns=["a", "b"], rows=[[1, None], {"a": "x"}])
BLOCKS = [
    ui.input(key="i", label="L", variant="number", required=True, value=1, placeholder="p", min=0, max=9),
    ui.select(
        key="s",
        options=["a", ui.option(value=1, label="One")],
        label="L",
        variant="radio",
        required=True,
        value=1,
    ),
    ui.checkbox(key="c", label="L", required=True, value=True),
    ui.action(key="a", label="L", variant="danger"),
    ui.text(content="x", key="x"),
    ui.status(key="j", state="done", label="L", progress=5),
    TABLE,
    ui.code(content="x", language="c"),
    ui.image(url="https://example.com/a.png", alt="A"),
    ui.image(attachment_id="f"),
    ui.divider(),
    ui.input(key="d", label="L", value="2030-01-02", min="2030-01-01", max="2030-12-31"),
    ui.input(key="p", label="L", variant="text", min=""),
]
GO = ui.action(key="go", label="Go")
PAYLOADS = [
    ui.payload.info(body="b", icon="i", actions=[{"label": "L", "id": "a"}, {"label": "L", "url": "tel:1"}]),
    ui.payload.progress(percent=5, status="running", eta_s=1),
    ui.payload.form(fields=[ui.payload.field(id="a", label="L", type="text", required=True)]),
    ui.payload.tool_call(call_id="c", tool_name="t", arguments={}, permission_scope="p", timeout_ms=1),
    ui.payload.form(fields=[ui.payload.field(id="a", type="select", options=["x"])]),
    ui.payload.form(fields=[ui.payload.field(id="a", type="integer", min=1, max="9")]),
    ui.payload.app(ui="vote_card", data={"options": ["x"]}, title="T", artifact_id="a"),
    ui.payload.approval(data={"x": 1}),
]
CARDS = [*(ui.form_card(blocks=[block, GO]) for block in BLOCKS), *PAYLOADS]

EDGES = [
    None,
    True,
    -1,
    0,
    100,
    100.5,
    "",
    "x",
    "x" * 64,
    "😀" * 64,
    "x" * 65,
    [],
    ["x"],
    [[]],
    {},
    {"a": []},
]
SHAPES = [*rules.BLOCKS.values(), *rules.PAYLOADS.values(), rules.BLOCK_ARTIFACT, rules.PAYLOAD_ARTIFACT]
NAMES = sorted({field.name for shape in SHAPES for field in shape.fields} | {"lable", "Key", "extra", "id"})
WORDS = sorted(
    {word for shape in SHAPES for field in shape.fields for word in field.choices} | {*rules.BLOCKS}
)

UNSTATED = [
    ("duplicate_key", ui.form_card(blocks=[TABLE, TABLE])),
    ("row_length", ui.form_card(blocks=[{**TABLE, "rows": [[1]]}])),
    ("unknown_column", ui.form_card(blocks=[{**TABLE, "rows": [{"c": 1}]}])),
    ("bad_bound", ui.form_card(blocks=[ui.input(key="k", label="L", min=9, max=3)])),
    ("bad_date", ui.form_card(blocks=[ui.input(key="k", label="L", min="2030-02-30")])),
    ("unknown_option", ui.form_card(blocks=[ui.select(key="k", options=["red"], value="blue")])),
    ("too_large", ui.payload.info(body="x" * 70_000)),
    ("too_deep", ui.payload.reply(data={"x": json.loads("[" * 70 + "]" * 70)})),
    ("misspelled_field", ui.form_card(blocks=[{"tag": "status", "key": "k", "lable": "x"}])),
    ("inexact_number", ui.payload.reply(data={"x": 2**53 + 1})),
    ("not_finite", ui.payload.reply(data={"x": float("inf")})),
    ("lone_surrogate", ui.payload.info(body="\ud83d")),
]


@cache
def checker(only=None, strict=False):
    return Draft202012Validator(ui.json_schema(only=only, strict=strict))


def codes(card, **options):
    try:
        hc.validate(card, **options)
    except hc.ValidationError as error:
        return {problem.code for problem in error.problems}
    return set()


def assert_agree(card, strict, only=None):
    found = codes(card, strict=strict)
    if only and only not in card:
        assert not checker(only, strict).is_valid(card)
    elif checker(only, strict).is_valid(card):
        assert found <= dict(UNSTATED).keys() - ({"misspelled_field"} if strict else set()), card
    else:
        assert found, card


def places(value, path=()):
    if isinstance(value, (dict, list)):
        for token in value if isinstance(value, dict) else range(len(value)):
            yield (*path, token)
            yield from places(value[token], (*path, token))


def holder(card, path):
    for token in path[:-1]:
        card = card[token]
    return card


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("only", [None, "blocks", "payload"])
def test_it_is_fit_for_a_tool_definition(only, strict):
    schema = ui.json_schema(only=only, strict=strict)
    Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    assert not {"anyOf", "oneOf", "allOf", "not", "enum"} & schema.keys()
    assert all(field["description"] for field in schema["properties"].values())
    assert len(hc.dumps(schema)) < (8000 if only else 14_500)
    assert b"$ref" not in hc.dumps(schema)
    for card in CARDS:
        assert checker(only, strict).is_valid(card) == (only is None or only in card)


@pytest.mark.parametrize(
    "card", CARDS, ids=lambda card: card.get("blocks", [{}])[0].get("tag", card["subtype"])
)
def test_it_agrees_with_validate_on_every_field_at_its_edges(card):
    for path in places(card):
        if card is not CARDS[0] and "blocks" in card and (len(path) < 3 or path[1]):
            continue  # the same as in the first card
        for value in [..., *EDGES]:
            changed = copy.deepcopy(card)
            holder(changed, path)[path[-1]] = value
            if value is ...:
                del holder(changed, path)[path[-1]]
            assert_agree(changed, strict=False)


@st.composite
def mutated_cards(draw):
    blocks = st.lists(st.sampled_from(BLOCKS), max_size=3).map(lambda blocks: ui.form_card(blocks=blocks))
    card = json.loads(json.dumps(draw(blocks | st.sampled_from(PAYLOADS))))
    values = st.sampled_from([*EDGES, *WORDS]).map(copy.deepcopy)
    for _ in range(draw(st.integers(0, 2))):
        path = draw(st.sampled_from(list(places(card)) or [("subtype",)]))
        parent, token = holder(card, path), path[-1]
        step = draw(st.sampled_from(["set", "remove", "add", "rename"]))
        if step == "set":
            parent[token] = draw(values)
        elif step == "remove":
            del parent[token]
        elif isinstance(parent, list):
            parent.append(copy.deepcopy(parent[token]))
        else:
            parent[draw(st.sampled_from(NAMES))] = draw(values) if step == "add" else parent.pop(token)
    return card


@settings(max_examples=500)
@given(mutated_cards(), st.booleans(), st.sampled_from([None, None, "blocks", "payload"]))
def test_it_agrees_with_validate_on_valid_and_mutated_cards(card, strict, only):
    assert_agree(card, strict, only)


@pytest.mark.parametrize("strict", [False, True])
def test_it_agrees_on_a_field_of_the_other_shape(strict):
    for card in (CARDS[0], PAYLOADS[0]):
        for name in ("a2h", "blocks", "payload", "title", "artifact_id"):
            for value in (None, 5, "0.3", [], {}):
                assert_agree({**card, name: value}, strict)


@pytest.mark.parametrize("variant", [None, "text", "number", "date"])
def test_it_agrees_exactly_on_a_bound(variant):
    numerals = ["1", "-.5", "1.", "1.e3", "1E-3", "+1", "1,5", "e", "-", "１", "inf", "1_0"]
    for bound in [
        None,
        "",
        3,
        True,
        *numerals,
        "2030-03-01",
        "2030-13-01",
        "12/31/2030",
        "2030-03-01T00:00:00Z",
    ]:
        block = {"tag": "input", "key": "k", "label": "L", "variant": variant, "min": bound}
        field = {"id": "k", "type": variant, "max": bound}
        for card in (ui.form_card(blocks=[block]), ui.payload.form(fields=[field])):
            assert checker().is_valid(card) == (not codes(card)), card


def test_inputs_need_an_action_only_when_strict():
    card = ui.form_card(blocks=[ui.checkbox(key="k", label="L")])
    assert [checker(strict=strict).is_valid(card) for strict in (False, True)] == [True, False]


def test_it_agrees_on_image_urls():
    starts = [
        *rules.IMAGE_URL_STARTS,
        *rules.LINK_STARTS,
        "http://",
        "data:image/svg+xml,",
        "data:image/pngx,",
        " https://",
        "httpſ://",
    ]
    for start in starts:
        for url in (start, f"{start}x", f"{start.upper()}x", f"{start}\n"):
            assert_agree(ui.result_card(blocks=[ui.image(url=url)]), strict=False)


@pytest.mark.parametrize(("code", "card"), UNSTATED, ids=dict(UNSTATED))
def test_each_rule_that_it_cannot_state_is_real(code, card):
    assert checker().is_valid(card)
    assert codes(card) == {code}


def test_the_docs_list_those_rules():
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(\w+)`", page.partition("a schema cannot detect")[2])) == dict(UNSTATED).keys()


def test_it_follows_the_limits():
    small = Draft202012Validator(ui.json_schema(limits=hc.Limits(max_blocks=2, max_ui_chars=3)))
    assert [small.is_valid(ui.form_card(blocks=[ui.divider()] * n)) for n in (2, 3)] == [True, False]
    assert [small.is_valid(ui.payload.app(ui="x" * n)) for n in (3, 4)] == [True, False]


@pytest.mark.parametrize("options", [{"only": "block"}, {"limits": {}}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(hc.ValidationError):
        ui.json_schema(**options)
