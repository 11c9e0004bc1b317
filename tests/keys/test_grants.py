"""Which grants a member takes, and which key it then seals with, in both implementations."""

import os

import pytest
from keys import forge
from keys.cast import ALICE, ALICE_PHONE, BOB, CAROL, EVE, MEMBERS, answer, codec, describe, group, refused

import hashee_codec as hc

REMAINING = [ALICE.public, BOB.public]


@pytest.fixture
def alice():
    return group(ALICE)


@pytest.fixture
def bob(make_reader):
    return make_reader(describe(BOB, admin="alice"))


def epoch_of(reader):
    return hc.inspect(reader.respond()).epoch


def test_nothing_works_before_the_first_grant(alice, bob):
    [grant] = alice.rotate()
    data = answer(alice)
    with refused("no_epoch"):
        bob.respond()
    with refused("wrong_key"):
        bob.open(data)
    assert bob.accept(grant) is True
    assert bob.open(data)["ref_action"] == "approve"
    assert codec(alice).open(bob.respond()).sender_id == "bob"


def test_a_replayed_grant_brings_nothing_back(alice, bob):
    first, second = *alice.rotate(), *alice.rotate()
    assert [bob.accept(grant) for grant in [first, second, first, second]] == [True, True, False, False]
    assert epoch_of(bob) == 2


def test_a_late_grant_only_opens(alice, bob):
    [first] = alice.rotate()
    old = answer(alice)
    assert bob.accept(*alice.rotate()) and bob.accept(first)
    assert bob.open(old)["ref_action"] == "approve"
    assert epoch_of(bob) == 2


def test_a_known_key_is_not_renumbered(bob):
    old = os.urandom(32)
    bob.accept(forge.grant(old, by=ALICE, to=MEMBERS, epoch=1))
    bob.accept(forge.grant(by=ALICE, to=MEMBERS, epoch=2))
    assert bob.accept(forge.grant(old, by=ALICE, to=MEMBERS, epoch=3)) is False
    assert epoch_of(bob) == 2
    with refused("wrong_key"):
        bob.open(forge.frame(old, by=ALICE, epoch=2))


BAD_GRANTS = {
    "by a member": ("not_admin", {"by": CAROL}),
    "by a member in the admin's name": ("cannot_open", {"by": CAROL, "sender_id": "alice"}),
    "by an outsider": ("cannot_open", {"by": EVE}),
    "by a device not in the roster": ("cannot_open", {"by": ALICE_PHONE}),
    "unsigned": ("cannot_open", {"by": None, "sender_id": "alice"}),
    "of another conversation": ("wrong_conversation", {"conversation_id": "c2"}),
    "with another key for one member": ("cannot_open", {"wrapped": {BOB.public: bytes(32)}}),
    "under another key's id": ("cannot_open", {"key_id": "0" * 64}),
    "with no roster hash": ("cannot_open", {"content": b"short"}),
    "of epoch 0": ("malformed_frame", {"epoch": 0}),
    "with no wraps": ("malformed_frame", {"to": None}),
}


@pytest.mark.parametrize(("code", "options"), BAD_GRANTS.values(), ids=BAD_GRANTS)
def test_a_bad_grant_changes_nothing(bob, code, options):
    bob.accept(forge.grant(by=ALICE, to=MEMBERS))
    with refused(code):
        bob.accept(forge.grant(**{"by": ALICE, "to": MEMBERS, "epoch": 2, **options}))
    assert epoch_of(bob) == 1


def test_grants_and_messages_are_told_apart(alice, bob):
    [grant] = alice.rotate()
    with refused("wrong_type"):
        bob.open(grant)
    with refused("wrong_type"):
        bob.accept(answer(alice))


def test_a_message_cannot_bring_its_own_key(alice, bob):
    bob.accept(*alice.rotate())
    for data in [answer(hc.Recipients(CAROL, MEMBERS)), forge.frame(by=CAROL, to=MEMBERS, epoch=1)]:
        with refused("wrong_key"):
            bob.open(data)


def test_an_admin_device_does_not_vouch_for_its_owners_others(make_reader):
    members = [*MEMBERS, ALICE_PHONE.public]
    bob = make_reader(describe(BOB, members, admin=ALICE.public))
    assert bob.accept(forge.grant(by=ALICE, to=members))
    with refused("not_admin"):
        bob.accept(forge.grant(by=ALICE_PHONE, to=members, epoch=2))


def test_a_removed_member_neither_reads_nor_writes(alice, bob, make_reader):
    carol = make_reader(describe(CAROL, admin="alice"))
    [first] = alice.rotate()
    assert bob.accept(first) and carol.accept(first)
    before = answer(alice)
    [second] = alice.rotate(REMAINING)
    bob.set_members(REMAINING)
    assert (bob.accept(second), carol.accept(second)) == (True, False)
    with refused("wrong_key"):
        carol.open(bob.respond())
    with refused("cannot_open"):
        bob.open(carol.respond())
    assert bob.open(before) == carol.open(before)


def test_a_joiner_cannot_read_earlier_epochs(alice, make_reader):
    [first] = alice.rotate()
    before, members = answer(alice), [*MEMBERS, EVE.public]
    eve = make_reader(describe(EVE, members, admin="alice"))
    assert (eve.accept(first), eve.accept(*alice.rotate(members))) == (False, True)
    assert eve.open(answer(alice))["ref_action"] == "approve"
    with refused("wrong_key"):
        eve.open(before)


@pytest.mark.parametrize("first", ["roster", "grant"])
def test_sealing_waits_until_roster_and_grant_agree(alice, bob, first):
    bob.accept(*alice.rotate())
    steps = {
        "roster": lambda: bob.set_members(REMAINING),
        "grant": lambda: bob.accept(*alice.rotate(REMAINING)),
    }
    steps.pop(first)()
    with refused("roster_mismatch"):
        bob.respond()
    steps.popitem()[1]()
    assert epoch_of(bob) == 2


def test_an_admin_device_cannot_leave_a_key_behind(make_reader):
    """Before its removal, the phone grants a key that it knows under the hash of the roster without it."""
    bob = make_reader(describe(BOB, [*MEMBERS, ALICE_PHONE.public], admin="alice"))
    bob.accept(forge.grant(by=ALICE_PHONE, to=MEMBERS, epoch=1000))
    bob.set_members(MEMBERS)
    with refused("roster_mismatch"):
        bob.respond()
    bob.accept(*group(ALICE).rotate(epoch=1001))
    assert epoch_of(bob) == 1001


@pytest.mark.parametrize("order", [1, -1])
def test_two_grants_of_one_epoch_settle_on_one_key(make_reader, order):
    members = [*MEMBERS, ALICE_PHONE.public]
    admins = [group(ALICE, members), group(ALICE_PHONE, members)]
    grants = [admin.rotate()[0] for admin in admins]
    bob = make_reader(describe(BOB, members, admin="alice"))
    assert all([bob.accept(grant) for grant in grants[::order]])
    assert hc.inspect(bob.respond()).key_id == max(hc.inspect(grant).key_id for grant in grants)
    assert bob.open(answer(admins[0])) == bob.open(answer(admins[1]))
