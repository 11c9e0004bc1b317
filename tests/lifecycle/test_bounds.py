import pytest
from core import ByHand, card, refusal

import hashee_codec as hc

KEY = hc.Key.generate()


def form(variant, bounds):
    box = {"tag": "input", "key": "n", "label": "N", "variant": variant, **bounds}
    return card(box, {"tag": "action", "key": "ok", "label": "OK"})


def test_a_bound_that_is_written_as_text_holds():
    codec, person = (hc.Codec(KEY, conversation_id="c", sender_id=name) for name in "ab")
    outbox = hc.Outbox(codec)
    sent = outbox.send(form("number", {"min": "1", "max": "12"})).artifact_id

    def answer(value):
        frame = person.seal_response(ref_artifact=sent, ref_action="ok", values={"n": value})
        return outbox.receive(frame.data)

    assert refusal(answer, 13).code == "out_of_range"
    assert answer(12).values == {"n": 12}


@pytest.mark.parametrize(
    ("variant", "bounds", "inside", "outside"),
    [
        ("number", {"min": "few", "max": 12}, -5, 12.5),
        ("date", {"min": "today", "max": "2027-01-31"}, "2020-01-01", "2027-02-01"),
    ],
)
def test_in_a_stored_card_a_bound_holds_whenever_it_can_be_read(variant, bounds, inside, outside):
    codec, by_hand = hc.Codec(KEY, conversation_id="c", sender_id="a"), ByHand(KEY, "c")
    header, _ = by_hand.open(codec.seal_artifact(form(variant, {}), artifact_id="old").data)
    inbox = hc.Inbox(hc.Codec(KEY, conversation_id="c", sender_id="b"))
    inbox.receive(by_hand.seal(header, {"artifact": form(variant, bounds)}))
    assert refusal(inbox.respond, "old", "ok", {"n": outside}).code == "out_of_range"
    assert codec.open(inbox.respond("old", "ok", {"n": inside}).data).values == {"n": inside}
