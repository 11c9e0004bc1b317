"""An Outbox takes over the bytes of unchanged blocks. The card must come out as if written anew."""

import pytest
from core import card, problems
from hypothesis import given
from hypothesis import strategies as st
from strategies import block_cards, edits_of

import hashee_codec as hc

KEY = hc.Key.generate()
CODEC = hc.Codec(KEY, conversation_id="c", sender_id="s", limits=hc.Limits(max_blocks=40))


def assert_resend_is(outbox, artifact):
    message = CODEC.open(outbox.resend("a").data)
    assert hc.dumps(message.artifact) == hc.dumps(artifact)
    assert message.preview == hc.preview(artifact, limits=CODEC.limits)


@given(block_cards(), st.data())
def test_after_any_edits_the_whole_card_is_the_last_one(artifact, data):
    outbox = hc.Outbox(CODEC)
    outbox.send(artifact, artifact_id="a")
    for _ in range(3):
        artifact = data.draw(edits_of(artifact))
        outbox.update("a", artifact)
        assert_resend_is(outbox, artifact)


def test_more_blocks_than_are_kept_with_floats_before_and_inside_them():
    def numbered(changed):
        blocks = [
            {"tag": "text", "key": f"k{n}", "content": "hi", "x": n / 7 + (n == changed)} for n in range(40)
        ]
        return {"a": 1 / 3 + (changed == 20), **card(*blocks)}

    outbox = hc.Outbox(CODEC)
    outbox.send(numbered(None), artifact_id="a")
    for changed in range(40):
        assert outbox.update("a", numbered(changed))
        assert_resend_is(outbox, numbered(changed))


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (2**53, 2**53 + 1, "inexact_number"),
        (1e16, 10**16 + 1, "inexact_number"),
        (1.5, 10**400, "inexact_number"),
        ({"a": 1}, {b"a": 1}, "unsupported_type"),
    ],
)
def test_a_bad_value_that_is_nearly_the_old_one_is_refused(old, new, code):
    outbox = hc.Outbox(CODEC)
    outbox.send(card({"tag": "divider", "x": old}), artifact_id="a")
    assert problems(outbox.update, "a", card({"tag": "divider", "x": new})) == [(code, "/blocks/0/x")]


def test_a_key_of_an_unchanged_block_is_still_taken():
    outbox = hc.Outbox(CODEC)
    outbox.send(card({"tag": "divider", "key": "a"}, {"tag": "divider", "key": "b"}), artifact_id="a")
    repeated = card({"tag": "divider", "key": "a"}, {"tag": "divider", "key": "a"})
    assert problems(outbox.update, "a", repeated) == [("duplicate_key", "/blocks/1/key")]
