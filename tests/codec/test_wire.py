"""The bytes of a frame, read and written with plain `cryptography` calls."""

import base64
import json

import pytest
import rfc8785
from core import FORM, SECRET, ByHand, card, nested, refusal

import hashee_codec as hc


def test_headers(frames, by_hand, clock):
    common = {"format": "hashee-codec/1", "conversation_id": "c1", "sender_id": "agent-1"}
    common |= {"artifact_id": "a1", "revision": 2, "key_id": by_hand.key_id}
    first = {"revision": 0, "subtype": "form", "forwardable": False, "expires_at": clock.now + 30 * 86_400}
    assert {kind: by_hand.open(frame.data)[0] for kind, frame in frames.items()} == {
        "artifact": {**common, "type": "artifact", **first},
        "long": {**common, "type": "artifact", **first, "artifact_id": "a3"},
        "updates": {**common, "type": "artifact_update", "based_on_revision": 1},
        "whole": {**common, "type": "artifact_update", "subtype": "form"},
        "response": {**common, "type": "artifact_response"},
        "expiry": {**common, "type": "artifact_expire"},
    }


def test_inspect_shows_the_header(frame, by_hand):
    fields, _ = by_hand.open(frame.data)
    absent = dict.fromkeys(["subtype", "forwardable", "expires_at", "based_on_revision"])
    header = hc.inspect(frame.data)
    assert {name: getattr(header, name) for name in absent | fields} == absent | fields


def test_an_artifacts_plaintext_is_what_encode_returns(frames, by_hand):
    assert by_hand.open(frames["artifact"].data)[1] == hc.encode(FORM, title=SECRET, summary=SECRET)


def test_a_frame_is_canonical_and_shows_no_content(frame, reader):
    assert frame.data == rfc8785.dumps(json.loads(frame.data))
    sealed = base64.b64decode(json.loads(frame.data)["encrypted_payload"])
    shown = f"{frame.data} {sealed} {frame!r} {reader.open(frame.data)!r} {hc.inspect(frame.data)!r}"
    assert SECRET not in shown and "Project name" not in shown


@pytest.mark.parametrize("name", ['a"b\\c', "é字🚀\u2028", "x" * 255, "字" * 85])
def test_ids_that_need_care_in_json(key, name):
    codec = hc.Codec(key, conversation_id=name, sender_id=name)
    data = codec.seal_artifact(FORM, artifact_id=name).data
    header, _ = ByHand(key, name).open(data)
    assert data == rfc8785.dumps(json.loads(data))
    assert header["conversation_id"] == header["sender_id"] == codec.open(data).artifact_id == name


@pytest.mark.parametrize("last", ["x", '"', "\\", "\x7f", "é"], ids=ascii)
def test_ids_of_every_length(codec, last):
    for length in range(256 - len(last.encode())):
        name = "x" * length + last
        assert codec.open(codec.seal_expiry(ref_artifact=name, revision=1).data).artifact_id == name


@pytest.mark.parametrize("name", [b"", b"x" * 256, b"a\x01", b"a\xff"])
def test_an_id_that_could_not_have_been_sealed_is_refused(codec, name):
    data = codec.seal_expiry(ref_artifact="the id", revision=1).data.replace(b"the id", name)
    with pytest.raises(hc.OpenError) as caught:
        hc.inspect(data)
    assert caught.value.code == "malformed_frame"


def test_the_largest_revision(codec, by_hand):
    data = codec.seal_expiry(ref_artifact="a1", revision=2**53 - 1).data
    assert by_hand.open(data)[0]["revision"] == codec.open(data).revision == 2**53 - 1


def test_a_responses_length_does_not_tell_approve_from_deny(codec, by_hand):
    def seal(action):
        return codec.seal_response(ref_artifact="a1", ref_action=action).data

    assert len(seal("approve")) == len(seal("deny"))
    for length in range(1, 600):
        _, plaintext = by_hand.open(seal("x" * length))
        content = rfc8785.dumps(json.loads(plaintext))
        assert plaintext == content + b" " * (-len(content) % 256)


def test_a_frame_sealed_by_hand_opens(frame, by_hand, reader):
    header, plaintext = by_hand.open(frame.data)
    ours, theirs = reader.open(frame.data), reader.open(by_hand.seal(header, json.loads(plaintext)))
    for name in ("type", "artifact", "title", "summary", "preview", "change", "ref_action", "values"):
        assert getattr(ours, name) == getattr(theirs, name)


def test_a_later_versions_card_opens(frames, by_hand, reader):
    header, _ = by_hand.open(frames["artifact"].data)
    artifact = card({"tag": "chart"}, subtype="survey")
    data = by_hand.seal({**header, "subtype": "survey"}, {"artifact": artifact})
    assert reader.open(data).artifact == artifact


def with_id(artifact_id):
    return {"artifact": {"subtype": "form", "payload": {}, "artifact_id": artifact_id}}


ANSWER = {"ref_action": "go", "sequence": 1, "values": {}}


@pytest.mark.parametrize(
    ("kind", "plaintext", "cause"),
    [
        ("artifact", b"", "not valid JSON"),
        ("artifact", b'{"title":"%s"' % SECRET.encode(), "not valid JSON"),
        ("artifact", b'"\xff"', "UTF-8"),
        ("artifact", [SECRET], "artifact"),
        ("artifact", {"artifact": card({"tag": "text", "content": [SECRET]})}, "/blocks/0/content"),
        ("artifact", {"artifact": card(*[{"tag": "divider"}] * 17)}, "17 blocks"),
        ("artifact", {"artifact": {**FORM, "x": "x" * 65_536}}, "65,536"),
        ("artifact", {"artifact": {**FORM, "x": nested(64)}}, "nesting"),
        ("artifact", {"artifact": FORM, "title": [SECRET]}, "title"),
        ("artifact", {"artifact": {**FORM, "subtype": "result"}}, '"subtype" disagrees'),
        ("artifact", {"artifact": FORM, "forwardable": True}, '"forwardable" disagrees'),
        ("artifact", with_id(SECRET), '"artifact_id" disagrees'),
        ("whole", {"updates": {}}, "artifact"),
        ("whole", with_id(SECRET), '"artifact_id" disagrees'),
        ("updates", {"artifact": FORM}, '"subtype" disagrees'),
        ("updates", {}, "a change is"),
        ("updates", {"updates": {}, "patch": []}, "a change is"),
        ("updates", {"updates": {"k": SECRET}}, "/updates/k"),
        ("updates", {"updates": {"k": {"id": 2**64 + 1}}}, "as a string"),
        ("updates", {"patch": [{"op": "copy", "path": ""}]}, "/patch/0/op"),
        ("response", {**ANSWER, "ref_action": ""}, "ref_action"),
        ("response", {**ANSWER, "ref_action": None}, "ref_action"),
        ("response", {**ANSWER, "values": [SECRET]}, "values"),
        ("response", {**ANSWER, "values": {"id": 2**53 + 1}}, "as a string"),
        ("response", {**ANSWER, "values": nested(65, key="k")}, "nesting"),
        ("response", {**ANSWER, "sequence": -1}, "sequence"),
        ("expiry", [], "object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_authentic_frame_with_wrong_content(frames, by_hand, reader, kind, plaintext, cause):
    header, _ = by_hand.open(frames[kind].data)
    error = refusal(reader.open, by_hand.seal(header, plaintext))
    assert isinstance(error, hc.OpenError) and error.code == "invalid_content"
    assert cause in str(error)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("artifact", {"revision": 1}),
        ("artifact", {"based_on_revision": 0}),
        ("artifact", {"title": "in the clear"}),
        ("updates", {"revision": 0}),
        ("updates", {"based_on_revision": 2}),
        ("response", {"subtype": "form"}),
        ("expiry", {"revision": 0}),
    ],
    ids=str,
)
def test_an_authentic_frame_with_a_header_that_no_codec_writes(frames, by_hand, reader, kind, fields):
    header, plaintext = by_hand.open(frames[kind].data)
    assert refusal(reader.open, by_hand.seal(header | fields, plaintext)).code == "malformed_frame"


def test_a_patch_without_its_base(frames, by_hand, reader):
    header, _ = by_hand.open(frames["updates"].data)
    del header["based_on_revision"]
    assert "based_on_revision" in str(refusal(reader.open, by_hand.seal(header, {"patch": []})))
