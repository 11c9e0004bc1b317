import pytest

import hashee_codec as hc


@pytest.mark.parametrize(
    ("variant", "bounds", "inside", "outside"),
    [
        ("number", {"min": "1", "max": "12"}, 12, 13),
        ("number", {"min": "few", "max": 12}, -5, 12.5),
        ("date", {"min": "today", "max": "2027-01-31"}, "2020-01-01", "2027-02-01"),
    ],
)
def test_a_bound_holds_whenever_it_can_be_read(variant, bounds, inside, outside):
    key = hc.Key.generate()
    codec, person = (hc.Codec(key, conversation_id="c", sender_id=name) for name in "ab")
    box = {"tag": "input", "key": "n", "label": "N", "variant": variant, **bounds}
    outbox = hc.Outbox(codec)
    card = {"a2h": "0.3", "subtype": "form", "blocks": [box, {"tag": "action", "key": "ok", "label": "OK"}]}
    sent = outbox.send(card).artifact_id

    def answer(value):
        return outbox.receive(
            person.seal_response(ref_artifact=sent, ref_action="ok", values={"n": value}).data
        )

    with pytest.raises(hc.ValidationError) as caught:
        answer(outside)
    assert caught.value.code == "out_of_range"
    assert answer(inside).values == {"n": inside}
