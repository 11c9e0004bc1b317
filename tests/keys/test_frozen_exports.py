"""Exported keys and state that every later release must take up where they left off."""

import json
from functools import partial
from pathlib import Path

import pytest
from keys.cast import answer, codec, refused

import hashee_codec as hc

VECTORS = json.loads((Path(__file__).parent / "frozen" / "exports.json").read_bytes())
EXPORTS, FRAMES, CARDS = VECTORS["exports"], VECTORS["frames"], VECTORS["cards"]


def now():
    return VECTORS["now"]


def as_sender(sender_id):
    return codec(hc.Key(bytes.fromhex(VECTORS["key"])), sender_id=sender_id, clock=now)


def load(kind, data=None):
    return {
        "identity": hc.Identity.load,
        "public-identity": hc.PublicIdentity.load,
        "group": lambda state: hc.Group.restore(load("identity"), state),
        "outbox": partial(hc.Outbox.restore, as_sender("alice")),
        "inbox": partial(hc.Inbox.restore, as_sender("bob")),
        "ledger": partial(hc.Ledger.restore, clock=now),
    }[kind](data or EXPORTS[kind])


def test_identities():
    assert load("identity").public == load("public-identity")
    assert (load("identity").id, load("identity").fingerprint) == ("bob", VECTORS["fingerprints"]["identity"])


def test_group():
    group = load("group")
    assert (group.fingerprint, group.admin.id) == (VECTORS["fingerprints"]["roster"], "alice")
    assert not group.accept(FRAMES["first grant"])
    frames = [FRAMES["epoch 1"], FRAMES["epoch 2"], answer(group)]
    assert [codec(group).open(data).header.epoch for data in frames] == [1, 2, 2]


def test_group_version_2():
    vectors = json.loads((Path(__file__).parent / "frozen" / "group_2.json").read_bytes())
    group, frames = (
        hc.Group.restore(hc.Identity.load(vectors["identity"]), vectors["group"]),
        vectors["frames"],
    )
    assert not group.accept(frames["discarded grant"])
    with refused("wrong_key"):
        codec(group).open(frames["epoch 1"])
    opened = [codec(group).open(data) for data in [frames["epoch 900"], frames["epoch 2"], answer(group)]]
    assert [message.header.epoch for message in opened] == [900, 2, 2]


def test_outbox():
    outbox = load("outbox")
    assert (outbox.live_ids(), outbox.updates_left("a1")) == (["a1"], 99)
    assert (outbox.card("a1").artifact, outbox.card("a1").title) == (CARDS["at export"], "Invoice")
    for name, code in [("answer", "duplicate"), ("stranger's answer", "not_a_responder")]:
        with refused(code):
            outbox.receive(FRAMES[name])
    assert outbox.receive(FRAMES["next answer"]).sender_id == "carol"
    update = as_sender("bob").open(outbox.update("a1", CARDS["next"]).data)
    assert (update.revision, update.artifact) == (2, CARDS["next"])


REPLAYS = [("update", "duplicate"), ("ended card", "duplicate")]


def test_inbox():
    inbox = load("inbox")
    for name, code in REPLAYS:
        with refused(code):
            inbox.receive(FRAMES[name])
    assert (inbox.live_ids(), inbox.card("a1").artifact) == (["a1"], CARDS["at export"])
    assert inbox.receive(FRAMES["next update"]) == CARDS["next"]


def test_ledger():
    ledger = load("ledger")
    ledger.admit(hc.inspect(FRAMES["next update"]), sender_id="alice")
    for name, code in REPLAYS:
        with refused(code):
            ledger.admit(hc.inspect(FRAMES[name]), sender_id="alice")
    assert len(ledger) == 2


@pytest.mark.parametrize("case", VECTORS["refused"], ids=lambda case: f"{case['kind']} {case['outcome']}")
def test_refused_export(case):
    with refused(case["outcome"]):
        load(case["kind"], case["data"])
