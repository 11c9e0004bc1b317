import copy
import itertools
import json
import pickle
from uuid import uuid4

import pytest
from keys import forge
from keys.cast import ALICE, ALICE_PHONE, BOB, CAROL, MEMBERS, Chat, answer, codec, describe, group, refused

import hashee_codec as hc


def test_an_identity_survives_export():
    again = hc.Identity.load(ALICE.export())
    assert (again.id, again.public, again.fingerprint) == ("alice", ALICE.public, ALICE.fingerprint)
    assert codec(hc.Recipients(again, MEMBERS)).open(answer(hc.Recipients(BOB, MEMBERS))).sender_id == "bob"
    assert codec(hc.Recipients(BOB, MEMBERS)).open(answer(hc.Recipients(again, MEMBERS))).sender_id == "alice"


def test_a_public_identity_is_a_value():
    copies = [hc.PublicIdentity.load(ALICE.public.export()), pickle.loads(pickle.dumps(ALICE.public))]
    assert {*copies, copy.deepcopy(ALICE.public)} == {ALICE.public}
    assert ALICE.public not in [ALICE_PHONE.public, "alice", ALICE]
    assert repr(ALICE.public) == f"<PublicIdentity 'alice' {ALICE.public.device_id}>"


def test_identities_are_immutable():
    names = {
        ALICE: ["id", "public", "other"],
        ALICE.public: ["id", "x25519", "ed25519", "device_id", "other"],
    }
    for identity in names:
        for name in names[identity]:
            with pytest.raises(AttributeError):
                setattr(identity, name, "eve")


@pytest.mark.parametrize("kind", [hc.PublicIdentity, hc.Identity, hc.Recipients, hc.Group])
def test_an_object_made_by_new_alone_has_no_fingerprint(kind):
    assert not hasattr(kind.__new__(kind), "fingerprint")


def test_fingerprints_are_those_of_the_format():
    digest = forge.fingerprint(ALICE.public)
    assert ALICE.fingerprint.split() == [digest[at : at + 4] for at in range(0, 64, 4)]
    assert ALICE.public.device_id == digest[:32]
    for sealer in [hc.Recipients(BOB, [CAROL.public, ALICE.public]), group(ALICE)]:
        assert bytes.fromhex(sealer.fingerprint) == forge.roster_hash(MEMBERS)
        assert set(sealer.members) == set(MEMBERS)


def test_private_keys_stay_out_of_reprs_attributes_and_pickles():
    admin = Chat("group").admin
    assert repr(ALICE) == f"<Identity 'alice' {ALICE.public.device_id}>"
    for holder in [ALICE, hc.Recipients(ALICE, MEMBERS), admin, admin.sealing_key("c1", "alice")]:
        shown = [getattr(holder, name) for name in dir(holder) if not name.startswith("__")]
        kinds = {type(value) for value in shown if not callable(value)}
        assert kinds <= {str, int, tuple, type(None), hc.PublicIdentity}
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError):
                pickle.dumps(holder, protocol)


@pytest.mark.parametrize("kind", [hc.Identity, hc.PublicIdentity])
@pytest.mark.parametrize("raw", [b"\x09" * 31, b"\x09" * 33, "9" * 32, None])
def test_a_key_is_32_bytes(kind, raw):
    for keys in [(raw, BOB.public.ed25519), (BOB.public.x25519, raw)]:
        with refused("invalid_key"):
            kind("bob", *keys)


@pytest.mark.parametrize("name", ["", "a\nb", "é" * 128, 7, None])
def test_an_identity_needs_an_id(name):
    with refused("invalid_argument"):
        hc.Identity.generate(name)


def test_a_roster_refuses_a_repeated_key(make_reader):
    other = hc.Identity.generate("eve").public
    for twin in [
        BOB.public,
        hc.PublicIdentity("eve", BOB.public.x25519, other.ed25519),
        hc.PublicIdentity("eve", other.x25519, BOB.public.ed25519),
    ]:
        for admin in [None, "alice"]:
            with refused("repeated_key"):
                make_reader(describe(ALICE, [*MEMBERS, twin], admin=admin))


@pytest.mark.parametrize("members", [None, BOB.public, [BOB], "bob", [BOB.public.export()]], ids=type)
def test_members_are_public_identities(members):
    with refused("invalid_argument", match="PublicIdentity"):
        hc.Recipients(ALICE, members)


def test_me_is_an_identity():
    with refused("invalid_argument", match="Identity"):
        hc.Recipients(ALICE.public, MEMBERS)


def test_an_endless_roster_is_refused():
    with refused("too_many_devices"):
        hc.Recipients(ALICE, itertools.repeat(BOB.public))


STATE = json.loads(ALICE.export())["state"]
BAD_EXPORTS = {
    "empty": ("damaged_state", b""),
    "cut short": ("damaged_state", ALICE.export()[:-9]),
    "not an object": ("damaged_state", b"[]"),
    "edited": ("damaged_state", ALICE.export().replace(b'"alice"', b'"alicf"')),
    "short key": ("damaged_state", forge.exported("identity", {**STATE, "x25519": "AAAA"})),
    "no id": ("damaged_state", forge.exported("identity", {**STATE, "id": ""})),
    "deep": ("damaged_state", ALICE.export().replace(b'"alice"', b"[" * 1021 + b"]" * 1021)),
    "public": ("foreign_state", ALICE.public.export()),
    "later": ("unknown_format", ALICE.export().replace(b"identity/1", b"identity/2")),
}


@pytest.mark.parametrize(("code", "data"), BAD_EXPORTS.values(), ids=BAD_EXPORTS)
def test_a_bad_export(make_reader, code, data):
    with refused(code) as caught:
        make_reader({**describe(ALICE), "identity": data})
    assert caught.value.__context__ is None
    assert STATE["ed25519"] not in str(caught.value)


def test_a_private_identity_is_not_taken_for_a_public_one():
    with refused("foreign_state"):
        hc.PublicIdentity.load(ALICE.export())


def test_an_export_as_editors_save_it():
    text = json.dumps(json.loads(ALICE.export()), indent=2).replace("\n", "\r\n") + "\r\n"
    assert hc.Identity.load(text).public == ALICE.public
    for encoding, cause in [("utf-8-sig", "BOM"), ("utf-16", "UTF-16")]:
        with refused("damaged_state", match=cause):
            hc.Identity.load(text.encode(encoding))


def test_a_uuid_stands_for_its_text():
    person, conversation = uuid4(), uuid4()
    me = hc.Identity.generate(person)
    assert hc.PublicIdentity(person, me.public.x25519, me.public.ed25519) == me.public
    sealer = hc.Group(me, [], admin=person, conversation_id=conversation)
    sealer.set_members([me.public], admin=person)
    assert (me.id, sealer.admin, sealer.conversation_id) == (str(person), str(person), str(conversation))
