"""Exports and stored rows of every released format go on where tests/keys/frozen/make_state.py left them."""

import json
from pathlib import Path

import pytest
from lifecycle.scene import DictStore, Scene, app, approval, pay, status

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher

FROZEN = json.loads((Path(__file__).parents[1] / "keys" / "frozen" / "state.json").read_bytes())
STORIES = FROZEN["stories"]


@pytest.fixture(params=STORIES)
def story(request):
    return STORIES[request.param]


@pytest.fixture
def scene(story, clock):
    clock.now = FROZEN["now"]
    scene = Scene(clock, max_updates=3)
    scene.key = hc.Key(bytes.fromhex(FROZEN["key"]))
    scene.agent, scene.person = scene.codec("agent"), scene.codec("bob")
    options = {"clock": clock, "limits": scene.limits}
    if "rows" in story:
        store = DictStore({key: bytes.fromhex(value) for key, value in story["rows"].items()})
        scene.outbox, scene.ledger = hc.Outbox(scene.agent, store=store), hc.Ledger(store=store, **options)
    else:
        scene.outbox = hc.Outbox.restore(scene.agent, story["outbox"])
        scene.ledger = hc.Ledger.restore(story["ledger"], **options)
        scene.inbox = hc.Inbox.restore(scene.person, story["inbox"])
    return scene


def test_cards(scene):
    shown = {card: scene.outbox.card(card).artifact for card in ("decided", "poll", "form", "spent", "ended")}
    assert list(shown.values()) == [approval(10), app(n=1), pay(20), status(3), None]
    assert [scene.outbox.updates_left(card) for card in shown] == [3, 2, 2, 0, 0]
    assert scene.outbox.card("decided").title == "Pay"
    with scene.refused("id_in_use"):
        scene.outbox.send(app(), artifact_id="ended")


def test_held_states_and_failures(scene):
    frames = {frame.artifact_id: frame for frame in iter(lambda: scene.outbox.flush(final=True), None)}
    for frame in frames.values():
        scene.admit(frame)
    assert (frames["ended"].type, frames["form"].revision) == ("artifact_expire", 2)
    assert scene.outbox.card("form").artifact == pay(30)


def test_answers(scene, story):
    def by_carol(card):
        return scene.answer(card, sender="carol", shown=scene.outbox.card(card).shown).data

    frames = story["frames"]
    scene.clock.now += 31
    for code, data in [
        ("duplicate", frames["decision"]),
        ("duplicate", frames["latest vote"]),
        ("stale_response", frames["dropped vote"]),
        ("already_answered", by_carol("decided")),
        ("not_a_responder", by_carol("form")),
        ("timed_out", by_carol("timed")),
    ]:
        with scene.refused(code):
            scene.outbox.receive(data)
    assert scene.outbox.receive(frames["late vote"]).revision == 0


def test_readers(scene, story):
    for name, code in [("form update", "duplicate"), ("last update", "duplicate"), ("early", "ended")]:
        with scene.refused(code):
            scene.ledger.admit(hc.inspect(story["frames"][name]), sender_id="agent")
        if "inbox" in story:
            with scene.refused(code):
                scene.inbox.receive(story["frames"][name])
    if "inbox" in story:
        assert all(scene.inbox.card(card) == scene.outbox.card(card) for card in ("decided", "form", "spent"))
        with scene.refused("revision_required"):
            scene.inbox.respond("form", "yes")


@pytest.mark.parametrize("story", [name for name in STORIES if name != "export 1"], indirect=True)
def test_what_version_2_added(scene, story):
    frames, dispatcher = story["frames"], Dispatcher(scene.outbox)
    assert [(it.sender_id, it.ref_action) for it in scene.outbox.answers("decided")] == [("bob", "yes")]
    assert [frame.data.decode() for frame in dispatcher.take("rolled")] == [frames["unsent"]]
    scene.clock.now += 5
    assert (dispatcher.cursor(), dispatcher.claim().values) == (41, {"n": 1})
    scene.ledger.admit(hc.inspect(frames["rolled vote"]), sender_id="bob")
    assert scene.outbox.receive(frames["rolled vote"]).artifact_id == "rolled"
    with scene.refused("unknown_action"):
        scene.outbox.receive(scene.answer(scene.outbox.latest_id("rolled"), "no").data)
