"""Base64 is done in pieces, and in place. Frames of every size around those pieces agree with the format."""

import json
import pickle

import pytest
from core import FORM, ByHand, refusal

import hashee_codec as hc

KEY = hc.Key.generate()
CODEC, BY_HAND = hc.Codec(KEY, conversation_id="c", sender_id="s"), ByHand(KEY, "c")


@pytest.mark.parametrize("edge", [1536, 2048, 4096, 24_576, 49_152, 73_728, 147_456])
def test_every_size_near_an_edge(edge):
    rest = len(hc.encode(FORM, title="t" * 300)) - 300
    for size in range(edge - 40, edge + 8):
        title = "t" * (size - rest)
        header, plaintext = BY_HAND.open(CODEC.seal_artifact(FORM, title=title).data)
        assert plaintext == hc.encode(FORM, title=title) and len(plaintext) == size
        assert CODEC.open(BY_HAND.seal(header, plaintext)).title == title


@pytest.mark.parametrize("at", [12, 32_764, 32_768])
def test_padding_is_refused_but_at_the_end(at):
    frame = json.loads(CODEC.seal_artifact(FORM, title="t" * 60_000).data)
    text = frame["encrypted_payload"]
    frame["encrypted_payload"] = f"{text[:at]}AA=={text[at + 4 :]}"
    assert refusal(hc.inspect, hc.dumps(frame)).code == "malformed_frame"


def test_a_message_can_be_pickled_and_turned_into_a_dict():
    card = CODEC.open(CODEC.seal_artifact(FORM, title="T", artifact_id="a", expires_at=4e9).data)
    answer = CODEC.seal_response(ref_artifact="a", ref_action="go", values={"n": [1]}, shown=card.shown)
    ids = {"conversation_id": "c", "sender_id": "s", "artifact_id": "a", "revision": 0, "shown": card.shown}
    of_card = {"artifact": FORM, "title": "T", "preview": "T", "forwardable": False, "expires_at": 4 * 10**9}
    for message, expected in [
        (card, {"type": "artifact", **ids, **of_card}),
        (
            CODEC.open(answer.data),
            {"type": "artifact_response", **ids, "ref_action": "go", "values": {"n": [1]}},
        ),
    ]:
        copy = pickle.loads(pickle.dumps(message))
        assert message.to_dict() == copy.to_dict() == expected
        assert (copy.sequence, copy.header.nonce) == (message.sequence, message.header.nonce)
