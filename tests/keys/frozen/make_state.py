"""Adds the exports of the installed version to state.json, and never replaces any.

The same story is told under each version, so one set of tests serves them all. From version 2 it is also
told over a store, whose rows are kept.
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from lifecycle.scene import DictStore, app, approval, pay, status

import hashee_codec as hc

FILE, KEY, NOW = Path(__file__).with_name("state.json"), bytes(range(32)), 1_800_000_000
LIMITS = hc.Limits(max_updates=3)


def codec(sender_id):
    return hc.Codec(hc.Key(KEY), conversation_id="c1", sender_id=sender_id, clock=lambda: NOW, limits=LIMITS)


def story(**store):
    agent, bob = codec("agent"), codec("bob")
    outbox, inbox = hc.Outbox(agent, **store), hc.Inbox(bob)
    ledger, frames = hc.Ledger(rate=100, clock=lambda: NOW, limits=LIMITS, **store), {}

    def send(name, frame):
        ledger.admit(hc.inspect(frame.data), sender_id="agent")
        inbox.receive(frame.data)
        if store:
            outbox.delivered(frame)
        frames[name] = frame

    def answer(name, card, revision=0):
        frames[name] = inbox.respond(card, "yes", revision=revision)
        outbox.receive(frames[name].data)

    send("decided", outbox.send(approval(10), artifact_id="decided", title="Pay"))
    answer("decision", "decided")
    send("timed", outbox.send(approval(10, timeout_ms=30_000), artifact_id="timed"))
    send("poll", outbox.send(app(n=0), artifact_id="poll"))
    for number in range(66):
        answer("latest vote" if number else "dropped vote", "poll")
    frames["late vote"] = inbox.respond("poll", "yes")
    send("poll update", outbox.update("poll", app(n=1)))
    send("form", outbox.send(pay(10), artifact_id="form", responders=["bob"]))
    send("form update", outbox.update("form", pay(20)))
    outbox.stage("form", pay(30))
    send("spent", outbox.send(status(0), artifact_id="spent"))
    for step in (1, 2, 3):
        send("last update", outbox.update("spent", status(step), final=True))
    send("ended", outbox.send(status(0), artifact_id="ended"))
    outbox.failed(outbox.expire("ended"))
    send("early expiry", agent.seal_expiry(ref_artifact="early", revision=1))
    frames["early"] = agent.seal_artifact(status(0), artifact_id="early")
    if hasattr(outbox, "delivered"):
        from hashee_codec._lifecycle.dispatcher import Dispatcher

        send("rolled", outbox.send(app(), artifact_id="rolled", actions=["yes"]))
        frames["rolled vote"] = inbox.respond("rolled", "yes")
        dispatcher = Dispatcher(outbox)
        dispatcher.accept(inbox.respond("rolled", "yes", {"n": 1}).data, 41)
        expiry, frames["unsent"] = outbox.rollover("rolled")
        send("rollover", expiry)
        outbox.delivered(expiry)
    told = {"frames": {name: frame.data.decode() for name, frame in frames.items()}}
    if store:
        return told | {"rows": {key: value.hex() for key, value in store["store"].items()}}
    return told | {
        "outbox": outbox.export().decode(),
        "inbox": inbox.export().decode(),
        "ledger": ledger.export().decode(),
    }


if __name__ == "__main__":
    frozen = json.loads(FILE.read_bytes()) if FILE.exists() else {"key": KEY.hex(), "now": NOW, "stories": {}}
    exported = story()
    frozen["stories"].setdefault("export " + json.loads(exported["outbox"])["format"][-1], exported)
    if hasattr(hc.Outbox, "delivered"):
        stored = story(store=DictStore())
        frozen["stories"].setdefault(f"store {int(next(iter(stored['rows'].values()))[:2], 16)}", stored)
    FILE.write_text(json.dumps(frozen, indent=1) + "\n", encoding="utf-8", newline="\n")
