"""Running a group: rotation, the admin, its limits and its exported state."""

import json
import threading

import pytest
from keys import forge
from keys.cast import ALICE, ALICE_PHONE, BOB, CAROL, EVE, MEMBERS, answer, codec, group, refused

import hashee_codec as hc

REMAINING = [ALICE.public, BOB.public]


def test_epochs_count_up_and_messages_carry_no_wraps():
    alice = group(ALICE)
    assert alice.epoch == 0
    for epoch in [1, 2, 3]:
        [grant] = alice.rotate()
        assert alice.epoch == hc.inspect(grant).epoch == hc.inspect(answer(alice)).epoch == epoch
    assert "wraps" not in json.loads(answer(alice))
    assert repr(alice) == "<Group as 'alice', 3 devices, epoch 3>"


def test_only_the_admin_grants():
    bob = group(BOB, grants=group(ALICE).rotate())
    for call in [bob.rotate, bob.grants]:
        with refused("not_admin", hc.LifecycleError):
            call()


def test_a_removed_admin_device_cannot_put_itself_back():
    phone = group(ALICE_PHONE)
    phone.rotate()
    phone.set_members(MEMBERS)
    with refused("not_admin"):
        phone.rotate(MEMBERS)
    with refused("roster_mismatch", match="not among"):
        answer(phone)


def test_a_grant_can_be_repeated_but_not_for_another_roster():
    alice = group(ALICE)
    with refused("no_epoch"):
        alice.grants()
    alice.rotate()
    assert codec(group(BOB, grants=alice.grants())).open(answer(alice)).header.epoch == 1
    alice.set_members([*MEMBERS, EVE.public])
    with refused("roster_mismatch"):
        alice.grants()


def test_the_same_roster_in_another_order_is_no_change():
    alice = group(ALICE)
    alice.rotate()
    alice.set_members(reversed(MEMBERS))
    assert hc.inspect(answer(alice)).epoch == 1


def test_the_admin_can_be_replaced():
    alice = group(ALICE)
    grants = alice.rotate()
    bob, carol, before = group(BOB, grants=grants), group(CAROL, grants=grants), answer(alice)
    for member in [bob, carol]:
        member.set_members(MEMBERS, admin=BOB.public)
    with refused("not_admin"):
        carol.accept(*alice.rotate())
    with refused("roster_mismatch"):
        answer(carol)
    assert carol.accept(*bob.rotate())
    assert carol.admin == BOB.public
    assert [codec(bob).open(data).header.epoch for data in [before, answer(carol)]] == [1, 2]


def test_an_admin_who_lost_its_state_names_the_epoch():
    bob = group(BOB, grants=group(ALICE).rotate(epoch=7))
    alice = group(ALICE)
    bob.accept(*alice.rotate(epoch=bob.epoch + 1))
    assert codec(alice).open(answer(bob)).header.epoch == 8


@pytest.mark.parametrize(
    "call",
    [
        lambda alice: alice.rotate(epoch=1),
        lambda alice: alice.rotate(epoch=2.5),
        lambda alice: alice.rotate(epoch=2**53),
        lambda alice: alice.rotate([BOB.public, BOB.public]),
        lambda alice: alice.set_members([BOB.public]),
        lambda alice: alice.set_members(REMAINING, admin="carol"),
        lambda alice: alice.set_members(REMAINING, admin=BOB),
        lambda alice: hc.Codec(alice, conversation_id="c2"),
        lambda alice: alice.sealing_key("c2", "alice"),
    ],
)
def test_a_refused_call_changes_nothing(call):
    alice = group(ALICE)
    alice.rotate()
    before = alice.export()
    with pytest.raises(hc.ValidationError):
        call(alice)
    assert alice.export() == before


def test_a_grant_that_cannot_be_framed_starts_no_epoch():
    alice = hc.Group(
        ALICE, MEMBERS, admin="alice", conversation_id="c1", limits=hc.Limits(max_frame_bytes=500)
    )
    with refused("too_large"):
        alice.rotate(REMAINING)
    assert (alice.epoch, len(alice.members)) == (0, 3)


def test_the_first_codec_names_the_conversation():
    alice = hc.Group(ALICE, MEMBERS, admin=ALICE.public)
    with refused("invalid_argument", match="conversation_id"):
        alice.rotate()
    hc.Codec(alice, conversation_id="c9")
    assert alice.conversation_id == hc.inspect(*alice.rotate()).conversation_id == "c9"


def test_a_rotation_does_not_undo_a_removal_made_meanwhile():
    def clock():  # read in the middle of `rotate`
        remover.start()
        remover.join(0.05)
        return 0

    alice = hc.Group(ALICE, MEMBERS, admin="alice", conversation_id="c1", clock=clock)
    remover = threading.Thread(target=alice.set_members, args=[REMAINING])
    alice.rotate()
    remover.join()
    assert set(alice.members) == set(REMAINING)


@pytest.mark.parametrize("admin", ["alice", ALICE.public], ids=["an id", "a device"])
def test_restore_keeps_every_epoch_and_refuses_replays(admin):
    alice = group(ALICE, admin=admin)
    first, old, second = *alice.rotate(), answer(alice), *alice.rotate()
    state = group(BOB, admin=admin, grants=[second, first]).export()
    bob = hc.Group.restore(BOB, state.decode())
    assert (bob.export(), bob.admin, bob.conversation_id) == (state, admin, "c1")
    assert not bob.accept(first)
    assert [codec(bob).open(data).header.epoch for data in [old, answer(bob)]] == [1, 2]
    assert json.loads(BOB.export())["state"]["x25519"] not in state.decode()
    assert hc.inspect(*hc.Group.restore(ALICE, alice.export()).rotate()).epoch == 3


def test_a_removed_device_is_restored_as_removed():
    carol = group(CAROL, grants=group(ALICE).rotate())
    carol.set_members(REMAINING)
    with refused("roster_mismatch"):
        answer(hc.Group.restore(CAROL, carol.export()))


def test_state_belongs_to_its_device():
    with refused("foreign_state", hc.OpenError):
        hc.Group.restore(ALICE_PHONE, group(ALICE).export())


def test_state_with_a_member_missing_is_damaged():
    state = json.loads(group(BOB, grants=group(ALICE).rotate()).export())["state"]
    [epoch] = state["epochs"]
    broken = [{**state, name: None} for name in state]
    broken += [{**state, "epochs": [{**epoch, name: []}]} for name in epoch]
    for one in [*broken, {**state, "members": [1]}]:
        with refused("damaged_state", hc.OpenError):
            hc.Group.restore(BOB, forge.exported("group", one, 2))


@pytest.fixture(scope="module")
def crowd():
    # Ids of the greatest length, which make the largest headers.
    return [hc.Identity.generate(f"{number // 5:0255}") for number in range(2500)]


def test_a_grant_for_500_members_of_5_devices(crowd):
    members, admin = [device.public for device in crowd], crowd[0]
    sender = group(admin, members, admin=admin.id)
    frames = sender.rotate()
    assert max(map(len, frames)) <= 200 * 1024
    assert [(hc.inspect(frame).revision, len(json.loads(frame)["wraps"])) for frame in frames] == [
        (number, 500) for number in range(5)
    ]
    assert len({hc.inspect(frame).artifact_id for frame in frames}) == 1
    wrapped = {name for frame in frames for name in json.loads(frame)["wraps"]}
    assert wrapped == {device.device_id for device in members}

    alone = group(admin, [], admin=admin.id)
    alone.rotate()
    assert len(answer(sender)) == len(answer(alone))
    for device in crowd[1::800]:
        member = group(device, members, admin=admin.id)
        assert sum(map(member.accept, frames)) == 1
        assert codec(member).open(answer(sender)).sender_id == admin.id


def test_one_past_each_limit(crowd):
    members = [device.public for device in crowd]
    with refused("too_many_members", hc.LimitError):
        group(ALICE, members[::5])
    with refused("too_many_devices", hc.LimitError):
        group(ALICE, [hc.Identity.generate("alice").public for _ in range(5)])
    with refused("too_many_devices", hc.LimitError):
        group(ALICE, members)
