"""Faults that fuzzing and stress found, each cut down to a small input."""

from itertools import product

import pytest
from hardening.calls import card, in_child, nested

import hashee_codec as hc


@pytest.mark.parametrize(("max_bytes", "expected"), [(4, "a…"), (5, "ab…"), (6, "abc…")])
def test_a_summary_with_no_room_after_the_title_still_shows_as_a_cut(max_bytes, expected):
    assert hc.preview(card(), title="abcd", summary="summary", max_bytes=max_bytes) == expected


def write_closing_brackets_at_every_offset():
    limits, written = hc.Limits(max_depth=800), 0
    for leaf, levels in product([0, "\0" * 10, "\0" * 22, {"🚀": "x" * 300}], [23, 33, 47, 62, 70, 198, 399]):
        value = nested(leaf, levels)
        for numbers in range(0, 2100, 3):
            written += bool(hc.dumps([*[0] * numbers, value], limits=limits))
    return written


def test_a_long_run_of_closing_brackets_stays_inside_orjsons_buffer(monkeypatch):
    """orjson writes them without checking for room. Python's debug allocator aborts on such a write."""
    monkeypatch.setenv("PYTHONMALLOC", "debug")
    assert in_child(write_closing_brackets_at_every_offset) == 4 * 7 * 700


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_fence_or_a_table_ends_at_any_kind_of_line_end(line_end):
    title = line_end.join(["```", "code", "```", "| a |", "text"])
    assert hc.preview(card(), title=title) == "text"


def test_a_limit_as_the_hundredth_problem_ends_the_list():
    table = {"tag": "table", "key": "t", "columns": ["a"], "rows": [[2**53 + 1]]}
    with pytest.raises(hc.LimitError) as caught:
        hc.validate({"a2h": "0.3", "subtype": "form", "blocks": [table] * 99})
    assert len(caught.value.problems) == 100


def test_bad_json_in_the_payload_is_named_before_half_a_signature():
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="a")
    frame = codec.seal_expiry(ref_artifact="x", revision=1).data
    frame = frame.replace(b'payload":"', b'payload":"\xff').replace(b'"type"', b'"signature":"x","type"')
    with pytest.raises(hc.OpenError) as caught:
        hc.inspect(frame)
    assert caught.value.code == "malformed_frame"
