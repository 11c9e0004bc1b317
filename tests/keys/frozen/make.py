"""Makes the frozen vectors. From tests/: python -m keys.frozen.make [folder]

It never overwrites: a release that cannot open the old vectors is what they are there to catch.
Each outcome is stated here from docs/format.md, not taken from a run.
"""

import base64
import hashlib
import json
import os
import sys
from pathlib import Path

from keys import forge
from keys.cast import ALICE, BOB, CAROL, EVE, KEY, MEMBERS, answer, card, codec, describe, group
from keys.forge import edited

import hashee_codec as hc

NOTE = "Test vectors for hashee-codec/1; see docs/format.md. Every key here is public: never use one."
NOW = 1_800_000_000
CLOCKS = [lambda: NOW, lambda: NOW + 60]
REMAINING = [ALICE.public, BOB.public]


def case(reader, name, frame, outcome="ok", result=None, call="open"):
    about = {"name": f"{reader}: {name}", "reader": reader, "call": call, "frame": frame, "outcome": outcome}
    return about if result is None else {**about, "result": result}


def plaintext(data, secret):
    """Decrypted without the package."""
    payload = base64.b64decode(json.loads(data)["encrypted_payload"])
    header = edited(data, encrypted_payload=None, signature=None)
    return json.loads(forge.AESGCM(forge.derive(secret)[0]).decrypt(payload[:12], payload[12:], header))


def every_type(sealer):
    sender = codec(sealer, sender_id="alice", clock=lambda: NOW)
    values = {"\uff01": [25.0, 0.00003, 2e-7, 1e21], "\U0001f680": 'é"\n', "2": None, "10": True}
    app = {"subtype": "app", "artifact_id": 'ü"\\🚀', "payload": {"ui": "x", **values}}
    about = {"ref_artifact": "a1", "based_on_revision": 1}
    first = sender.seal_artifact(card(), title="Invoice", summary="März", forwardable=True, artifact_id="a1")
    frames = {
        "block card": first,
        "payload card": sender.seal_artifact(app),
        "update of fields": sender.seal_update(**about, updates={"approve": {"label": "Pay"}}),
        "update of the payload": sender.seal_update(**about, artifact={"payload": values}),
        "whole update": sender.seal_update(**about, artifact=card("Pay 20")),
        "patch": sender.seal_update(**about, patch=[{"op": "remove", "path": "/blocks/0"}]),
        "response": sender.seal_response(ref_artifact="a1", ref_action="approve", values=values),
        "expiry": sender.seal_expiry(ref_artifact="a1", revision=3),
    }
    return {**{name: frame.data for name, frame in frames.items()}, "push": sender.seal_push(first)}


def key_cases(good):
    data, secret = good["block card"], KEY.export()
    payload, content = json.loads(data)["encrypted_payload"], plaintext(data, secret)
    flipped = bytearray(base64.b64decode(payload))
    flipped[20] ^= 1
    a_card = {"type": "artifact", "subtype": "form", "forwardable": True, "expires_at": NOW}
    yield case("key", "re-spaced", json.dumps(json.loads(data), indent=1), result=content)
    yield case("key", "a name repeated", b'{"sender_id":"eve",' + data[1:], result=content)
    failing = {
        "malformed_frame": {
            "not JSON": data[:-1],
            "an array": b"[]",
            "a byte order mark": "\ufeff" + data.decode(),
            "no format": edited(data, format=None),
            "an unknown type": edited(data, type="constructor"),
            "an unknown field": edited(data, title="Invoice"),
            "a field of another type": edited(data, based_on_revision=0),
            "a field missing": edited(data, expires_at=None),
            "a revision as text": edited(data, revision="0"),
            "a count too high": data.replace(b'"expires_at":', b'"expires_at":9999999'),
            "a new card at revision 1": edited(data, revision=1),
            "a partial update with expires_at": edited(good["patch"], expires_at=NOW),
            "a partial update with forwardable": edited(good["patch"], forwardable=False),
            "an update at its base's revision": edited(good["patch"], revision=1),
            "an expiry at revision 0": edited(good["expiry"], revision=0),
            "a line break in an id": edited(data, sender_id="ali\nce"),
            "an id of 256 bytes": edited(data, sender_id="é" * 128),
            "a line break in base64": edited(data, encrypted_payload=f"{payload[:8]}\n{payload[8:]}"),
            "stray bits in base64": edited(data, encrypted_payload="A" * 41 + "B=="),
            "no room for a nonce": edited(data, encrypted_payload="AAAA"),
            "ids in a push": edited(good["push"], conversation_id="c1"),
        },
        "unknown_format": {"a later version, with other fields": b'{"format":"hashee-codec/2","box":1}'},
        "wrong_conversation": {"another conversation and key": forge.frame(conversation_id="c2")},
        "wrong_key": {"another key": forge.frame()},
        "cannot_open": {
            "an edited header": edited(data, sender_id="eve"),
            "an edited payload": edited(data, encrypted_payload=forge.b64(flipped)),
            "no tag": edited(data, encrypted_payload=payload[:16]),
            "a signature": forge.frame(secret, by=ALICE),
        },
        "invalid_content": {
            "a plaintext that is not JSON": forge.frame(secret, content=b"\xff"),
            "no sequence": forge.frame(secret, content={"ref_action": "approve", "values": {}}),
            "another subtype": forge.frame(secret, content=content, **a_card | {"subtype": "table"}),
            "another forwardable": forge.frame(secret, content=content, **a_card | {"forwardable": False}),
            "another id inside": forge.frame(
                secret,
                content=plaintext(good["payload card"], secret),
                **a_card | {"subtype": "app", "forwardable": False},
            ),
            "a patch with no base": forge.frame(
                secret, content={"patch": []}, type="artifact_update", revision=1
            ),
        },
    }
    yield from labelled("key", failing)


def labelled(reader, failing, call="open"):
    for outcome, frames in failing.items():
        for name, frame in frames.items():
            yield case(reader, name, frame, outcome, call=call)


def signed_cases(reader, data, **right_key):
    failing = {
        "an outsider's": forge.frame(by=EVE, **right_key),
        "signed in another's name": forge.frame(by=BOB, sender_id="alice", **right_key),
        "signature stripped": edited(data, signature=None),
        "signature and signer stripped": edited(data, signature=None, signer=None),
        "an edited header": edited(data, artifact_id="a2"),
    }
    return labelled(reader, {"cannot_open": failing})


def frames():
    admin = group(ALICE)
    first, old, from_carol = *admin.rotate(), answer(admin), answer(group(CAROL, grants=admin.grants()))
    old_secret, [second] = forge.newest_secret(admin), admin.rotate(REMAINING)
    readers = {
        "key": describe(KEY),
        "recipients": describe(BOB),
        "group": {**describe(BOB, REMAINING, admin="alice"), "grants": [first, second]},
        "removed member": {**describe(CAROL, admin=ALICE.public), "grants": [first]},
    }
    sealers = {"key": KEY, "recipients": hc.Recipients(ALICE, MEMBERS), "group": admin}
    good = {reader: every_type(sealer) for reader, sealer in sealers.items()}
    cases = [
        case(reader, name, data, result=plaintext(good["key"][name], KEY.export()))
        for reader in good
        for name, data in good[reader].items()
    ]
    cases += key_cases(good["key"])

    data, newest = good["recipients"]["response"], good["group"]["response"]
    cases += signed_cases("recipients", data, to=MEMBERS)
    cases += signed_cases("group", newest, secret=forge.newest_secret(admin), epoch=2)
    moved = edited(data, wraps=json.loads(good["recipients"]["expiry"])["wraps"])
    shown = os.urandom(32)
    split = forge.frame(by=CAROL, to=MEMBERS, key_id=forge.derive(shown)[1], wrapped={ALICE.public: shown})
    failing = {
        "cannot_open": {
            "a wrap moved": moved,
            "a wrap moved, and signed again": forge.signed(moved, ALICE),
            "different keys under one key_id": split,
        },
        "wrong_key": {"for other devices": forge.frame(by=ALICE, to=[CAROL.public]), "for a group": newest},
    }
    cases += labelled("recipients", failing)

    cases.append(case("group", "an older epoch", old, result=plaintext(old, old_secret)))
    cases += labelled("removed member", {"wrong_key": {"the next epoch": newest}})
    failing = {
        "cannot_open": {"a removed member's": from_carol},
        "wrong_key": {"an epoch not granted": forge.frame(by=ALICE, epoch=3)},
        "wrong_type": {"a grant as a message": second},
    }
    cases += labelled("group", failing)
    cases += [
        case("group", "a new grant", *admin.rotate(), result=True, call="accept"),
        case("group", "a replayed grant", first, result=False, call="accept"),
        case("removed member", "a grant for others", second, result=False, call="accept"),
    ]
    later = {"to": REMAINING, "epoch": 3}
    failing = {
        "not_admin": {"a member's grant": forge.grant(by=BOB, **later)},
        "cannot_open": {
            "an outsider's grant": forge.grant(by=EVE, **later),
            "a grant of two keys": forge.grant(by=ALICE, wrapped={BOB.public: shown}, **later),
        },
        "wrong_conversation": {"another group's grant": forge.grant(by=ALICE, conversation_id="c2", **later)},
        "wrong_type": {"a message as a grant": newest},
    }
    cases += labelled("group", failing, "accept")
    return {"readers": readers, "cases": cases}


def reading():
    """The hash of what was shown, and spellings that the package does not write but readers take."""
    secret, admin = KEY.export(), group(ALICE)
    readers = {"key": describe(KEY), "group": {**describe(BOB, admin="alice"), "grants": admin.rotate()}}
    artifact = {"subtype": "approval", "payload": {"\uff01": 25.0, "\U0001f680": 'é"\n'}}
    cases, whole = [], {"sender_id": "alice", "subtype": "approval", "forwardable": False, "expires_at": NOW}
    for name, revision, texts in [
        ("a card", 0, {"title": "Pay?", "summary": "März"}),
        ("a bare update", 7, {}),
    ]:
        named = [forge.FORMAT, "shown", "alice", "a1", revision, NOW, *map(texts.get, ["title", "summary"])]
        shown = hashlib.sha256(forge.canonical([*named, artifact])).hexdigest()
        content = {"artifact": artifact, "forwardable": False, "preview": "Pay?", **texts}
        kind = "artifact_update" if revision else "artifact"
        data = forge.frame(secret, content=content, type=kind, revision=revision, **whole)
        cases.append(case("key", f"what {name} shows", data, result=shown, call="shown"))
    answered, five = {**forge.ANSWER, "shown": shown}, forge.frame(secret, revision=5)
    cases.append(case("key", "a response with shown", forge.frame(secret, content=answered), result=answered))
    taken = {
        "U+007F in an id": forge.frame(secret, sender_id="b\x7fb", artifact_id="\x7f"),
        "a count with a fraction": five.replace(b'"revision":5', b'"revision":5.0'),
        "a count with an exponent": five.replace(b'"revision":5', b'"revision":50e-1'),
        "an epoch": forge.frame(secret, epoch=3),
        "wraps": forge.frame(secret, to=MEMBERS),
        "no padding": five,
        "an unknown member": forge.frame(secret, content={**forge.ANSWER, "later": 1}),
        "a repeated member": forge.frame(
            secret, content=b'{"ref_action":"deny",' + forge.canonical(forge.ANSWER)[1:]
        ),
    }
    cases += [case("key", name, data, result=forge.ANSWER) for name, data in taken.items()]
    wrapped = forge.frame(forge.newest_secret(admin), by=ALICE, to=MEMBERS, epoch=1)
    cases.append(case("group", "wraps", wrapped, result=forge.ANSWER))
    update = {"type": "artifact_update", "revision": 1}
    failing = {
        "malformed_frame": {"a count that is not whole": five.replace(b'"revision":5', b'"revision":5.5')},
        "invalid_content": {
            "shown in capitals": forge.frame(secret, content={**forge.ANSWER, "shown": "A" * 64}),
            "an unknown member of a change": forge.frame(
                secret, content={"updates": {}, "later": 1}, **update
            ),
        },
    }
    return {"readers": readers, "cases": [*cases, *labelled("key", failing)]}


def group_2():
    """Bob's group, in which epoch 1 is discarded and the key of epoch 2 is newer than that of epoch 900."""
    admin, again = (
        hc.Group(ALICE, MEMBERS, admin="alice", conversation_id="c1", clock=clock) for clock in CLOCKS
    )
    sent = {"discarded grant": admin.rotate()[0], "epoch 1": answer(admin)}
    grants = [sent["discarded grant"], *admin.rotate(epoch=900), *again.rotate(epoch=2)]
    bob = hc.Group(BOB, MEMBERS, admin="alice", conversation_id="c1", clock=CLOCKS[1])
    assert all(map(bob.accept, grants)) and bob.discard_keys(keep=2) == 1
    sent |= {"epoch 900": answer(admin), "epoch 2": answer(again)}
    return {"identity": BOB.export(), "group": bob.export(), "frames": sent}


def lifecycle():
    """A live card at revision 1 that Bob has answered, and an expired one."""
    alice, bob = (codec(KEY, sender_id=name, clock=lambda: NOW) for name in ["alice", "bob"])
    outbox, inbox, ledger = hc.Outbox(alice), hc.Inbox(bob), hc.Ledger(rate=100, clock=lambda: NOW)
    sent = {
        "ended card": outbox.send(card(), artifact_id="a0"),
        "expiry": outbox.expire("a0"),
        "card": outbox.send(card(), title="Invoice", artifact_id="a1", responders=["bob", "carol"]),
        "update": outbox.update("a1", card("Pay 20")),
    }
    for frame in sent.values():
        ledger.admit(hc.inspect(frame.data), sender_id="alice")
        inbox.receive(frame.data)
    sent["answer"] = inbox.respond("a1", "approve", revision=1)
    outbox.receive(sent["answer"].data)
    states = {"outbox": outbox.export(), "inbox": inbox.export(), "ledger": ledger.export()}
    for name, label in [("carol", "next answer"), ("eve", "stranger's answer")]:
        sent[label] = codec(KEY, sender_id=name, clock=lambda: NOW).seal_response(
            ref_artifact="a1", revision=1, ref_action="approve"
        )
    sent["next update"] = outbox.update("a1", card("Pay 30"))
    return states, {name: frame.data for name, frame in sent.items()}


def exports():
    admin = group(ALICE)
    first, old, second = *admin.rotate(), answer(admin), *admin.rotate()
    states, sent = lifecycle()
    states |= {"identity": BOB.export(), "public-identity": BOB.public.export()}
    states["group"] = group(BOB, admin=ALICE.public, grants=[first, second]).export()
    sent |= {"first grant": first, "epoch 1": old, "epoch 2": answer(admin)}
    public = json.loads(BOB.public.export())["state"]
    refused = [
        (
            "public-identity",
            "invalid_key",
            forge.exported("public-identity", {**public, name: forge.b64(bytes(32))}),
        )
        for name in ["x25519", "ed25519"]
    ]
    for kind, state in states.items():
        refused += [
            (kind, "damaged_state", state.replace(b'"state":{', b'"state":{"a":1,')),
            (kind, "unknown_format", f'{{"format":"hashee-codec/{kind}/999"}}'),
            (kind, "foreign_state", forge.exported("other", {})),
        ]
    return {
        "now": NOW,
        "key": KEY.export().hex(),
        "fingerprints": {"identity": BOB.fingerprint, "roster": admin.fingerprint},
        "cards": {"at export": card("Pay 20"), "next": card("Pay 30")},
        "exports": states,
        "frames": sent,
        "refused": [dict(zip(["kind", "outcome", "data"], row, strict=True)) for row in refused],
    }


def main(folder=Path(__file__).parent):
    paths = {Path(folder) / f"{make.__name__}.json": make for make in [frames, exports, reading, group_2]}
    missing = [path for path in paths if not path.exists()]
    if not missing:
        sys.exit("these vectors are frozen; name another folder")
    for path in missing:
        text = json.dumps({"note": NOTE, **paths[path]()}, indent=1, default=bytes.decode)
        path.write_bytes(f"{text}\n".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
