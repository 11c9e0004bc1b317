"""`diff` picks the form of a change, and `apply` gives the new card back."""

import copy
import datetime as dt

import pytest
from core import FORM, SECRET, VOTE, card, payload, problems
from hypothesis import given, settings
from strategies import card_pairs

import hashee_codec as hc

A, B, C = ({"tag": "action", "key": key, "label": key} for key in "abc")


def status(**fields):
    return card({"tag": "status", "key": "job", **fields}, {"tag": "divider"}, subtype="status")


def containers(value):
    if not isinstance(value, dict | list):
        return set()
    return {id(value)}.union(*map(containers, value.values() if isinstance(value, dict) else value))


@settings(max_examples=150)
@given(card_pairs)
def test_apply_undoes_diff_and_neither_touches_or_shares_its_input(pair):
    old, new = pair
    before = repr(pair)
    change = hc.diff(old, new)
    result = hc.apply(old, change)
    assert hc.dumps(result) == hc.dumps(hc.apply(old, hc.loads(hc.dumps(change)))) == hc.dumps(new)
    assert (change == {}) == (hc.dumps(old) == hc.dumps(new))
    assert repr(pair) == before
    assert not containers(change) & containers([old, new])
    assert not containers(result) & containers([old, change])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (1, 1.0),
        (0, -0.0),
        (10**16, 1e16),
        ((1, 2), [1, 2]),
        (dt.date(2026, 1, 2), "2026-01-02"),
        ({1: 0}, {"1": 0}),
    ],
)
def test_equal_bytes_are_no_change(old, new):
    assert hc.diff(status(x=old), status(x=new)) == hc.diff(status(x=new), status(x=old)) == {}
    assert hc.diff(payload("reply", x=old), payload("reply", x=new)) == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [([0, 1], [False, True]), ("x", None), (1, "1"), ([], {}), ({"a": None}, {"b": None}), ("é", "e\u0301")],
)
def test_different_bytes_replace_the_whole_field(old, new):
    for first, second in [(old, new), (new, old)]:
        change = hc.diff(status(x=first), status(x=second))
        assert hc.dumps(change) == hc.dumps({"updates": {"job": {"x": second}}})
        assert hc.dumps(hc.apply(status(x=first), change)) == hc.dumps(status(x=second))


def test_only_the_fields_that_were_set_are_sent():
    old, new = status(state="running", progress=5), status(state="done", progress=5.0, label="Completed")
    assert hc.diff(old, new) == {"updates": {"job": {"state": "done", "label": "Completed"}}}


def test_a_changed_payload_is_sent_whole_and_alone():
    old = {**VOTE, "title": "Vote"}
    new = {**old, "payload": {"ui": "vote_card"}}
    assert hc.diff(old, new) == {"artifact": {"payload": {"ui": "vote_card"}}}
    assert hc.apply(old, hc.diff(old, new)) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (card(A, B, C), card(C, B, A)),
        (card(A), card(A, B)),
        (card(A, B), card(A)),
        (card(A), card({**A, "key": "z"})),
        (card(A), card({**A, "tag": "input"})),
        (card(A), card(A, subtype="result")),
        (card(A), {**card(A), "theme": None}),
        (status(label="x"), status(progress=1)),
        (status(label=None), status(state="x")),
        (card({"tag": "text", "content": "a"}), card({"tag": "text", "content": "b"})),
        (card({"tag": "divider"}), card({"tag": "divider", "key": "k"})),
        (VOTE, {**VOTE, "title": "T"}),
        ({**VOTE, "x": 1}, {**VOTE, "y": 1}),
        (FORM, VOTE),
    ],
)
def test_anything_else_sends_the_whole_artifact(old, new):
    for first, second in [(old, new), (new, old)]:
        assert hc.diff(first, second) == {"artifact": second}
        assert hc.apply(first, {"artifact": second}) == second


def test_a_field_removed_and_set_again_keeps_nothing_old():
    shown = sent = status(x={"old": 1})
    for new in (status(), status(x={"new": 2})):
        shown, sent = hc.apply(shown, hc.diff(sent, new)), new
    assert shown == status(x={"new": 2})


@pytest.mark.parametrize(
    ("old", "change", "code", "path"),
    [
        (status(), None, "invalid_change", ""),
        (status(), {"job": {"state": SECRET}}, "invalid_change", ""),
        (status(), {"updates": {}, "artifact": FORM}, "invalid_change", ""),
        (status(), {"updates": []}, "wrong_type", "/updates"),
        (status(), {"updates": {"job": SECRET}}, "wrong_type", "/updates/job"),
        (status(), {"updates": {"job": {}, "a/b": {}}}, "unknown_block", "/updates/a~1b"),
        (status(), {"updates": {"job": {"key": "k"}}}, "invalid_change", "/updates/job/key"),
        (status(), {"updates": {"job": {"tag": "text"}}}, "invalid_change", "/updates/job/tag"),
        (status(), {"updates": {"job": {"x": float("inf")}}}, "not_finite", "/updates/job/x"),
        (status(), {"artifact": {"payload": {}}}, "invalid_change", "/artifact/payload"),
        (VOTE, {"updates": {}}, "invalid_change", "/updates"),
        (VOTE, {"artifact": {"title": "T"}}, "invalid_change", "/artifact"),
        # What is wrong only with the result has a path into the result.
        (status(), {"updates": {"job": {"progress": 101}}}, "out_of_range", "/blocks/0/progress"),
        (VOTE, {"artifact": {"payload": {}}}, "missing_field", "/payload/ui"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(old, change, code, path):
    before = copy.deepcopy(old)
    assert problems(hc.apply, old, change) == [(code, path)]
    assert old == before


def test_diff_checks_both_cards():
    broken = card({"tag": "text"})
    expected = [("missing_field", "/blocks/0/content")]
    assert problems(hc.diff, broken, FORM) == problems(hc.diff, FORM, broken) == expected
