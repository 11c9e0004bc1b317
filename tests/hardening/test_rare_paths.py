"""Paths of the compiled code that ordinary cards never take."""

import sys
from decimal import Decimal

import pytest
from hardening.calls import KEY, Chat, blocks, card, nested, table

import hashee_codec as hc

SMALL = hc.Limits(max_artifact_bytes=100, max_frame_bytes=1000, max_json_bytes=100)


def refusal(call, *arguments, **options):
    with pytest.raises(hc.CodecError) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.parametrize(
    "artifact",
    [
        {**card(), **dict.fromkeys(map(str, range(500)))},
        table([], [[]] * 500),
        table(["x" * 500], [{"a": 1}]),
        card(type("Text", (str,), {})("x" * 500)),
    ],
    ids=["fields", "empty rows", "a column name", "a str subclass"],
)
def test_one_part_far_over_the_limit_ends_the_check(artifact):
    error = refusal(hc.validate, artifact, limits=SMALL)
    assert (error.code, error.excess) == ("too_large", None)


def test_a_title_longer_than_a_frame_is_named():
    assert "the title" in str(refusal(hc.encode, card(), title="x" * 1001, limits=SMALL))


def test_a_change_that_passes_the_limit_only_once_escaped_is_refused():
    error = refusal(Chat(SMALL).seal_update, updates={"a": {"b": "\n" * 45}})
    assert (error.code, error.excess) == ("too_large", 4)


@pytest.mark.parametrize(("max_depth", "path"), [(1, "/blocks"), (2, "/blocks/0"), (4, "/blocks/0/rows/0")])
def test_a_cards_own_structure_counts_towards_its_depth(max_depth, path):
    error = refusal(hc.validate, table(["a"], [[1]]), limits=hc.Limits(max_depth=max_depth))
    assert (error.code, error.path) == ("too_deep", path)


@pytest.mark.parametrize(
    ("columns", "row", "code"),
    [([], dict.fromkeys(map(str, range(150))), "unknown_column"), (["a"] * 150, [[]] * 150, "wrong_type")],
)
def test_the_search_of_one_row_stops_at_100_problems(columns, row, code):
    assert [problem.code for problem in refusal(hc.validate, table(columns, [row])).problems] == [code] * 100


def test_a_dict_with_more_members_than_can_fit_is_not_copied():
    assert refusal(hc.dumps, dict.fromkeys(range(50)), limits=SMALL).code == "too_large"


def test_decimal_subclasses_and_very_long_decimals():
    assert hc.dumps(type("Money", (Decimal,), {})("1.50")) == b"1.5"
    assert refusal(hc.dumps, Decimal("1." + "3" * 20_000)).code == "inexact_number"


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="C recursion no longer counts towards the limit")
def test_text_too_deep_for_the_exact_second_parse_is_refused():
    text, limit = "[" * 800 + "10000000000000000" + "]" * 800, sys.getrecursionlimit()
    sys.setrecursionlimit(500)
    try:
        assert refusal(hc.loads, text, limits=hc.Limits(max_depth=800)).code == "too_deep"
    finally:
        sys.setrecursionlimit(limit)


def test_values_at_the_greatest_depth_make_the_whole_round():
    chat, deepest = Chat(hc.Limits(max_depth=800)), card(nested(5.0, 798))
    frame = chat.outbox.update("card", deepest)
    restored = hc.Outbox.restore(chat.codec, chat.outbox.export())
    for copy in (chat.inbox.receive(frame.data), restored.card("card").artifact):
        assert hc.diff(copy, deepest, limits=chat.limits) == {}


def test_no_updates_to_a_card_with_no_blocks_change_nothing():
    assert hc.apply(blocks(), {"updates": {}}) == blocks()


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("See [it]\n[it]: https://example.com/a\nnow", "See [it] now"),
        ("| a | b |  \ntext", "text"),
        ("a | b\n--|--\n1 | 2\n\ntext", "text"),
        ("## C#", "C#"),
        (">     code\n\ntext", "text"),
        ("*a\n  \nb*", "*a b*"),
        ("[" * 5 + "a" + "](u://)" * 5, "[a](u://)"),
    ],
    ids=["link definition", "row", "table", "hash in a heading", "quoted code", "blank line", "5 links deep"],
)
def test_uncommon_markdown(title, expected):
    assert hc.preview(card(), title=title) == expected


def test_responses_of_every_length_are_padded_to_256_bytes():
    chat = Chat()
    for length in range(0, 1400, 7):
        frame = chat.inbox.respond("card", "go", {"text": "x" * length})
        payload = hc.loads(frame.data)["encrypted_payload"]
        assert (len(payload.rstrip("=")) * 3 // 4 - 28) % 256 == 0
        assert chat.codec.open(frame.data).values == {"text": "x" * length}


def test_a_key_can_stand_behind_another_sealer():
    class Delegating:
        sealing_key, opening_key = KEY.sealing_key, KEY.opening_key

    codec = hc.Codec(Delegating(), conversation_id="c1")
    assert codec.open(Chat().codec.seal_artifact(card()).data).artifact == card()


@pytest.mark.parametrize("kind", [hc.Frame, hc.Header, hc.Message])
def test_results_cannot_be_constructed(kind):
    with pytest.raises(TypeError, match="comes from"):
        kind()


def test_the_repr_of_limits_gives_them_back():
    assert eval(repr(SMALL), {"Limits": hc.Limits}) == SMALL
