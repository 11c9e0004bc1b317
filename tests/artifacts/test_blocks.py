"""The rules of block artifacts: every tag, every field and every subtype."""

import datetime as dt
from collections import OrderedDict

import pytest
from core import FORM, SECRET, card, problems, refusal
from strategies import BLOCK_SUBTYPES, KEYLESS_TAGS

import hashee_codec as hc

# For each tag, a block with every field, and the fields that it cannot do without.
FULL = {
    "input": dict(label="Age", variant="number", required=True, value=3, placeholder="7", min=0, max=9),
    "select": dict(
        options=["a", {"value": 2, "label": "b"}], label="L", variant="radio", required=True, value=2
    ),
    "checkbox": dict(label="Agree", required=True, value=False),
    "action": dict(label="Go", variant="danger"),
    "text": dict(content="Hello"),
    "status": dict(state="any word", label="Working", progress=12.5),
    "table": dict(columns=["a", "b"], rows=[[1, None], {"b": True}]),
    "code": dict(content="pass", language="python"),
    "image": dict(url="https://example.com/a.png", attachment_id="a1", alt="A picture"),
    "divider": dict(),
}
REQUIRED = {
    "input": ["label"],
    "select": ["options"],
    "checkbox": ["label"],
    "action": ["label"],
    "text": ["content"],
    "table": ["columns", "rows"],
    "code": ["content"],
}
UNBOUNDED = {"variant": "text", "value": None, "min": None, "max": None}
SUBMIT = {"tag": "action", "key": "submit", "label": "Go"}
FIELDS = [(tag, name) for tag, fields in FULL.items() for name in ["tag", "key", *fields]]


def block(tag, /, **fields):
    return {"tag": tag, "key": "k", **FULL[tag], **fields}


def is_required(tag, name):
    return name in ["tag", *REQUIRED.get(tag, [])] or (name == "key" and tag not in KEYLESS_TAGS)


@pytest.mark.parametrize("subtype", BLOCK_SUBTYPES)
def test_every_tag_is_valid_in_every_subtype(subtype):
    artifact = card(*[block(tag, key=tag) for tag in FULL], subtype=subtype)
    assert hc.validate(artifact, strict=True) is None
    assert hc.decode(hc.encode(artifact)).artifact == artifact


@pytest.mark.parametrize(("tag", "name"), FIELDS)
def test_a_field_may_be_absent_or_null_unless_it_is_required(tag, name):
    full = block(tag, **(UNBOUNDED if (tag, name) == ("input", "variant") else {}))
    absent = card({field: value for field, value in full.items() if field != name}, SUBMIT)
    null = card({**full, name: None}, SUBMIT)
    if is_required(tag, name):
        assert problems(hc.validate, absent) == [("missing_field", f"/blocks/0/{name}")]
        assert problems(hc.validate, null) == [("wrong_type", f"/blocks/0/{name}")]
    else:
        assert hc.validate(absent, strict=True) is hc.validate(null, strict=True) is None


@pytest.mark.parametrize(("tag", "name"), FIELDS)
def test_no_field_takes_an_object(tag, name):
    wrong = card(block(tag, **{name: {"x": SECRET}}))
    assert problems(hc.validate, wrong) == [("wrong_type", f"/blocks/0/{name}")]


@pytest.mark.parametrize(
    ("tag", "name", "good", "bad", "code"),
    [
        ("input", "variant", ["text", "textarea", "number", "date"], ["", "Text", SECRET], "unknown_choice"),
        ("select", "variant", ["dropdown", "radio"], ["primary"], "unknown_choice"),
        ("action", "variant", ["primary", "secondary", "danger"], ["radio"], "unknown_choice"),
        ("input", "required", [True, False], [1, 0, "true"], "wrong_type"),
        ("input", "value", ["", 1.5, dt.date(2026, 1, 2)], [True, []], "wrong_type"),
        ("checkbox", "value", [True], ["yes", 1], "wrong_type"),
        ("action", "key", [" ", "a/b", "键"], [""], "empty"),
        ("action", "label", ["", dt.date(2026, 1, 2)], [1, False], "wrong_type"),
        ("status", "state", ["done", "x"], [""], "empty"),
        ("status", "progress", [0, -0.0, 100, 100.0], [-1e-9, 100.00001, 10**16], "out_of_range"),
        ("status", "progress", [1], [True, "50"], "wrong_type"),
        (
            "image",
            "url",
            ["HTTPS://example.com", "data:image/png;base64,AA==", "data:image/webp,x"],
            [
                *["", "https://", "http://example.com", " https://example.com", "//example.com/a.png"],
                *["javascript:alert(1)", "data:image/svg+xml,<svg/>", "data:text/html,x", "data:image/pngx,"],
            ],
            "bad_url",
        ),
    ],
)
def test_values(tag, name, good, bad, code):
    base = block(tag, **(UNBOUNDED if tag == "input" else {}))
    for value in good:
        hc.validate(card({**base, name: value}))
    for value in bad:
        assert problems(hc.validate, card({**base, name: value})) == [(code, f"/blocks/0/{name}")]


def test_an_image_needs_a_source():
    for image in ({"tag": "image"}, {"tag": "image", "url": None, "attachment_id": None}):
        assert problems(hc.validate, card(image)) == [("missing_field", "/blocks/0")]


def test_options():
    options = ["a", 1, {"label": "no value"}, {"value": []}, {"value": 2}, None]
    assert problems(hc.validate, card(block("select", options=options))) == [
        ("wrong_type", "/blocks/0/options/1"),
        ("missing_field", "/blocks/0/options/2/value"),
        ("wrong_type", "/blocks/0/options/3/value"),
        ("wrong_type", "/blocks/0/options/5"),
    ]


def test_rows():
    rows = [[1, 2], [1], [1, 2, 3], [1, [2]], {"a": {}}, {"c": SECRET}, SECRET, {}, (1, 2)]
    assert problems(hc.validate, card(block("table", rows=rows))) == [
        ("row_length", "/blocks/0/rows/1"),
        ("row_length", "/blocks/0/rows/2"),
        ("wrong_type", "/blocks/0/rows/3/1"),
        ("wrong_type", "/blocks/0/rows/4/a"),
        ("unknown_column", "/blocks/0/rows/5/c"),
        ("wrong_type", "/blocks/0/rows/6"),
    ]
    assert problems(hc.validate, card(block("table", columns=["a", 2], rows=[]))) == [
        ("wrong_type", "/blocks/0/columns/1")
    ]


@pytest.mark.parametrize("width", [1, 31, 32, 33, 64, 65])
def test_every_cell_of_a_wide_object_row_is_checked(width):
    columns = [f"c{index}" for index in range(width)]
    row = dict.fromkeys(columns, 1.0)
    for column in columns:
        table = {"tag": "table", "key": "t", "rows": [row, {**row, column: float("nan")}], "columns": columns}
        assert problems(hc.validate, card(table)) == [("not_finite", f"/blocks/0/rows/1/{column}")]
        table["rows"][1] = {("other" if name == column else name): 1 for name in columns}
        assert problems(hc.validate, card(table)) == [("unknown_column", "/blocks/0/rows/1/other")]


def test_a_repeated_key_is_refused_at_the_second_and_names_the_first():
    error = refusal(
        hc.validate, card(block("action", key=SECRET), block("text"), block("action", key=SECRET))
    )
    assert (error.code, error.path) == ("duplicate_key", "/blocks/2/key")
    assert "/blocks/0" in error.problems[0].message


def test_many_different_keys_are_not_taken_for_repeats():
    artifact = card(*[block("divider", key=f"k{index}") for index in range(1000)])
    assert hc.validate(artifact, limits=hc.Limits(max_blocks=1000)) is None


def test_subclasses_and_tuples_follow_the_same_rules():
    blocks = tuple(map(OrderedDict, FORM["blocks"]))
    assert hc.encode(OrderedDict(FORM, blocks=blocks)) == hc.encode(FORM)
    assert problems(hc.validate, OrderedDict(FORM, blocks=blocks + blocks[:1])) == [
        ("duplicate_key", "/blocks/3/key")
    ]


@pytest.mark.parametrize(
    ("artifact", "code", "path"),
    [
        ([FORM], "wrong_type", ""),
        (None, "wrong_type", ""),
        ({}, "missing_field", ""),
        ({**FORM, "payload": {}}, "ambiguous_shape", ""),
        ({"subtype": "form", "blocks": []}, "missing_field", "/a2h"),
        ({"a2h": "0.3", "blocks": []}, "missing_field", "/subtype"),
        ({**FORM, "a2h": "0.4"}, "unknown_choice", "/a2h"),
        ({**FORM, "a2h": 0.3}, "wrong_type", "/a2h"),
        ({**FORM, "subtype": "app"}, "unknown_subtype", "/subtype"),
        ({**FORM, "subtype": SECRET}, "unknown_subtype", "/subtype"),
        ({**FORM, "subtype": ["form"]}, "wrong_type", "/subtype"),
        ({**FORM, "blocks": None}, "wrong_type", "/blocks"),
        (card(SECRET), "wrong_type", "/blocks/0"),
        (card({"tag": SECRET}), "unknown_tag", "/blocks/0/tag"),
    ],
)
def test_the_top_level(artifact, code, path):
    assert problems(hc.validate, artifact) == problems(hc.encode, artifact) == [(code, path)]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "//host", "https://"]
)
def test_a_link_that_could_run_a_script_is_refused(url):
    def link(url):
        return {"subtype": "info", "payload": {"actions": [{"label": "Open", "url": url}]}}

    hc.validate(link("HTTP://example.com"))
    hc.validate(link("mailto:team@example.com"))
    with pytest.raises(hc.ValidationError) as caught:
        hc.validate(link(url))
    assert (caught.value.code, caught.value.path) == ("bad_url", "/payload/actions/0/url")
