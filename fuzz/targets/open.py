"""Raw frames, and runs of authentic ones with any header and plaintext, for every class that reads them."""

import json
from base64 import b64decode

import hashee_codec as hc
from fuzz import frames
from fuzz.cards import ANSWER, CARDS, FORM, REPORT, VOTE
from fuzz.frames import CIPHER, MEMBERS, NOW, PEOPLE, forge, header, plaintext
from fuzz.inputs import document, listed, spelled
from fuzz.oracles import attempt, canonical, check_preview, guarded, refused

_BY_KEY = frames.codec("reader")
_BY_SIGNATURE = frames.codec("reader", hc.Recipients(PEOPLE["reader"], MEMBERS))


def _card(card, kind="artifact", revision=0, **words):
    fields = header(kind, revision, subtype=card["subtype"], forwardable=False, expires_at=NOW + 60)
    return {"header": fields, "content": {"artifact": card, **words}}


def _update(revision, change):
    return {"header": header("artifact_update", revision, based_on_revision=revision - 1), "content": change}


_ANSWER = {
    "header": header("artifact_response", sender_id="member"),
    "content": {"ref_action": "submit", "sequence": 1, "values": ANSWER},
}
_EXPIRY = {"header": header("artifact_expire", 5, expires_at=NOW + 60), "content": "{}"}
_PUSH = {
    "header": header("push"),
    "content": {
        "artifact_id": "a",
        "conversation_id": "c1",
        "preview": "Hi",
        "revision": 0,
        "sender_id": "agent",
    },
}
_RUNS = [
    *([_card(card, title="**Hi**")] for card in CARDS),
    [_card(REPORT, preview="Hi"), _update(1, {"updates": {"job": {"state": "done"}}}), _EXPIRY],
    [_card(VOTE), _update(1, {"patch": [{"op": "add", "path": "/payload/n", "value": 1e20}]})],
    [_card(VOTE, "artifact_update", 3), _update(4, {"artifact": {"payload": {"ui": "2048"}}})],
    [{**_card(VOTE), "content": json.dumps({"artifact": VOTE}), "signer": "agent"}],
    [_ANSWER, {**_ANSWER, "signer": "member"}],
    [_PUSH, {**_PUSH, "signer": "agent"}],
]
SEEDS = [
    *(spelled({"frames": run}) for run in _RUNS),
    *(forge(_card(VOTE)["header"], plaintext({"artifact": VOTE}), signer) for signer in (None, "agent")),
]


def _header(data):
    seen = attempt(hc.inspect, data)
    names = [name for name in dir(hc.Header) if name[0] != "_" and name != "size"]
    return [getattr(seen, name) for name in names] if seen else seen.error.code


def _open(data):
    message = attempt(_BY_KEY.open, data) or attempt(_BY_SIGNATURE.open, data)
    # A canonical frame is read by a path of its own, which one space is enough to leave.
    assert _header(data) == _header(" " + data.decode(errors="surrogateescape")) or len(data) >= 204_800
    if refused(message):
        return False
    # Whatever opens must be authentic by the format's description too.
    fields = json.loads(data)
    payload = b64decode(fields.pop("encrypted_payload"))
    fields.pop("signature", None)
    CIPHER.decrypt(payload[:12], payload[12:], canonical(fields))
    if message.preview is not None:
        check_preview(message.preview)
    assert canonical([message.artifact, message.change, message.values], 70) and repr(message)
    return True


def run(data):
    steps = [step for step in listed((document(data) or {}).get("frames")) if type(step) is dict]
    sealed = [forge(step.get("header"), plaintext(step.get("content")), step.get("signer")) for step in steps]
    inbox, outbox, ledger = hc.Inbox(_BY_KEY), hc.Outbox(frames.codec("agent")), hc.Ledger(clock=frames.clock)
    outbox.send(FORM, artifact_id="card")
    opened = []
    for frame in sealed or [data]:
        opened.append(_open(frame))
        guarded(outbox, outbox.receive, frame)
        if guarded(inbox, inbox.receive, frame):
            check_preview(inbox.card(hc.inspect(frame).artifact_id).preview)
            attempt(inbox.respond, "card", "submit", ANSWER)
        if seen := attempt(hc.inspect, frame):
            guarded(ledger, ledger.admit, seen, sender_id=seen.sender_id)
    assert hc.Inbox.restore(_BY_KEY, inbox.export()).export() == inbox.export()
    assert hc.Ledger.restore(ledger.export(), clock=frames.clock).export() == ledger.export()
    return all(opened)
