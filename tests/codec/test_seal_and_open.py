"""What each seal call takes comes out of `open`."""

from datetime import timedelta

import pytest
from core import FORM, SECRET, VOTE, card, card_of_size, nested, payload, problems, refusal
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import card_pairs, json_objects, names, texts

import hashee_codec as hc

CODEC = hc.Codec(hc.Key.generate(), conversation_id="c1", sender_id="agent-1")


def test_the_vendors_send_options(codec, reader, clock):
    options = {"conversation_id": "c1", "title": "New project", "summary": "Fill it in", "artifact": FORM}
    frame = codec.seal_artifact(**options, forwardable=True)
    message = reader.open(frame.data)
    assert (message.type, message.conversation_id, message.sender_id) == ("artifact", "c1", "agent-1")
    assert (message.artifact_id, message.revision) == (frame.artifact_id, frame.revision)
    assert (message.artifact, message.title, message.summary) == (FORM, "New project", "Fill it in")
    assert message.preview == frame.preview == "New project: Fill it in"
    assert (message.revision, message.forwardable, message.expires_at) == (0, True, clock.now + 30 * 86_400)
    assert message.change is message.ref_action is message.values is message.based_on_revision is None


def test_the_vendors_block_update(codec, reader):
    updates = {"job": {"state": "done", "label": "Completed"}}
    frame = codec.seal_update(**{"ref_artifact": "a1", "revision": 2, "updates": updates})
    message = reader.open(frame.data)
    assert (message.type, message.ref_artifact, message.revision) == ("artifact_update", "a1", 2)
    assert message.change == {"updates": updates}
    assert message.artifact is message.preview is message.based_on_revision is frame.preview is None


def test_the_vendors_payload_update(codec, reader):
    artifact = {"payload": {"ui": "vote_card", "votes": [1, 0]}}
    message = reader.open(codec.seal_update(ref_artifact="a1", based_on_revision=4, artifact=artifact).data)
    assert (message.revision, message.based_on_revision, message.change) == (5, 4, {"artifact": artifact})


def test_a_patch(codec, reader):
    patch = [{"op": "replace", "path": "/payload/question", "value": "Dinner?"}]
    message = reader.open(codec.seal_update(ref_artifact="a1", based_on_revision=0, patch=patch).data)
    assert hc.apply(VOTE, message.change)["payload"]["question"] == "Dinner?"


def test_an_expiry(codec, reader):
    message = reader.open(codec.seal_expiry(ref_artifact="a1", revision=3).data)
    assert (message.type, message.artifact_id, message.revision) == ("artifact_expire", "a1", 3)


@settings(max_examples=80)
@given(card_pairs, st.none() | texts)
def test_any_card_and_its_change_arrive(pair, title):
    old, new = pair
    before = repr(pair)
    first = CODEC.open(CODEC.seal_artifact(old, title=title).data)
    assert (hc.dumps(first.artifact), first.title) == (hc.dumps(old), title)
    assert first.preview == hc.preview(old, title=title)
    if change := hc.diff(old, new):
        update = CODEC.open(CODEC.seal_update(ref_artifact=first.artifact_id, revision=1, **change).data)
        assert hc.dumps(hc.apply(first.artifact, update.change)) == hc.dumps(new)
    assert repr(pair) == before


@given(names, json_objects)
def test_any_response_arrives(action, values):
    message = CODEC.open(CODEC.seal_response(ref_artifact="a1", ref_action=action, values=values).data)
    assert (message.type, message.revision, message.ref_action) == ("artifact_response", 0, action)
    assert hc.dumps(message.values) == hc.dumps(values)


@pytest.mark.parametrize("form", [bytes, bytearray, memoryview, bytes.decode])
def test_open_takes_bytes_and_text(frame, reader, form):
    assert reader.open(form(frame.data)).type == hc.inspect(form(frame.data)).type == frame.type


def test_an_id_inside_a_payload_artifact_is_the_cards_id(codec):
    artifact = {**VOTE, "artifact_id": "a1"}
    assert codec.seal_artifact(artifact).artifact_id == "a1"
    assert problems(codec.seal_artifact, {**VOTE, "artifact_id": "a\n"}) == [("invalid_id", "/artifact_id")]
    mismatch = [("id_mismatch", "/artifact_id")]
    assert problems(codec.seal_artifact, artifact, artifact_id="a2") == mismatch
    assert problems(codec.seal_update, ref_artifact="a2", revision=1, artifact=artifact) == mismatch


def test_lifetime_as_a_timedelta_and_under_a_lower_limit(clock):
    limits = hc.Limits(max_lifetime=7200)
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="a", clock=clock, limits=limits)
    card = {"subtype": "reply", "payload": {}}
    assert hc.inspect(codec.seal_artifact(card, ttl=timedelta(hours=1)).data).expires_at == clock.now + 3600
    assert hc.inspect(codec.seal_artifact(card).data).expires_at == clock.now + 7200


@pytest.mark.parametrize(("ttl", "lives"), [(60, 60), (0.25, 1)])
def test_lifetime(codec, clock, ttl, lives):
    for options in ({"ttl": ttl}, {"expires_at": clock.now + ttl}):
        assert hc.inspect(codec.seal_artifact(FORM, **options).data).expires_at == clock.now + lives


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"artifact": card({"tag": "button"})}, "unknown_tag"),
        ({"artifact": {"blocks": []}}, "invalid_change"),
        ({"updates": {"job": SECRET}}, "wrong_type"),
        ({"updates": {"job": {"tag": "text"}}}, "invalid_change"),
        ({"updates": {"job": {"progress": float("nan")}}}, "not_finite"),
        ({"updates": {"job": {"label": "x" * 65_536}}}, "too_large"),
        ({"artifact": {"payload": {"v": nested(63)}}}, "too_deep"),
        ({"patch": [{"op": "move", "from": "/a", "path": "/b"}]}, "invalid_change"),
    ],
)
def test_a_change_is_checked_before_it_is_sealed(codec, change, code):
    assert refusal(codec.seal_update, ref_artifact="a1", based_on_revision=0, **change).code == code


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FORM, card_of_size(65_536)),
        (payload("reply"), payload("reply", v=nested(62))),
        (card({"tag": "divider", "key": "k"}), card({"tag": "divider", "key": "k", "v": nested(61)})),
    ],
)
def test_a_change_to_a_card_at_its_limit_arrives(codec, old, new):
    frame = codec.seal_update(ref_artifact="a1", revision=1, **hc.diff(old, new))
    assert hc.apply(old, codec.open(frame.data).change) == new


def test_the_depth_of_values(codec):
    options = {"ref_artifact": "a1", "ref_action": "go"}
    values = nested(64, key="k")
    assert codec.open(codec.seal_response(**options, values=values).data).values == values
    assert refusal(codec.seal_response, **options, values={"k": values}).code == "too_deep"


def test_the_frame_limit(key, codec):
    def seal(codec):
        return codec.seal_artifact(FORM, title="t" * 150_000).data

    size = len(data := seal(codec))
    exact, short = (
        hc.Codec(key, conversation_id="c1", sender_id="agent-1", limits=hc.Limits(max_frame_bytes=limit))
        for limit in (size, size - 1)
    )
    assert exact.open(seal(exact)).artifact == FORM
    assert refusal(seal, short).excess == refusal(short.open, data).excess == 1

    full = data.ljust(204_800)
    assert codec.open(full).artifact == FORM and hc.inspect(full).size == 204_800
    assert refusal(codec.open, full + b" ").excess == refusal(hc.inspect, full + b" ").excess == 1
    assert refusal(codec.seal_artifact, FORM, title="t" * 155_000).limit == 204_800
