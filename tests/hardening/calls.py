"""Every public call that takes a caller's value, so that one bad value can be put through them all."""

import json
import os
import subprocess
import sys
from pathlib import Path

import hashee_codec as hc

KEY = hc.Key(bytes(range(32)))


def card(value=0):
    return {"subtype": "app", "payload": {"ui": "x", "value": value}}


def blocks(*items):
    return {"a2h": "0.3", "subtype": "form", "blocks": list(items)}


def table(columns, rows):
    return blocks({"tag": "table", "key": "t", "rows": rows, "columns": columns})


def nested(value, levels):
    for _ in range(levels):
        value = [value]
    return value


class Chat:
    """An agent and a reader, who both hold one card, "card"."""

    def __init__(self, limits=None):
        self.limits = limits
        self.codec = hc.Codec(KEY, conversation_id="c1", sender_id="agent", limits=limits)
        self.reader = hc.Codec(KEY, conversation_id="c1", sender_id="reader", limits=limits)
        self.outbox, self.inbox = hc.Outbox(self.codec), hc.Inbox(self.reader)
        self.inbox.receive(self.outbox.send(card(), artifact_id="card").data)

    def seal_update(self, **change):
        return self.codec.seal_update(ref_artifact="card", based_on_revision=0, **change)


TAKE_A_CARD = {
    "validate": lambda chat, new: hc.validate(new, limits=chat.limits),
    "preview": lambda chat, new: hc.preview(new, limits=chat.limits),
    "encode": lambda chat, new: hc.encode(new, limits=chat.limits),
    "diff from": lambda chat, new: hc.diff(new, card(), limits=chat.limits),
    "diff to": lambda chat, new: hc.diff(card(), new, compact=True, limits=chat.limits),
    "apply to": lambda chat, new: hc.apply(new, {}, limits=chat.limits),
    "apply": lambda chat, new: hc.apply(card(), {"artifact": new}, limits=chat.limits),
    "seal_artifact": lambda chat, new: chat.codec.seal_artifact(new),
    "seal_update whole": lambda chat, new: chat.seal_update(artifact=new),
    "send": lambda chat, new: chat.outbox.send(new),
    "update": lambda chat, new: chat.outbox.update("card", new),
    "stage": lambda chat, new: chat.outbox.stage("card", new, interval=0),
    "rollover": lambda chat, new: chat.outbox.rollover("card", new),
}

TAKE_A_VALUE = {
    **{name: lambda chat, value, call=call: call(chat, card(value)) for name, call in TAKE_A_CARD.items()},
    "dumps": lambda chat, value: hc.dumps(value, limits=chat.limits),
    "seal_update fields": lambda chat, value: chat.seal_update(updates={"key": {"value": value}}),
    "seal_update payload": lambda chat, value: chat.seal_update(artifact={"payload": {"value": value}}),
    "seal_update patch": lambda chat, value: chat.seal_update(
        patch=[{"op": "add", "path": "/payload/value", "value": value}]
    ),
    "seal_response": lambda chat, value: chat.reader.seal_response(
        ref_artifact="card", ref_action="go", values={"value": value}
    ),
    "respond": lambda chat, value: chat.inbox.respond("card", "go", {"value": value}),
}


def in_child(function, *arguments):
    """Calls a test module's function in a new interpreter, so that a crash fails one test, not the run."""
    script = "import json, runpy, sys; file, name, given = json.load(sys.stdin); "
    script += "print(json.dumps(runpy.run_path(file)[name](*given)))"
    child = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-c", script],
        input=json.dumps([function.__code__.co_filename, function.__name__, arguments]),
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])},
        capture_output=True,
        text=True,
    )
    assert child.returncode == 0, child.stderr[:3000]
    return json.loads(child.stdout)
