"""The JavaScript module opens what the package seals, and the package opens its responses."""

import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from keys import readers
from keys.cast import ALICE, KEY, SEALERS, Chat, card, describe, refused

import hashee_codec as hc

AWKWARD = {
    "\uff01": [25.0, 0.00003, 2e-7, 1e21],
    "\U0001f680": "é\u2028\x7f\n",
    "2": None,
    "10": {"__proto__": 1},
}


@pytest.fixture(params=SEALERS)
def chat(request):
    return Chat(request.param)


def test_it_opens_every_type(chat, javascript):
    sender, ours, theirs = chat.codec(ALICE), chat.reader(readers.Python), chat.reader(javascript)
    app = {"subtype": "app", "artifact_id": 'ü"\\🚀', "payload": {"ui": "x", **AWKWARD, "pad": "x" * 60_000}}
    about = {"ref_artifact": "a1", "based_on_revision": 1}
    frames = [
        sender.seal_artifact(card(), title="Invoice", summary="März", forwardable=True),
        sender.seal_artifact(app),
        sender.seal_update(**about, updates={"approve": {"label": "Pay"}}),
        sender.seal_update(**about, artifact={"payload": AWKWARD}),
        sender.seal_update(**about, artifact=card()),
        sender.seal_update(**about, patch=[{"op": "remove", "path": "/blocks/0"}]),
        sender.seal_response(ref_artifact="a1", ref_action="approve", values=AWKWARD),
        sender.seal_expiry(ref_artifact="a1", revision=2**53 - 1),
    ]
    for frame in frames:
        assert theirs.open(frame.data) == ours.open(frame.data)
    assert theirs.open(frames[1].data)["artifact"] == app


def test_it_gives_the_header(javascript, node):
    data = Chat("key").codec(ALICE).seal_artifact(card()).data
    header = json.loads(data)
    del header["encrypted_payload"]
    assert node.call("open", javascript(describe(KEY)).party, data)["header"] == header


def test_its_responses_open_and_are_canonical_and_padded(chat, javascript):
    data = chat.reader(javascript).respond('ü"\\🚀', AWKWARD, revision=3)
    message = chat.codec(ALICE).open(data)
    assert (message.sender_id, message.artifact_id, message.revision) == ("bob", 'ü"\\🚀', 3)
    assert (message.ref_action, message.values) == ("approve", AWKWARD)
    assert hc.dumps(hc.loads(data)) == data
    assert len(base64.b64decode(json.loads(data)["encrypted_payload"])) == 12 + 256 + 16


def test_its_responses_always_say_what_was_shown(chat, javascript, node):
    alice, bob = chat.codec(ALICE), chat.reader(javascript)
    data = alice.seal_artifact(card(), title="Invoice", artifact_id="a1").data
    assert alice.open(bob.respond(card=bob.card(data))).shown == alice.open(data).shown
    with refused("invalid_argument", match="card"):
        node.call("sealResponse", bob.party, {"refArtifact": "a1", "refAction": "approve"})


def test_an_outbox_takes_a_long_run_of_its_responses(javascript):
    """More than the Outbox keeps records of, so that it relies on `sequence`."""
    outbox, bob = hc.Outbox(Chat("key").codec(ALICE)), javascript(describe(KEY))
    shown = bob.card(outbox.send(card(), artifact_id="a1", responses="many").data)
    notes = [{"note": str(number)} for number in range(80)]
    assert [outbox.receive(bob.respond("a1", note, card=shown)).values for note in notes] == notes


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("invalid_argument", {"artifact_id": ""}),
        ("invalid_argument", {"revision": -1}),
        ("wrong_type", {"values": [1]}),
        ("too_large", {"values": {"note": "x" * 160_000}}),
    ],
)
def test_both_refuse_the_same_responses(make_reader, code, arguments):
    with refused(code):
        make_reader(describe(KEY)).respond(**arguments)


def test_both_refuse_another_senders_name_and_a_short_key(make_reader):
    with refused("invalid_argument"):
        make_reader({**describe(ALICE), "sender_id": "bob"})
    with refused("invalid_key"):
        make_reader({**describe(KEY), "key": "00" * 16})


SCALARS = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text()


@settings(max_examples=100)
@given(
    st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12)
)
def test_canonical_bytes_agree(node, value):
    source = f"JSON.parse({json.dumps(json.dumps(value))})"
    assert node.call("canonical", source).encode() == hc.dumps(value)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("[NaN]", "not_finite"),
        ("{a: undefined}", "unsupported_type"),
        ("[, 1]", "unsupported_type"),
        ("new Map()", "unsupported_type"),
        (r"{'\ud83d': 1}", "lone_surrogate"),
    ],
)
def test_canonical_drops_nothing_in_silence(node, source, code):
    with refused(code):
        node.call("canonical", source)
