"""`encode` and `decode`: the plaintext of a card, for an SDK that does its own encryption."""

import json

import pytest
import rfc8785
from core import FORM, SECRET, card, problems, refusal
from hypothesis import given
from hypothesis import strategies as st
from strategies import cards, texts

import hashee_codec as hc


@given(cards, st.none() | texts, st.none() | texts, st.booleans())
def test_canonical_and_decoded_again(artifact, title, summary, forwardable):
    before = repr(artifact)
    data = hc.encode(artifact, title=title, summary=summary, forwardable=forwardable)
    members = {
        "artifact": artifact,
        "title": title,
        "summary": summary,
        "forwardable": forwardable,
        "preview": hc.preview(artifact, title=title, summary=summary),
    }
    assert data == rfc8785.dumps({name: value for name, value in members.items() if value is not None})
    decoded = hc.decode(data)
    assert hc.dumps({name: getattr(decoded, name) for name in members}) == rfc8785.dumps(members)
    assert repr(artifact) == before


@pytest.mark.parametrize("cell", ["plain", "1.0,", -0.0, 3e-6, 1e17])
@pytest.mark.parametrize("column", ["b", "\U0001f680"])
def test_tables_with_whole_floats_are_canonical(cell, column):
    rows = [[5.0, cell], {"\uff01": cell, column: 7.0}] * 50
    artifact = card({"tag": "table", "key": "t", "columns": ["\uff01", column], "rows": rows})
    assert rfc8785.dumps(artifact) in hc.encode(artifact)


def test_only_the_artifact_is_needed():
    decoded = hc.decode(json.dumps({"artifact": FORM, "added_later": 1}))
    assert (decoded.title, decoded.summary, decoded.forwardable) == (None, None, False)
    assert decoded.preview == "Form"


def test_a_senders_preview_is_held_to_the_same_rules():
    decoded = hc.decode(json.dumps({"artifact": FORM, "preview": "a\n\x1b\u202e" + "b" * 500}))
    assert decoded.preview == "a " + "b" * 235 + "…"


@pytest.mark.parametrize(
    ("envelope", "code", "path"),
    [
        ([], "missing_field", "/artifact"),
        (FORM, "missing_field", "/artifact"),
        ({"artifact": FORM, "title": [SECRET]}, "wrong_type", "/title"),
        ({"artifact": FORM, "summary": 1}, "wrong_type", "/summary"),
        ({"artifact": FORM, "preview": 1}, "wrong_type", "/preview"),
        ({"artifact": FORM, "forwardable": 1}, "wrong_type", "/forwardable"),
        ({"artifact": card({"tag": "text"})}, "missing_field", "/artifact/blocks/0/content"),
        ({"artifact": {**FORM, "id": 2**53 + 1}}, "inexact_number", "/artifact/id"),
        ({"artifact": {**FORM, "id": 2**64 + 1}}, "inexact_number", "/artifact/id"),
    ],
)
def test_decode_refuses_with_a_path_into_its_input(envelope, code, path):
    assert problems(hc.decode, json.dumps(envelope)) == [(code, path)]


def test_decode_refuses_text_that_is_not_json():
    assert isinstance(refusal(hc.decode, hc.encode(FORM, title=SECRET)[:-1]), json.JSONDecodeError)
