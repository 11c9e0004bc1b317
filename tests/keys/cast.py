"""The people and the conversation that these tests share."""

from contextlib import contextmanager

import pytest

import hashee_codec as hc

ALICE, ALICE_PHONE, BOB, CAROL, EVE = map(hc.Identity.generate, ["alice", "alice", "bob", "carol", "eve"])
MEMBERS = [ALICE.public, BOB.public, CAROL.public]
KEY = hc.Key.generate()
SEALERS = ["key", "recipients", "group"]
SIGNED = SEALERS[1:]


def card(label="Pay 10"):
    blocks = [
        {"tag": "input", "key": "note", "label": "Note"},
        {"tag": "action", "key": "approve", "label": label, "variant": "primary"},
    ]
    return {"a2h": "0.3", "subtype": "form", "blocks": blocks}


@contextmanager
def refused(code, kind=hc.CodecError, match=None):
    with pytest.raises(kind, match=match) as caught:
        yield caught
    assert caught.value.code == code


def codec(sealer, **options):
    return hc.Codec(sealer, conversation_id="c1", **options)


def group(me, members=MEMBERS, *, admin="alice", grants=()):
    sealer = hc.Group(me, members, admin=admin, conversation_id="c1")
    for frame in grants:
        sealer.accept(frame)
    return sealer


def answer(sealer):
    return codec(sealer).seal_response(ref_artifact="a1", ref_action="approve").data


def describe(me, members=MEMBERS, *, admin=None):
    """A reader as JSON, from which either implementation can make it."""
    if isinstance(me, hc.Key):
        return {"conversation_id": "c1", "key": me.export().hex(), "sender_id": "bob"}
    reader = {"conversation_id": "c1", "identity": me.export().decode()}
    reader["members"] = [device.export().decode() for device in members]
    if admin is not None:
        reader["admin"] = {"id": admin} if isinstance(admin, str) else admin.export().decode()
    return reader


class Chat:
    """One conversation under one kind of sealer, with Alice as a group's admin."""

    def __init__(self, kind, members=MEMBERS):
        self.kind, self.members = kind, members
        self.admin = group(ALICE, members)
        self.grants = self.admin.rotate() if kind == "group" else []

    def sealer(self, me):
        if self.kind == "group":
            return group(me, self.members, grants=self.grants)
        return KEY if self.kind == "key" else hc.Recipients(me, self.members)

    def codec(self, me, **options):
        return codec(self.sealer(me), sender_id=me.id, **options)

    def reader(self, make, me=BOB):
        admin = "alice" if self.kind == "group" else None
        reader = make(describe(KEY if self.kind == "key" else me, self.members, admin=admin))
        for frame in self.grants:
            reader.accept(frame)
        return reader
