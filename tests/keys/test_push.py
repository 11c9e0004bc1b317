import base64
import json

import pytest
from keys import forge
from keys.cast import ALICE, BOB, CAROL, EVE, MEMBERS, SEALERS, Chat, card, codec, describe, group, refused

import hashee_codec as hc

CONTENT = {
    "artifact_id": "card-1",
    "conversation_id": "c1",
    "preview": "Pay?",
    "revision": 0,
    "sender_id": "alice",
}


@pytest.fixture(params=SEALERS)
def chat(request):
    return Chat(request.param)


def push(sender, title="Pay?", **options):
    return sender.seal_push(sender.seal_artifact(card(), title=title, artifact_id="card-1"), **options)


def test_a_push_holds_the_preview_and_the_ids(chat, make_reader):
    assert chat.reader(make_reader).open(push(chat.codec(ALICE))) == CONTENT


def test_the_provider_reads_neither(chat):
    frame = json.loads(push(chat.codec(ALICE)))
    assert frame.keys() <= {
        "format",
        "type",
        "key_id",
        "encrypted_payload",
        "epoch",
        "signer",
        "signature",
        "wraps",
    }
    assert b"card-1" not in base64.b64decode(frame["encrypted_payload"])
    assert len(push(chat.codec(ALICE), "No")) == len(push(chat.codec(ALICE), "Yes, pay all of it"))


def test_the_longest_ids_and_preview_fit(chat):
    me = hc.Identity.generate("m" * 255)
    sealer = {"key": hc.Key.generate(), "recipients": hc.Recipients(me, MEMBERS)}.get(chat.kind)
    if sealer is None:
        sealer = hc.Group(me, MEMBERS, admin=me.id, conversation_id="c" * 255)
        sealer.rotate()
    sender = hc.Codec(sealer, conversation_id="c" * 255, sender_id=me.id)
    artifact = {"subtype": "info", "payload": {"body": "x" * 65_000}}
    frame = sender.seal_artifact(artifact, title='"' * 1000, artifact_id="a" * 255)
    data = sender.seal_push(frame)
    assert len(data) < 3000
    assert sender.open(data).preview == frame.preview


def test_an_update_needs_a_preview(chat):
    sender = chat.codec(ALICE)
    update = sender.seal_update(ref_artifact="card-1", revision=4, updates={"approve": {"label": "Pay"}})
    with refused("invalid_argument", match="preview"):
        sender.seal_push(update)
    message = chat.codec(BOB).open(sender.seal_push(update, preview="Changed\n\u202e"))
    assert (message.type, message.revision, message.preview, message.artifact) == ("push", 4, "Changed", None)


def test_many_recipients_get_one_each():
    chat = Chat("recipients", [*MEMBERS, *[hc.Identity.generate(str(n)).public for n in range(97)]])
    with refused("too_large", hc.LimitError, match="to="):
        push(chat.codec(ALICE))
    data = push(chat.codec(ALICE), to=BOB.public)
    assert chat.codec(BOB).open(data).preview == "Pay?"
    with refused("wrong_key"):
        chat.codec(CAROL).open(data)


@pytest.mark.parametrize(("title", "most"), [("Pay?", 15), ("x" * 240, 13)], ids=["short", "long"])
def test_how_many_devices_one_push_reaches(title, most):
    others = [hc.Identity.generate(str(n)).public for n in range(most)]
    assert len(push(codec(hc.Recipients(ALICE, others[1:])), title)) <= 3000
    with refused("too_large"):
        push(codec(hc.Recipients(ALICE, others)), title)


def test_naming_a_device_works_with_every_sealer(chat):
    assert chat.codec(BOB).open(push(chat.codec(ALICE), to=BOB.public)).sender_id == "alice"


def test_a_push_opens_only_in_its_conversation(chat):
    sealer = chat.sealer(BOB)
    if chat.kind == "group":
        sealer = hc.Group(BOB, MEMBERS, admin="bob", conversation_id="c2")
        sealer.rotate()
    with refused("cannot_open" if chat.kind == "recipients" else "wrong_key"):
        hc.Codec(sealer, conversation_id="c2").open(push(chat.codec(ALICE)))


@pytest.mark.parametrize("lie", [{"sender_id": "carol"}, {"conversation_id": "c2"}], ids=lambda lie: min(lie))
def test_a_push_cannot_name_another_sender_or_conversation(make_reader, lie):
    bob = make_reader(describe(BOB))
    assert bob.open(forge.frame(by=ALICE, to=MEMBERS, type="push", content=CONTENT)) == CONTENT
    with refused("invalid_content"):
        bob.open(forge.frame(by=ALICE, to=MEMBERS, type="push", content=CONTENT | lie))


def test_a_push_over_3000_bytes_is_refused(make_reader):
    bob, data = make_reader(describe(BOB)), push(codec(hc.Recipients(ALICE, MEMBERS)))
    assert bob.open(data.ljust(3000)) == CONTENT
    with refused("too_large"):
        bob.open(data.ljust(3001))


def test_an_outsiders_push(make_reader):
    with refused("cannot_open"):
        make_reader(describe(BOB)).open(push(codec(hc.Recipients(EVE, MEMBERS))))


def test_a_push_is_not_a_grant():
    with refused("wrong_type"):
        group(BOB).accept(push(Chat("group").codec(ALICE)))
