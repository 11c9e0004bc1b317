"""Outbox, Inbox and Ledger over each sealer."""

import pytest
from keys.cast import (
    ALICE,
    ALICE_PHONE,
    BOB,
    CAROL,
    MEMBERS,
    SEALERS,
    SIGNED,
    Chat,
    card,
    codec,
    group,
    refused,
)

import hashee_codec as hc


@pytest.mark.parametrize("kind", SEALERS)
def test_a_cards_whole_life(kind):
    chat, ledger = Chat(kind), hc.Ledger()
    outbox, inbox = hc.Outbox(chat.codec(ALICE)), hc.Inbox(chat.codec(BOB))

    def relayed(data, sender_id="alice"):
        ledger.admit(hc.inspect(data), sender_id=sender_id)
        return data

    for grant in chat.grants:
        relayed(grant)
    first = outbox.send(card(), title="Invoice")
    card_id = first.artifact_id
    assert inbox.receive(relayed(first.data)) == card()
    early = inbox.respond(card_id, "approve").data
    assert inbox.receive(relayed(outbox.update(card_id, card("Pay 10000")).data)) == card("Pay 10000")
    with refused("stale_response"):
        outbox.receive(early)

    approval = relayed(inbox.respond(card_id, "approve", {"note": "fine"}, revision=1).data, "bob")
    response = outbox.receive(approval)
    assert (response.sender_id, response.revision, response.values) == ("bob", 1, {"note": "fine"})

    outbox = hc.Outbox.restore(chat.codec(ALICE), outbox.export())
    inbox = hc.Inbox.restore(chat.codec(BOB), inbox.export())
    with refused("duplicate"):
        outbox.receive(approval)
    assert inbox.receive(relayed(outbox.expire(card_id).data)) is None


@pytest.mark.parametrize("kind", SIGNED)
def test_another_member_cannot_change_a_card(kind):
    chat = Chat(kind)
    inbox = hc.Inbox(chat.codec(BOB))
    inbox.receive(chat.codec(ALICE).seal_artifact(card(), artifact_id="a1").data)
    with refused("not_owner"):
        inbox.receive(
            chat.codec(CAROL).seal_update(ref_artifact="a1", revision=1, artifact=card("Pay me")).data
        )


@pytest.mark.parametrize("kind", SIGNED)
def test_one_persons_devices_have_one_answer(kind):
    chat = Chat(kind, [*MEMBERS, ALICE_PHONE.public])
    outbox = hc.Outbox(chat.codec(BOB))
    outbox.send(card(), artifact_id="a1", responders=["alice"])

    def answer_from(device):
        return outbox.receive(chat.codec(device).seal_response(ref_artifact="a1", ref_action="approve").data)

    with refused("not_a_responder"):
        answer_from(CAROL)
    assert answer_from(ALICE_PHONE).header.signer == ALICE_PHONE.public.device_id
    with refused("already_answered"):
        answer_from(ALICE)


def test_a_card_outlives_a_change_of_members():
    alice = group(ALICE, [BOB.public])
    bob = group(BOB, alice.members, grants=alice.rotate())
    outbox, inbox = hc.Outbox(codec(alice)), hc.Inbox(codec(bob))
    inbox.receive(outbox.send(card(), artifact_id="a1").data)

    alice.set_members(MEMBERS)
    with refused("roster_mismatch"):
        outbox.update("a1", card("Pay 20"))
    [grant] = alice.rotate()
    update = outbox.update("a1", card("Pay 20"))
    assert update.revision == 1
    with refused("wrong_key"):
        inbox.receive(update.data)
    bob.accept(grant)
    assert inbox.receive(update.data) == card("Pay 20")
    assert hc.Inbox(codec(group(CAROL, grants=[grant]))).receive(outbox.resend("a1").data) == card("Pay 20")
