"""A refusal says enough for its reader, often a language model, to repair the card in one round."""

import json
import pickle

import pytest
from core import FORM, SECRET, card, nested, payload, problems, refusal, text

import hashee_codec as hc


def test_a_wrong_tag_and_a_slip_are_reported_together():
    artifact = card({"tag": "button", "key": "a"}, {"tag": "input", "key": "b", "lable": SECRET})
    first, second = refusal(hc.validate, artifact).problems
    assert (first.path, second.path) == ("/blocks/0/tag", "/blocks/1/lable")
    assert 'did you mean "action"' in first.message and 'did you mean "label"' in second.message


@pytest.mark.parametrize(
    ("artifact", "path", "hint"),
    [
        ({**FORM, "blocks": '[{"tag":"divider"}]'}, "/blocks", "holds JSON and should be an array"),
        (json.dumps(FORM), "", "holds JSON and should be an object"),
        ({"title": "T", "artifact": FORM}, "", 'the value of "artifact"'),
        ({"a2h": "0.3", "subtype": "form", "block": []}, "", 'did you mean "blocks"'),
        ({**FORM, "subtype": "app"}, "/subtype", 'goes with "payload"'),
        ({**FORM, "subtype": "from"}, "/subtype", 'did you mean "form"'),
        (text(5), "/blocks/0/content", "expected a string, found a number"),
    ],
)
def test_hints(artifact, path, hint):
    error = refusal(hc.validate, artifact)
    assert error.path == path and hint in str(error)


def test_json_faults_and_broken_rules_come_in_one_list():
    artifact = card({"tag": "status", "key": "s", "progress": float("nan")}, {"tag": "text"}, {1j})
    assert sorted(problems(hc.validate, artifact)) == [
        ("missing_field", "/blocks/1/content"),
        ("not_finite", "/blocks/0/progress"),
        ("unsupported_type", "/blocks/2"),
    ]


def test_a_limit_is_listed_first_and_hides_nothing():
    assert problems(hc.validate, card({"tag": "text"}, *[{"tag": "divider"}] * 16)) == [
        ("too_many_blocks", "/blocks"),
        ("missing_field", "/blocks/0/content"),
    ]
    assert problems(hc.validate, {**text("x" * 70_000), "a2h": "1"}) == [
        ("too_large", ""),
        ("unknown_choice", "/a2h"),
    ]


@pytest.mark.parametrize(("faults", "listed"), [(99, 99), (100, 100), (101, 100), (5000, 100)])
def test_at_most_100_problems(faults, listed):
    error = refusal(hc.validate, card({"tag": "table", "key": "t", "columns": ["a"], "rows": [[]] * faults}))
    assert len(error.problems) == listed
    assert len(str(error).splitlines()) == 12


def test_a_key_cannot_drive_a_terminal_or_flood_a_log():
    key = "\x1b[2J\n\u202e" + "k" * 5000
    error = refusal(hc.validate, payload("reply", **{key: 1j}))
    assert error.path == f"/payload/{key}"
    assert str(error).isprintable() and len(str(error)) < 400


@pytest.mark.parametrize(
    ("call", "argument"),
    [(hc.validate, {}), (hc.dumps, 1j), (hc.dumps, nested(65)), (hc.loads, "["), (hc.inspect, "{}")],
)
def test_errors_cross_a_process_boundary(call, argument):
    error = refusal(call, argument)
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(copy, ValueError)
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_problems_come_in_the_order_in_which_they_were_written():
    first = {
        "variant": "huge",
        "tag": "action",
        "zeta": float("nan"),
        "key": "k",
        "alpha": {"z": 1j, "a": 2j},
    }
    second = {"tag": "status", "progress": 101, "key": "k", "Label": "L"}
    artifact = {"subtype": "from", "blocks": [first, second, {"tag": "text"}], "a2h": "1"}
    assert [path for _, path in problems(hc.validate, artifact)] == [
        "/subtype",
        *[f"/blocks/0/{name}" for name in ("variant", "zeta", "alpha/z", "alpha/a", "label")],
        *[f"/blocks/1/{name}" for name in ("progress", "key", "Label")],
        "/blocks/2/content",
        "/a2h",
    ]


def test_a_value_with_no_json_form_is_named_rather_than_the_rule_that_it_also_breaks():
    assert problems(hc.validate, card({"tag": "\ud83d"})) == [("lone_surrogate", "/blocks/0/tag")]
    artifact = card({"tag": "divider", "\ud83d": [1j]})
    assert problems(hc.validate, artifact, strict=True) == [("lone_surrogate", "/blocks/0")]
