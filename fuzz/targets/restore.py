"""Exported state, raw or with any content under a valid checksum. What is restored is then put to use."""

import json
from hashlib import sha256

import hashee_codec as hc
from fuzz import frames
from fuzz.cards import ANSWER, FORM, VOTE
from fuzz.frames import MEMBERS, NOW, PEOPLE
from fuzz.inputs import document, spelled
from fuzz.oracles import attempt, canonical, refused

_AGENT, _READER = frames.codec("agent"), frames.codec("reader")
_LATER_FORM = {**FORM, "blocks": FORM["blocks"][:-1]}
_IDS = ("form", "vote", "over")


def _history():
    """The frames of three cards, and everything that can be exported once they have been sent."""
    outbox, inbox, ledger = hc.Outbox(_AGENT), hc.Inbox(_READER), hc.Ledger(rate=100, clock=frames.clock)
    sent = [
        outbox.send(FORM, artifact_id="form", title="Hi", responses="many", responders=["reader"]),
        outbox.send(VOTE, artifact_id="vote"),
        outbox.send(VOTE, artifact_id="over"),
        outbox.update("form", _LATER_FORM),
        outbox.expire("over"),
        _AGENT.seal_expiry(ref_artifact="early", revision=1),
    ]
    for frame in sent:
        inbox.receive(frame.data)
        ledger.admit(hc.inspect(frame.data), sender_id="agent")
    outbox.receive(inbox.respond("form", "submit", ANSWER, revision=1).data)
    outbox.stage("form", FORM)
    sent += [
        _READER.seal_response(ref_artifact="form", ref_action="submit", values=ANSWER),
        _AGENT.seal_update(ref_artifact="form", based_on_revision=1, updates={"name": {"label": "Who"}}),
        outbox.resend("vote"),
    ]
    group = frames.group("agent")
    group.rotate()
    keepers = (outbox, inbox, ledger, group, PEOPLE["agent"], PEOPLE["agent"].public)
    return [frame.data for frame in sent], [keeper.export() for keeper in keepers]


_FRAMES, SEEDS = _history()


def _use_outbox(outbox):
    attempt(outbox.next_flush)
    attempt(outbox.flush)
    for frame in _FRAMES:
        attempt(outbox.receive, frame)
        attempt(outbox.failed, frame)
    attempt(outbox.flush, final=True)
    for name in _IDS:
        for call in (outbox.update, outbox.stage):
            attempt(call, name, FORM)
        for call in (outbox.card, outbox.updates_left, outbox.resend, outbox.rollover, outbox.expire):
            attempt(call, name)


def _use_inbox(inbox):
    for name in _IDS:
        attempt(inbox.card, name)
        attempt(inbox.respond, name, "submit", ANSWER)
    for frame in _FRAMES:
        attempt(inbox.receive, frame)


def _use_ledger(ledger):
    for header in map(hc.inspect, _FRAMES):
        attempt(ledger.admit, header, sender_id=header.sender_id)


def _use_group(group):
    codec = attempt(frames.codec, "agent", group)
    if codec and (frame := attempt(codec.seal_artifact, VOTE)):
        attempt(codec.open, frame.data)
    for grant in attempt(group.grants) or ():
        attempt(group.accept, grant)
    attempt(group.rotate, MEMBERS)


def _use_device(device):
    if recipients := attempt(hc.Recipients, PEOPLE["reader"], [getattr(device, "public", device)]):
        frames.codec("reader", recipients).seal_artifact(VOTE)


def run(data):
    now = [NOW + 1]

    def clock():
        return now[0]

    stored = document(data)
    if stored is not None and (state := canonical(stored.get("state"), 100)):
        head = {"format": str(stored.get("format")), "sha256": sha256(state).hexdigest()}
        data = spelled({**head, "state": json.loads(state)})
    kinds = (
        (lambda state: hc.Outbox.restore(frames.codec("agent", clock=clock), state), _use_outbox),
        (lambda state: hc.Inbox.restore(frames.codec("reader", clock=clock), state), _use_inbox),
        (lambda state: hc.Ledger.restore(state, rate=100, clock=clock), _use_ledger),
        (lambda state: hc.Group.restore(PEOPLE["agent"], state), _use_group),
        (hc.Identity.load, _use_device),
        (hc.PublicIdentity.load, _use_device),
    )
    for restore, use in kinds:
        if not refused(restored := attempt(restore, data)):
            restore(restored.export())
            use(restored)
            now[0] += 31 * 86_400
            restored.export()
            return True
    return False
