"""No grant blocks a group for good, in either implementation, and a member can forget old keys."""

import json
import os
import random
import threading
import time
from contextlib import suppress

import pytest
from keys import forge
from keys.cast import ALICE, ALICE_PHONE, BOB, EVE, MEMBERS, answer, codec, describe, group, refused

import hashee_codec as hc

WITH_PHONE = [*MEMBERS, ALICE_PHONE.public]
HIGHEST = 2**53 - 1


def ulid(seconds):
    milliseconds = int(seconds * 1000)
    return (
        "".join("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[milliseconds >> 5 * n & 31] for n in range(9, -1, -1))
        + "0" * 16
    )


def admin_at(seconds, me=ALICE):
    return hc.Group(me, MEMBERS, admin="alice", conversation_id="c1", clock=lambda: seconds)


def assert_in_step(alice, bob):
    assert hc.inspect(bob.respond()).key_id == hc.inspect(answer(alice)).key_id
    assert codec(alice).open(bob.respond()).sender_id == "bob"


@pytest.mark.parametrize("age", [None, 1, -(10**9)], ids=["no time", "just now", "in the future"])
@pytest.mark.parametrize("to_all", [True, False], ids=["to all", "to one"])
@pytest.mark.parametrize("by", [ALICE, ALICE_PHONE], ids=["same device", "other device"])
@pytest.mark.parametrize("epoch", [1000, HIGHEST - 1, HIGHEST])
def test_a_rotation_gets_past_any_epoch(make_reader, epoch, by, to_all, age):
    alice, bob = group(ALICE, WITH_PHONE), make_reader(describe(BOB, WITH_PHONE, admin="alice"))
    bob.accept(*alice.rotate())
    name = "a1" if age is None else ulid(time.time() - age)
    high = forge.grant(by=by, to=WITH_PHONE if to_all else [BOB.public], epoch=epoch, artifact_id=name)
    assert (bob.accept(high), alice.accept(high)) == (True, to_all)
    for _ in range(2):
        assert bob.accept(*alice.rotate())
        assert not bob.accept(high)
        assert_in_step(alice, bob)
        alice = hc.Group.restore(ALICE, alice.export())


@pytest.mark.parametrize("order", ["high roster grant", "high grant roster", "grant high roster"])
def test_the_grants_of_a_removed_device_stop_counting(make_reader, order):
    alice, bob = group(ALICE, WITH_PHONE), make_reader(describe(BOB, WITH_PHONE, admin="alice"))
    bob.accept(*alice.rotate())
    high = forge.grant(by=ALICE_PHONE, to=MEMBERS, epoch=HIGHEST, artifact_id=ulid(time.time() + 200))
    steps = {
        "high": lambda: bob.accept(high),
        "roster": lambda: bob.set_members(MEMBERS),
        "grant": lambda: bob.accept(*alice.rotate(MEMBERS)),
    }
    for step in order.split():
        steps[step]()
    assert_in_step(alice, bob)


def test_an_admin_who_lost_its_state_just_rotates(make_reader):
    bob = make_reader(describe(BOB, admin="alice"))
    bob.accept(*admin_at(time.time() - 60).rotate(epoch=7))
    alice = group(ALICE)
    bob.accept(*alice.rotate())
    assert_in_step(alice, bob)


@pytest.mark.parametrize("skew", [0, 600, -600, 86_400])
def test_grants_that_come_in_reverse_do_not_undo_a_rotation(make_reader, skew):
    alice, bob = admin_at(time.time() + skew), make_reader(describe(BOB, admin="alice"))
    grants = [*alice.rotate(), *alice.grants(), *alice.rotate(), *alice.rotate()]
    assert [bob.accept(grant) for grant in reversed(grants)] == [True, True, True, False]
    assert_in_step(alice, bob)


def test_a_late_grant_does_not_displace_a_key_from_a_version_1_export():
    alice = admin_at(time.time() - 3600)
    first, second, third = (alice.rotate()[0] for _ in range(3))
    state = json.loads(group(BOB, grants=[second, third]).export())["state"]
    del state["discarded"]
    state["epochs"] = [
        {k: v for k, v in epoch.items() if k != "granted_at"} for epoch in state["epochs"][::-1]
    ]
    bob = hc.Group.restore(BOB, forge.exported("group", state))
    assert (bob.accept(first), bob.epoch) == (True, 3)


def test_discarded_keys_are_gone_for_good():
    alice, bob, grants, frames, secrets = group(ALICE), group(BOB), [], [], []
    for _ in range(4):
        grants += alice.rotate()
        bob.accept(grants[-1])
        frames.append(answer(alice))
        secrets.append(forge.b64(forge.newest_secret(alice)).encode())
    assert [bob.discard_keys(keep=9), bob.discard_keys(keep=3)] == [0, 1]
    assert codec(bob).open(frames[1]).header.epoch == 2
    assert bob.discard_keys() == 2
    assert [secret in bob.export() for secret in secrets] == [False, False, False, True]
    for member in [bob, hc.Group.restore(BOB, bob.export())]:
        assert not any(map(member.accept, grants))
        with refused("wrong_key"):
            codec(member).open(frames[2])
        assert codec(alice).open(answer(member)).header.epoch == 4
    with refused("invalid_argument"):
        bob.discard_keys(keep=0)


def test_discarding_keeps_the_key_in_use_though_a_removed_device_granted_a_later_one():
    bob = group(BOB, WITH_PHONE, grants=group(ALICE).rotate())
    bob.accept(forge.grant(by=ALICE_PHONE, to=MEMBERS, epoch=9))
    bob.set_members(MEMBERS)
    assert (bob.discard_keys(), hc.inspect(answer(bob)).epoch) == (1, 1)


@pytest.mark.parametrize("options", [{"sender_id": "bob"}, {"limits": 5}, {"clock": 5}], ids=min)
def test_a_refused_codec_binds_nothing(options):
    alice = hc.Group(ALICE, MEMBERS, admin="alice")
    with refused("invalid_argument"):
        hc.Codec(alice, conversation_id="c2", **options)
    assert alice.conversation_id is None
    assert codec(alice).conversation_id == alice.conversation_id == "c1"


def test_the_storage_key_depends_on_the_identity_alone():
    raw = b"".join(
        map(forge.base64.b64decode, map(json.loads(ALICE.export())["state"].get, ["x25519", "ed25519"]))
    )
    expected = forge.HKDF(forge.SHA256(), 32, None, b"hashee-codec/1 storage").derive(raw)
    sealers = [group(ALICE), group(ALICE, [EVE.public]), hc.Recipients(ALICE, MEMBERS)]
    assert {sealer.storage_key() for sealer in sealers} == {expected} != {group(ALICE_PHONE).storage_key()}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform has no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_a_group_that_another_thread_was_changing():
    entered, leave = threading.Event(), threading.Event()

    def members():
        entered.set()
        leave.wait()
        yield from MEMBERS

    alice = group(ALICE)
    changing = threading.Thread(target=alice.set_members, args=[members()])
    changing.start()
    entered.wait()
    if not (child := os.fork()):
        threading.Timer(20, os._exit, [99]).start()
        os._exit(len(alice.rotate()))
    leave.set()
    changing.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_removed_admin_device_holds_no_key_that_members_go_back_to(make_reader, seed):
    """The phone joins, leaves and grants what it likes; Bob gets rosters and grants in any order."""
    chance, alice = random.Random(seed), group(ALICE)
    bob, phone = make_reader(describe(BOB, admin="alice")), group(ALICE_PHONE, WITH_PHONE)
    bob.accept(*alice.rotate())
    on_the_way, roster, known, sealed = [], MEMBERS, set(), 0
    for _ in range(60):
        step, members, grants = chance.randrange(6), chance.choice([MEMBERS, WITH_PHONE]), []
        with suppress(hc.CodecError):
            if step == 0:
                grants = alice.rotate(members)
            elif step == 1:
                grants = alice.grants()
            elif step == 2:
                grants = [forge.grant(by=ALICE_PHONE, to=members, epoch=chance.choice([1, 9, HIGHEST]))]
                known.add(hc.inspect(grants[0]).key_id)
            elif step == 3:
                bob.set_members(roster := members)
            elif on_the_way:
                bob.accept(on_the_way.pop(chance.randrange(len(on_the_way))))
        for grant in grants:
            on_the_way.append(grant)
            if phone.accept(grant):
                known.add(hc.inspect(grant).key_id)
            with suppress(hc.OpenError):
                alice.accept(grant)
        if roster is MEMBERS:
            with suppress(hc.CodecError):
                assert hc.inspect(bob.respond()).key_id not in known
                sealed += 1
    assert known and sealed
