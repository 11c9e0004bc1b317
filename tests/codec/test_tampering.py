"""A relay may re-space and reorder a frame. Any other edit is refused."""

import base64
import json
import string

import pytest
from core import FORM, SECRET, refusal

import hashee_codec as hc


def edited(frame, **fields):
    return json.dumps(json.loads(frame.data) | fields)


def opens(reader, data):
    try:
        reader.open(data)
    except hc.OpenError:
        return False
    return True


def test_every_changed_byte_is_refused(frame, reader):
    data = frame.data
    for at, byte in enumerate(data):
        for other in {*[byte ^ (1 << bit) for bit in range(8)], *b' "0=A'} - {byte}:
            assert not opens(reader, data[:at] + bytes([other]) + data[at + 1 :]), (at, other)


def test_every_lost_byte_and_every_cut_is_refused(frame, reader):
    for at in range(len(frame.data)):
        assert not opens(reader, frame.data[:at]), at
        assert not opens(reader, frame.data[:at] + frame.data[at + 1 :]), at


def test_every_added_byte_is_refused(frame, reader):
    for at in range(len(frame.data) + 1):
        for byte in (b"0", b",", b"\x00"):
            assert not opens(reader, frame.data[:at] + byte + frame.data[at:]), (at, byte)


def test_a_respaced_reordered_or_reescaped_frame_opens(frame, reader):
    fields = json.loads(frame.data)
    text = json.dumps(dict(reversed(fields.items())), indent=2)
    text = text.replace("/", "\\/").replace("agent", "\\u0061gent").replace("\n", "\r\n")
    assert reader.open(text).sender_id == "agent-1"
    assert opens(reader, frame.data.replace(b"A", b"\\u0041"))


@pytest.mark.parametrize(
    "fields",
    [
        {"sender_id": "agent-2"},
        {"artifact_id": "a2"},
        {"subtype": "result"},
        {"forwardable": True},
        {"expires_at": 1},
        {"epoch": 1},
    ],
    ids=str,
)
def test_an_edited_header_passes_inspect_and_fails_open(frames, reader, fields):
    data = edited(frames["artifact"], **fields)
    assert {name: getattr(hc.inspect(data), name) for name in fields} == fields
    assert refusal(reader.open, data).code == "cannot_open"


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")], ids=["canonical", "spaced"])
def test_no_field_can_be_dropped_nulled_or_given_another_type(frame, separators):
    fields = json.loads(frame.data)
    for name in fields:
        edits = [fields | {name: value} for value in (None, [], {}, -1, 1.5, 2**53, 2**64, "", "a\n")]
        if name != "based_on_revision" and (name, frame.type) != ("subtype", "artifact_update"):
            edits.append({other: fields[other] for other in fields if other != name})
        for edit in edits:
            assert isinstance(refusal(hc.inspect, json.dumps(edit, separators=separators)), hc.OpenError)


@pytest.mark.parametrize(("kind", "name"), [("updates", "based_on_revision"), ("whole", "subtype")])
def test_an_optional_field_cannot_be_dropped(frames, reader, kind, name):
    fields = json.loads(frames[kind].data)
    del fields[name]
    assert refusal(reader.open, hc.dumps(fields)).code == "cannot_open"


def test_a_payload_cannot_move_to_another_header(frames, reader):
    for source in frames.values():
        moved = json.loads(source.data)["encrypted_payload"]
        for target in frames.values():
            assert opens(reader, edited(target, encrypted_payload=moved)) == (source is target)


@pytest.mark.parametrize("name", ["encrypted_payload", "\\u0065ncrypted_payload"])
def test_of_two_payloads_the_last_counts_as_in_json_parse(frames, reader, name):
    data = frames["long"].data.decode()
    other = f'"{name}":"{"A" * 64}"'
    assert opens(reader, "{" + other + "," + data[1:])
    assert not opens(reader, data[:-1] + "," + other + "}")


@pytest.mark.parametrize("length", [0, 3000])
def test_only_canonical_base64_is_read(codec, reader, length):
    frame = codec.seal_update(ref_artifact="a1", revision=1, updates={"kk" + "k" * length: {}})
    text = json.loads(frame.data)["encrypted_payload"]
    alphabet = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    body = text.rstrip("=")
    stray_bits = body[:-1] + alphabet[alphabet.index(body[-1]) + 1] + text[len(body) :]
    assert base64.b64decode(stray_bits) == base64.b64decode(text)
    for other in (stray_bits, body, text + "=", text[:8] + "\n" + text[8:], "é" + text[1:], "AAAA"):
        assert refusal(reader.open, edited(frame, encrypted_payload=other)).code == "malformed_frame"


def test_another_key_is_told_apart_from_damage(frame):
    stranger = hc.Codec(hc.Key.generate(), conversation_id="c1")
    assert refusal(stranger.open, frame.data).code == "wrong_key"


def test_another_conversations_frame_is_refused_even_when_relabelled(key, frame):
    other = hc.Codec(key, conversation_id="c2", sender_id="agent-1")
    key_id = hc.inspect(other.seal_artifact(FORM).data).key_id
    assert refusal(other.open, frame.data).code == "wrong_conversation"
    assert refusal(other.open, edited(frame, conversation_id="c2")).code == "wrong_key"
    assert refusal(other.open, edited(frame, conversation_id="c2", key_id=key_id)).code == "cannot_open"


def test_a_later_format_is_named(frame, reader):
    assert refusal(reader.open, edited(frame, format="hashee-codec/2")).code == "unknown_format"


@pytest.mark.parametrize(
    "data", [b"", b"null", b"[]", b"{}", b"\xff", "\ud83d", SECRET, json.dumps(FORM), b"[" * 100_000], ids=len
)
def test_what_is_no_frame(reader, data):
    for call in (reader.open, hc.inspect):
        error = refusal(call, data)
        assert isinstance(error, hc.OpenError) and error.code == "malformed_frame"
