"""Misuse gets one of our errors, and changes nothing."""

import pickle
from uuid import UUID

import pytest
from lifecycle.scene import app, status

import hashee_codec as hc

CALLS = {
    "Outbox": lambda s, x: hc.Outbox(x),
    "Outbox compact": lambda s, x: hc.Outbox(s.agent, compact=x),
    "Outbox.restore": lambda s, x: hc.Outbox.restore(s.agent, x),
    "Inbox": lambda s, x: hc.Inbox(x),
    "Inbox.restore": lambda s, x: hc.Inbox.restore(s.person, x),
    "Ledger.restore": lambda s, x: hc.Ledger.restore(x),
    "Ledger burst": lambda s, x: hc.Ledger(rate=1, burst=x),
    "send": lambda s, x: s.outbox.send(x),
    "update card": lambda s, x: s.outbox.update("a", x),
    "update id": lambda s, x: s.outbox.update(x, status(1)),
    "update final": lambda s, x: s.outbox.update("a", status(1), final=x),
    "stage card": lambda s, x: s.outbox.stage("a", x),
    "stage id": lambda s, x: s.outbox.stage(x, status(1)),
    "stage interval": lambda s, x: s.outbox.stage("a", status(1), interval=x),
    "flush": lambda s, x: s.outbox.flush(final=x),
    "rollover card": lambda s, x: s.outbox.rollover("a", x),
    "receive": lambda s, x: s.inbox.receive(x),
    "respond id": lambda s, x: s.inbox.respond(x, "go"),
    "respond action": lambda s, x: s.inbox.respond("a", x),
    "respond values": lambda s, x: s.inbox.respond("a", "go", x),
    "respond revision": lambda s, x: s.inbox.respond("a", "go", revision=x),
    "Inbox.drop_sender": lambda s, x: s.inbox.drop_sender(x),
    "Ledger.drop_sender": lambda s, x: s.ledger.drop_sender("agent", conversation_id=x),
    "admit": lambda s, x: s.ledger.admit(x, sender_id="agent"),
    "admit sender": lambda s, x: s.ledger.admit(hc.inspect(s.outbox.resend("a").data), sender_id=x),
}
for name in (
    "expire",
    "failed",
    "resend",
    "updates_left",
    "rollover",
    "receive",
    "card",
    "export",
    "delivered",
    "answers",
    "latest_id",
):
    CALLS[f"Outbox.{name}"] = lambda s, x, name=name: getattr(s.outbox, name)(x)
for name in (
    "title",
    "summary",
    "forwardable",
    "artifact_id",
    "ttl",
    "expires_at",
    "responses",
    "responders",
    "actions",
):
    CALLS[f"send {name}"] = lambda s, x, name=name: s.outbox.send(status(0), **{name: x})
for name in ("rate", "clock", "limits", "store"):
    CALLS[f"Ledger {name}"] = lambda s, x, name=name: hc.Ledger(**{name: x})
for name in ("conversation_id", "artifact_id"):
    CALLS[f"Ledger.export {name}"] = lambda s, x, name=name: s.ledger.export(**{name: x})


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_argument_is_refused(scene, name):
    scene.begin(app(), artifact_id="a")
    before = scene.states()
    for wrong in (object(), -1, 10**400, float("nan"), b"\xff", "\ud800", [[]], {"x": object()}):
        with pytest.raises(hc.CodecError):
            CALLS[name](scene, wrong)
    assert scene.states() == before


def test_responders_is_not_one_string(scene):
    with scene.refused("invalid_argument"):
        scene.outbox.send(app(), responders="person")


def test_failed_takes_only_this_outboxes_frames(scene):
    card = scene.begin(app())
    with scene.refused("invalid_argument"):
        scene.outbox.failed(scene.answer(card))


class Flaky:
    """A sealer that runs `hook` before each frame."""

    def __init__(self):
        self.hook = lambda: None

    def encrypt(self, nonce, data, associated_data):
        return data

    decrypt = encrypt

    def sealing_key(self, *_):
        self.hook()
        return hc.FrameKey("test", self)

    opening_key = sealing_key


def test_a_sealer_that_fails_or_calls_back_changes_nothing(scene):
    sealer = Flaky()
    outbox = scene.outbox = hc.Outbox(
        hc.Codec(sealer, conversation_id="c1", sender_id="a", clock=scene.clock)
    )
    card = outbox.send(status(0)).artifact_id
    outbox.stage(card, status(1))
    sealer.hook = outbox.live_ids
    for call in (
        lambda: outbox.send(status(0)),
        lambda: outbox.update(card, status(2)),
        lambda: outbox.stage(card, status(2), interval=0),
        lambda: outbox.flush(final=True),
        lambda: outbox.expire(card),
        lambda: outbox.rollover(card),
    ):
        with scene.refused("reentrant_call"):
            call()


@pytest.mark.parametrize("party", ["outbox", "inbox", "ledger"])
def test_state_leaves_only_by_export(scene, party):
    with pytest.raises(TypeError):
        pickle.dumps(getattr(scene, party))


@pytest.mark.parametrize("party", ["outbox", "inbox", "ledger"])
def test_a_second_init_loses_no_card(scene, party):
    scene.begin(app())
    with scene.refused("invalid_argument"):
        getattr(scene, party).__init__(*([] if party == "ledger" else [scene.agent]))


def test_every_id_may_be_a_uuid(scene):
    card, person, agent, room = (UUID(int=number) for number in range(4))
    outbox, inbox = hc.Outbox(scene.codec(agent, room)), hc.Inbox(scene.codec(person, room))
    frame = outbox.send(status(0), artifact_id=card, responders=[person], conversation_id=room)
    scene.ledger.admit(hc.inspect(frame.data), sender_id=agent, conversation_id=room)
    inbox.receive(frame.data)
    inbox.receive(outbox.update(card, app(n=1)).data)
    inbox.receive(outbox.stage(card, app(n=2), interval=0).data)
    outbox.receive(inbox.respond(card, "go").data)
    assert inbox.card(card) == outbox.card(card)
    assert (outbox.answers(card), outbox.updates_left(card), outbox.resend(card).revision) == ([], 98, 2)
    for state in (
        outbox.export(card),
        inbox.export(card),
        scene.ledger.export(conversation_id=room, artifact_id=card),
    ):
        assert [each["artifact_id"] for each in hc.loads(state)["state"]["cards"]] == [str(card)]
    assert inbox.drop_sender(agent) == scene.ledger.drop_sender(agent, conversation_id=room) == [str(card)]
    _, successor = outbox.rollover(card)
    assert outbox.latest_id(card) == successor.artifact_id
    with scene.refused("ended"):
        outbox.expire(card)
