"""Writing refuses a card that nobody could answer as it was meant. Reading takes it, as it may be stored."""

import datetime as dt
import json
from decimal import Decimal
from enum import Enum

import pytest
from core import SECRET, card, payload, problems, refusal

import hashee_codec as hc

SUBMIT = {"tag": "action", "key": "go", "label": "Go"}
Colour = Enum("Colour", {"RED": "red", "BLUE": "blue"})


def box(variant, **fields):
    return card({"tag": "input", "key": "k", "label": "L", "variant": variant, **fields}, SUBMIT)


def select(options, **fields):
    return card({"tag": "select", "key": "k", "options": options, **fields}, SUBMIT)


def field(kind, **fields):
    return payload("form", fields=[{"id": "k", "type": kind, **fields}])


def vote(**fields):
    return payload("app", ui="vote_card", question="Lunch?", **fields)


NOT_DATES = [
    "12/31/2030",
    "today",
    "2030-03-01T00:00:00Z",
    "2030-02-30",
    "2030-3-1",
    "2030-W09-5",
    "20300301",
]
NOT_DATES += ["２０３０-03-01", SECRET]
NOT_NUMBERS = ["few", "1,000", "5 kg", " 5", "+5", "5.", "1_0", "nan", "1e999", "１２", "2030-03-01", SECRET]
REFUSED = [
    *[
        (box(variant, **{name: text}), code, f"/blocks/0/{name}", hint)
        for variant, texts, code, hint in [
            ("date", NOT_DATES, "bad_date", "YYYY-MM-DD"),
            ("number", NOT_NUMBERS, "wrong_type", "expected a number"),
        ]
        for text in texts
        for name in ("min", "max", "value")
    ],
    (box("date", min=2030), "wrong_type", "/blocks/0/min", "YYYY-MM-DD"),
    (box("number", min=9, max=3), "bad_bound", "/blocks/0/min", "swap"),
    (box("number", min="10", max="9"), "bad_bound", "/blocks/0/min", "swap"),
    (box("date", min="2030-03-02", max="2030-03-01"), "bad_bound", "/blocks/0/min", "swap"),
    *[(box(kind, max=80), "bad_bound", "/blocks/0/max", '"number"') for kind in (None, "text", "textarea")],
    (select([]), "empty", "/blocks/0/options", "at least one"),
    (select([], value="red"), "empty", "/blocks/0/options", "at least one"),
    (select(["red"], value="blue"), "unknown_option", "/blocks/0/value", "options"),
    (select([{"value": 1, "label": "One"}], value="One"), "unknown_option", "/blocks/0/value", "value of"),
    (select([{"value": 1}], value=True), "unknown_option", "/blocks/0/value", "options"),
    (select(["1"], value=1), "unknown_option", "/blocks/0/value", "options"),
    (vote(options='["Soup"]'), "wrong_type", "/payload/options", "holds JSON"),
    (vote(options=[]), "empty", "/payload/options", "at least one"),
    (vote(), "missing_field", "/payload/options", "an array"),
    (field("select"), "missing_field", "/payload/fields/0/options", "an array"),
    (field("number", min=9, max=3), "bad_bound", "/payload/fields/0/min", "swap"),
    (field("date", max="soon"), "bad_date", "/payload/fields/0/max", "YYYY-MM-DD"),
    (field("text", max=80), "bad_bound", "/payload/fields/0/max", '"number"'),
]


@pytest.mark.parametrize(("artifact", "code", "path", "hint"), REFUSED)
def test_refused_when_written_and_kept_when_read(artifact, code, path, hint):
    assert problems(hc.validate, artifact) == problems(hc.encode, artifact) == [(code, path)]
    assert hint in str(refusal(hc.validate, artifact))
    assert hc.decode(json.dumps({"artifact": artifact})).artifact == hc.apply(artifact, {}) == artifact


@pytest.mark.parametrize(
    "artifact",
    [
        box("number", min=3, max=3, value=""),
        box("number", min="9", max="10", value="-1.5e1"),  # a form may show what was wrongly typed
        box("number", min=Decimal("0.5"), max=None),
        box("date", min=dt.date(2028, 2, 29), max="2028-02-29", value=dt.date(2028, 2, 29)),
        box("text", value=5, min=None, max=""),
        select(["red", {"value": 2}], value=2.0),
        select(list(Colour), value=Colour.BLUE),
        select([{"value": Colour.RED}], value="red"),
        select(["red"], value=""),
        vote(options=[{"id": "a", "label": "Soup", "votes": 0}]),
        payload("app", ui="our_own", options="any"),
        field("select", options=["a"]),
    ],
)
def test_what_can_be_answered_passes(artifact):
    assert hc.validate(artifact, strict=True) is None


def test_a_time_of_day_is_no_date():
    assert problems(hc.validate, box("date", min=dt.datetime(2030, 3, 1))) == [("bad_date", "/blocks/0/min")]


def test_an_unknown_variant_is_the_only_problem_named():
    assert problems(hc.validate, box("numbr", min=1)) == [("unknown_choice", "/blocks/0/variant")]


@pytest.mark.parametrize(
    "block",
    [{"tag": "input", "label": "L"}, {"tag": "checkbox", "label": "L"}, {"tag": "select", "options": ["a"]}],
)
def test_inputs_need_an_action_only_under_strict(block):
    artifact = card({**block, "key": "k"})
    assert hc.validate(artifact) is None
    assert problems(hc.validate, artifact, strict=True) == [("missing_action", "/blocks")]
