"""Cards and parties that the lifecycle tests share."""

import hashlib
import tracemalloc
from contextlib import contextmanager

import pytest

import hashee_codec as hc


def blocks(*items, subtype="form"):
    return {"a2h": "0.3", "subtype": subtype, "blocks": list(items)}


def status(label, **fields):
    return blocks({"tag": "status", "key": "job", "label": str(label), **fields}, subtype="status")


def pay(amount):
    return blocks(
        {"tag": "text", "key": "ask", "content": f"Pay {amount}"},
        {"tag": "action", "key": "yes", "label": "Approve", "variant": "primary"},
        {"tag": "action", "key": "no", "label": "Deny", "variant": "danger"},
    )


def approval(amount, **payload):
    return {"subtype": "approval", "payload": {"text": f"Pay {amount}", **payload}}


def app(**payload):
    return {"subtype": "app", "payload": {"ui": "game", **payload}}


class DictStore(dict):
    """A Store for one thread, which deletes nothing."""

    def scan(self, start, stop, limit):
        return sorted(item for item in self.items() if start <= item[0] < stop)[:limit]

    def commit(self, expected, writes):
        if any(self.get(key, b"")[:13] != stamp for key, stamp in expected.items()):
            return False
        for key, write in writes.items():
            if write is None:
                self.pop(key, None)
            else:
                self[key] = write[0]
        return True


class Scene:
    """An agent's Outbox, a server's Ledger and one reader's Inbox, on one clock."""

    def __init__(self, clock, *, compact=False, store=None, **limits):
        self.clock, self.limits, self.key = clock, hc.Limits(**limits), hc.Key.generate()
        self.agent, self.person = self.codec("agent"), self.codec("person")
        self.store = store
        self.outbox = hc.Outbox(self.agent, compact=compact, store=store)
        self.ledger = hc.Ledger(clock=clock, limits=self.limits, store=store)
        self.inbox = hc.Inbox(self.person)

    def codec(self, sender_id, conversation_id="c1"):
        return hc.Codec(
            self.key,
            conversation_id=conversation_id,
            sender_id=sender_id,
            clock=self.clock,
            limits=self.limits,
        )

    def admit(self, frame):
        header = hc.inspect(frame.data)
        self.ledger.admit(header, sender_id=header.sender_id)

    def read(self, frame):
        return self.inbox.receive(frame.data)

    def deliver(self, frame):
        self.admit(frame)
        if self.store is not None:
            self.outbox.delivered(frame)
        return self.read(frame)

    def begin(self, artifact, **options):
        """Sends and delivers a card, and returns its id."""
        frame = self.outbox.send(artifact, **options)
        self.deliver(frame)
        return frame.artifact_id

    def answer(self, card, action="yes", values=None, *, revision=0, sender="person", shown=None):
        """A response that no Inbox has checked."""
        codec = self.person if sender == "person" else self.codec(sender)
        return codec.seal_response(
            ref_artifact=card, revision=revision, ref_action=action, values=values, shown=shown
        )

    def states(self):
        return self.outbox.export(), self.ledger.export(), self.inbox.export()

    @contextmanager
    def refused(self, code):
        """The block raises `code` and changes no party's state."""
        before = self.states()
        with pytest.raises(hc.CodecError) as caught:
            yield caught
        assert caught.value.code == code
        assert self.states() == before

    def both_refuse(self, code, frame):
        for party in (self.admit, self.read):
            with self.refused(code):
                party(frame)


def bytes_kept(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def is_whole(frame):
    header = hc.inspect(frame.data)
    return header.subtype is not None and header.expires_at is not None


def rewrapped(exported, state):
    """`exported` with another state, and a checksum to match."""
    checksum = hashlib.sha256(hc.dumps(state)).hexdigest()
    return hc.dumps({**hc.loads(exported), "state": state, "sha256": checksum})
