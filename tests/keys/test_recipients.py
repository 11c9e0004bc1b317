import json
import os

import pytest
from keys import forge
from keys.cast import ALICE, BOB, CAROL, EVE, MEMBERS, Chat, answer, card, codec, describe, refused

import hashee_codec as hc

SEALER = hc.Recipients(ALICE, MEMBERS)


@pytest.fixture
def bob(make_reader):
    return make_reader(describe(BOB))


def test_each_frame_has_its_own_key_wrapped_for_every_device():
    frames = [json.loads(answer(SEALER)) for _ in range(3)]
    assert len({frame["key_id"] for frame in frames}) == 3
    assert frames[0]["wraps"].keys() == {device.device_id for device in MEMBERS}


def test_a_wrap_moved_by_the_relay(bob):
    first, second = answer(SEALER), answer(SEALER)
    with refused("cannot_open"):
        bob.open(forge.edited(first, wraps=json.loads(second)["wraps"]))


@pytest.mark.parametrize(
    "made_for",
    [{"by": ALICE}, {"by": CAROL, "epoch": 1}, {"by": CAROL, "key_id": "0" * 64}],
    ids=["another sender", "a grant", "another key_id"],
)
def test_a_wrap_moved_by_a_member_who_knows_its_secret(bob, made_for):
    secret = os.urandom(32)

    def with_wraps_of(**options):
        return forge.frame(
            secret, by=CAROL, wraps=json.loads(forge.frame(secret, to=MEMBERS, **options))["wraps"]
        )

    assert bob.open(with_wraps_of(by=CAROL))["ref_action"] == "approve"
    with refused("cannot_open"):
        bob.open(with_wraps_of(**made_for))


def test_a_wrap_moved_between_conversations(bob):
    secret = os.urandom(32)
    elsewhere = forge.frame(
        secret, by=CAROL, to=MEMBERS, conversation_id="c2", key_id=forge.derive(secret)[1]
    )
    with refused("cannot_open"):
        bob.open(forge.frame(secret, by=CAROL, wraps=json.loads(elsewhere)["wraps"]))


def test_different_keys_under_one_key_id(bob):
    """The payload does open under Bob's secret, so only the comparison of key_id refuses it."""
    for_alice, for_bob = os.urandom(32), os.urandom(32)
    data = forge.frame(
        for_bob, by=CAROL, to=MEMBERS, key_id=forge.derive(for_alice)[1], wrapped={ALICE.public: for_alice}
    )
    with refused("cannot_open"):
        bob.open(data)


@pytest.mark.parametrize(
    "wrap",
    ["not base64", forge.b64(bytes(80)), forge.b64(b"\x09" * 80), forge.b64(b"\x09" * 79)],
    ids=["not base64", "small order", "noise", "short"],
)
def test_a_wrap_that_does_not_open(bob, wrap):
    with refused("cannot_open"):
        bob.open(forge.frame(by=CAROL, wraps={BOB.public.device_id: wrap}))


def test_frames_for_others(bob):
    group = Chat("group").admin
    for data in [forge.frame(by=CAROL), answer(hc.Recipients(ALICE, [CAROL.public])), answer(group)]:
        with refused("wrong_key"):
            bob.open(data)


def test_a_removed_member_neither_reads_nor_writes(make_reader):
    remaining = [ALICE.public, BOB.public]
    with refused("wrong_key"):
        make_reader(describe(CAROL)).open(answer(hc.Recipients(ALICE, remaining)))
    with refused("cannot_open"):
        make_reader(describe(BOB, remaining)).open(answer(hc.Recipients(CAROL, MEMBERS)))


def test_one_sealer_serves_many_conversations():
    other = hc.Codec(SEALER, conversation_id="c2")
    data = other.seal_artifact(card()).data
    assert other.open(data).artifact == card()
    with refused("wrong_conversation"):
        codec(SEALER).open(data)


def test_100_devices_and_the_largest_card_fit_a_frame():
    devices = [hc.Identity.generate(f"user-{number}") for number in range(100)]
    members = [device.public for device in devices]
    artifact = {"subtype": "info", "payload": {"body": "x" * 65_400}}
    data = codec(hc.Recipients(devices[0], members)).seal_artifact(artifact).data
    assert codec(hc.Recipients(devices[-1], members)).open(data).artifact == artifact
    with refused("too_many_devices", hc.LimitError):
        hc.Recipients(EVE, members)


def test_narrowing_keeps_the_roster():
    narrowed = SEALER.only(BOB.public)
    assert json.loads(answer(narrowed))["wraps"].keys() == {BOB.public.device_id}
    assert narrowed.fingerprint == SEALER.fingerprint
    assert repr(narrowed) == "<Recipients as 'alice', 3 devices>"
    for stranger in [EVE.public, BOB, "bob"]:
        with refused("invalid_argument"):
            SEALER.only(stranger)
