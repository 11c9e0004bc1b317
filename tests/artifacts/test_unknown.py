"""Unknown fields pass unless they are slips. Unknown tags and subtypes are read, and not written."""

import json

import pytest
from core import FORM, VOTE, card, payload, problems, refusal

import hashee_codec as hc

INPUT = {"tag": "input", "key": "k", "label": "L"}


def test_unknown_fields_pass_through_untouched_unless_strict():
    select = {"tag": "select", "key": "s", "options": [{"value": 1, "icon": "x"}], "width": [1, {"a": None}]}
    artifact = {**card(select, {"tag": "action", "key": "go", "label": "Go"}), "theme": "dark"}
    assert hc.decode(hc.encode(artifact)).artifact == artifact
    assert problems(hc.validate, artifact, strict=True) == [
        ("unknown_field", "/blocks/0/options/0/icon"),
        ("unknown_field", "/blocks/0/width"),
        ("unknown_field", "/theme"),
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "required") for typed in "Required REQUIRED requierd erquired requirde".split()],
        *[(typed, "required") for typed in "require equired requiired requires xrequired".split()],
        *[("varient", "variant"), ("place_holder", "placeholder"), ("vlaue", "value"), ("mni", "min")],
    ],
)
def test_a_slip_for_an_absent_field_is_refused(typed, meant):
    error = refusal(hc.validate, card({**INPUT, typed: None}))
    assert [problem[:2] for problem in error.problems] == [("misspelled_field", f"/blocks/0/{typed}")]
    assert f'"{meant}"' in str(error)
    hc.validate(card({**INPUT, typed: None, meant: None}))


@pytest.mark.parametrize("name", ["values", "valve", "mix", "in", "requ", "reqiuerd", "requir", "", "välue"])
def test_a_name_that_is_only_similar_passes(name):
    assert hc.validate(card({**INPUT, name: 1})) is None


@pytest.mark.parametrize(
    ("artifact", "path"),
    [
        (card({"tag": "action", "key": "k", "Label": "L"}), "/blocks/0/Label"),
        (card({"Tag": "divider"}), "/blocks/0/Tag"),
        (card({"tag": "select", "key": "k", "options": [{"Value": 1}]}), "/blocks/0/options/0/Value"),
        ({"a2h": "0.3", "sub_type": "form", "blocks": []}, "/sub_type"),
        ({**VOTE, "Title": "T"}, "/Title"),
    ],
)
def test_a_slip_is_reported_once_and_not_also_as_missing(artifact, path):
    assert problems(hc.validate, artifact) == [("misspelled_field", path)]


@pytest.mark.parametrize("strict", [False, True])
def test_nothing_inside_a_payload_is_a_slip(strict):
    assert hc.validate(payload("progress", Percent=5, precent=5), strict=strict) is None
    assert hc.validate(payload("form", fields=[{"id": "a", "Label": "A"}]), strict=strict) is None


@pytest.mark.parametrize(
    "artifact",
    [
        card({"tag": "chart", "key": "c", "series": [1, 2]}),
        card({**INPUT, "variant": "colour"}),
        card({**INPUT, "Required": True}),
        {**FORM, "subtype": "survey"},
        {**FORM, "a2h": "0.4"},
        payload("hologram", depth=3),
    ],
)
def test_a_later_version_is_kept_in_reading_and_refused_in_writing(artifact):
    assert isinstance(refusal(hc.encode, artifact), hc.ValidationError)
    assert hc.decode(json.dumps({"artifact": artifact})).artifact == artifact
    assert hc.apply(artifact, {}) == hc.apply(FORM, hc.diff(FORM, artifact)) == artifact
    assert hc.preview(artifact) in ("Form", "Card")


def test_a_reader_still_holds_unknown_blocks_to_unique_keys():
    artifact = card({"tag": "chart", "key": "k"}, INPUT)
    assert refusal(hc.decode, json.dumps({"artifact": artifact})).code == "duplicate_key"
