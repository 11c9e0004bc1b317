"""A wrong argument to any public call gets a CodecError that names it and does not quote it."""

import uuid

import pytest
from core import FORM, SECRET, refusal

import hashee_codec as hc

KEY = hc.Key.generate()
CODEC = hc.Codec(KEY, conversation_id="c1", sender_id="agent-1")
DATA = CODEC.seal_artifact(FORM).data
CARD = {"ref_artifact": "a1", "revision": 1, "conversation_id": "c1"}
WORDS = {"title": "T", "summary": "S"}
LIMITS = {"limits": hc.Limits()}

# Every argument of every call, each with a right value.
CALLS = [
    (hc.dumps, {"default": str, **LIMITS}, [0]),
    (hc.loads, {"data": "0", **LIMITS}, []),
    (hc.validate, {"artifact": FORM, "strict": True, **LIMITS}, []),
    (hc.preview, {"artifact": FORM, **WORDS, "max_bytes": 9, **LIMITS}, []),
    (hc.encode, {"artifact": FORM, **WORDS, "forwardable": True, **LIMITS}, []),
    (hc.decode, {"data": hc.encode(FORM), **LIMITS}, []),
    (hc.diff, {"old": FORM, "new": FORM, "compact": False, **LIMITS}, []),
    (hc.apply, {"old": FORM, "change": {}, **LIMITS}, []),
    (hc.inspect, {"data": DATA, **LIMITS}, []),
    (hc.Codec, {"sealer": KEY, "conversation_id": "c", "sender_id": "s", "clock": float, **LIMITS}, []),
    (CODEC.open, {"data": DATA}, []),
    (CODEC.seal_artifact, {"artifact": FORM, **WORDS, "forwardable": True, "artifact_id": "a", "ttl": 9}, []),
    (CODEC.seal_artifact, {"artifact": FORM, "expires_at": 2**36, "conversation_id": "c1"}, []),
    (CODEC.seal_update, {**CARD, "based_on_revision": 0, "updates": {}}, []),
    (CODEC.seal_update, {**CARD, "artifact": FORM}, []),
    (CODEC.seal_update, {**CARD, "based_on_revision": 0, "patch": []}, []),
    (CODEC.seal_response, {**CARD, "ref_action": "go", "values": {}}, []),
    (CODEC.seal_expiry, CARD, []),
]
WRONG = [object(), [SECRET], {"k": {SECRET}}, SECRET.encode(), SECRET + "\ud83d", -1, float("nan"), 1j]


@pytest.mark.parametrize(
    ("call", "options", "args", "name"),
    [pytest.param(*row, name, id=f"{row[0].__name__}-{name}") for row in CALLS for name in row[1]],
)
def test_wrong_types(call, options, args, name):
    call(*args, **options)
    for value in WRONG:
        error = refusal(call, *args, **{**options, name: value})
        assert error.code != "invalid_argument" or name in str(error)


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (hc.Codec, {"sealer": hc.Key, "conversation_id": "c"}),
        (hc.Codec, {"sealer": KEY.export(), "conversation_id": "c"}),
        *[(hc.Codec, {"sealer": KEY, "conversation_id": c}) for c in (None, "", "a\n", "x" * 256, "字" * 86)],
        *[(CODEC.seal_artifact, {"artifact": FORM, "ttl": ttl}) for ttl in (0, True, "60", float("inf"))],
        (CODEC.seal_artifact, {"artifact": FORM, "expires_at": 1}),
        (CODEC.seal_artifact, {"artifact": FORM, "expires_at": 1.9e12}),  # milliseconds
        (CODEC.seal_artifact, {"artifact": FORM, "ttl": 9, "expires_at": 2**36}),
        (CODEC.seal_artifact, {"artifact": FORM, "forwardable": 1}),
        (CODEC.seal_update, CARD),
        (CODEC.seal_update, {**CARD, "updates": {}, "artifact": FORM}),
        (CODEC.seal_update, {**CARD, "patch": []}),
        (CODEC.seal_update, {**CARD, "based_on_revision": 1, "updates": {}}),
        *[(CODEC.seal_update, {**CARD, "revision": n, "updates": {}}) for n in (None, 0, True, 1.0, 2**53)],
        (CODEC.seal_response, {**CARD, "ref_action": ""}),
        (CODEC.seal_expiry, {**CARD, "revision": 0}),
        (hc.Codec(KEY, conversation_id="c1").seal_expiry, CARD),
    ],
)
def test_wrong_values(call, options):
    assert refusal(call, **options).code == "invalid_argument"


@pytest.mark.parametrize("now", [None, "1", -1, float("nan"), float("inf"), 2**70])
def test_a_clock_that_gives_no_time(now):
    codec = hc.Codec(KEY, conversation_id="c1", sender_id="agent-1", clock=lambda: now)
    assert "clock" in str(refusal(codec.seal_artifact, FORM))


def test_options_for_another_conversation():
    assert refusal(CODEC.seal_artifact, FORM, conversation_id="c2").code == "wrong_conversation"


def test_an_id_may_be_a_uuid():
    name = uuid.UUID(int=1)
    codec = hc.Codec(KEY, conversation_id=name, sender_id=name)
    message = codec.open(codec.seal_artifact(FORM, artifact_id=name, conversation_id=str(name)).data)
    assert message.conversation_id == message.sender_id == message.artifact_id == str(name)
