"""Who a signed frame can come from. Each test runs on the package and on the JavaScript module."""

import base64
import json
import os

import pytest
from keys import forge
from keys.cast import (
    ALICE,
    ALICE_PHONE,
    BOB,
    CAROL,
    EVE,
    KEY,
    MEMBERS,
    SIGNED,
    Chat,
    answer,
    describe,
    refused,
)

import hashee_codec as hc

OPENED = {"ref_action": "approve", "values": {}}


@pytest.fixture(params=SIGNED)
def chat(request):
    return Chat(request.param, [*MEMBERS, ALICE_PHONE.public])


@pytest.fixture
def bob(chat, make_reader):
    return chat.reader(make_reader)


def forged(chat, **options):
    """A frame under the right key, so that only the signature stands in its way."""
    if chat.kind == "group":
        return forge.frame(forge.newest_secret(chat.admin), epoch=1, **options)
    return forge.frame(to=chat.members, **options)


@pytest.mark.parametrize("device", [ALICE, ALICE_PHONE, BOB, CAROL], ids=lambda device: device.id)
def test_each_device_speaks_for_its_owner(chat, bob, device):
    assert bob.open(forged(chat, by=device)) == bob.open(answer(chat.sealer(device))) == OPENED


def test_an_outsider_cannot_write(chat, bob):
    with refused("cannot_open"):
        bob.open(forged(chat, by=EVE))


def test_an_outsider_cannot_write_under_a_members_id(chat, bob):
    with refused("cannot_open"):
        bob.open(forged(chat, by=hc.Identity.generate("alice")))


def test_an_outsider_cannot_read(chat, make_reader):
    with refused("wrong_key"):
        chat.reader(make_reader, EVE).open(answer(chat.sealer(ALICE)))


@pytest.mark.parametrize("signer", [CAROL, ALICE], ids=["as her own device", "as the other's device"])
def test_a_member_cannot_sign_in_anothers_name(chat, bob, signer):
    with refused("cannot_open"):
        bob.open(forged(chat, by=CAROL, sender_id="alice", signer=signer.public.device_id))


def test_a_member_cannot_claim_anothers_frame(chat, bob):
    taken = forge.edited(answer(chat.sealer(ALICE)), sender_id="carol", signer=CAROL.public.device_id)
    with refused("cannot_open"):
        bob.open(forge.signed(taken, CAROL))


@pytest.mark.parametrize("stripped", [["signature"], ["signer"], ["signature", "signer"]], ids=" and ".join)
def test_a_stripped_signature(chat, bob, stripped):
    with refused("cannot_open"):
        bob.open(forge.edited(answer(chat.sealer(ALICE)), **dict.fromkeys(stripped)))


def test_a_frame_that_was_never_signed(chat, bob):
    with refused("cannot_open"):
        bob.open(forged(chat, sender_id="alice"))


def test_a_signature_has_one_spelling(chat, bob):
    data = answer(chat.sealer(ALICE))
    text = json.loads(data)["signature"]
    raw = base64.b64decode(text)
    order = 2**252 + 27742317777372353535851937790883648493
    unreduced = raw[:32] + (int.from_bytes(raw[32:], "little") + order).to_bytes(32, "little")
    stray_bits = text[:-3] + chr(ord(text[-3]) + 1) + "=="
    for other in [forge.b64(unreduced), stray_bits, text.rstrip("="), forge.b64(raw + b"\0"), "AAAA"]:
        with refused("cannot_open"):
            bob.open(forge.edited(data, signature=other))


def test_the_signature_covers_every_field(chat, bob):
    data = answer(chat.sealer(ALICE))
    other = json.loads(answer(chat.sealer(ALICE)))
    changes = {"artifact_id": "a2", "revision": 1, "key_id": "0" * 64, "epoch": 2}
    changes |= {name: other[name] for name in ["encrypted_payload", "signature"]}
    changes |= {"signer": ALICE_PHONE.public.device_id, "wraps": {}}
    for name, value in changes.items():
        with refused("cannot_open"):
            bob.open(forge.edited(data, **{name: value}))


def test_a_relay_may_respace_and_reorder(chat, bob):
    frame = json.loads(answer(chat.sealer(ALICE)), object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    assert bob.open(json.dumps(frame, indent=2)) == OPENED


def test_a_shared_key_takes_no_signature(make_reader):
    bob = make_reader(describe(KEY))
    assert bob.open(forge.frame(KEY.export())) == OPENED
    with refused("cannot_open"):
        bob.open(forge.frame(KEY.export(), by=ALICE))
    with refused("wrong_key"):
        bob.open(forge.frame(os.urandom(32), by=ALICE, to=MEMBERS))


def test_every_failed_proof_reads_the_same(chat):
    good = answer(chat.sealer(ALICE))
    bad_tag = forge.signed(forge.edited(good, encrypted_payload=forge.b64(bytes(40))), ALICE)
    messages = set()
    for data in [
        forged(chat, by=EVE),
        forge.edited(good, signature=None),
        forge.edited(good, revision=1),
        bad_tag,
    ]:
        with refused("cannot_open", hc.OpenError) as caught:
            chat.codec(BOB).open(data)
        assert caught.value.__context__ is None
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_the_sender_is_the_identity(chat):
    sealer = chat.sealer(BOB)
    assert hc.Codec(sealer, conversation_id="c1").sender_id == "bob"
    with refused("invalid_argument", match="sender_id"):
        hc.Codec(sealer, conversation_id="c1", sender_id="alice")
    with refused("invalid_argument", match="sender_id"):
        sealer.sealing_key("c1", "alice")
