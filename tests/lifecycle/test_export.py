"""Exported state: what it holds, and what `restore` refuses."""

import base64
import copy
from contextlib import suppress

import pytest
from lifecycle.scene import app, is_whole, pay, rewrapped, status

import hashee_codec as hc

KINDS = ["outbox", "ledger", "inbox"]


@pytest.fixture
def busy(scene):
    """A scene whose states hold every kind of record."""
    scene.ledger = hc.Ledger(rate=100, clock=scene.clock)
    scene.begin(pay(1), artifact_id="a", title="Pay", responses="many", responders=["person"])
    scene.deliver(scene.outbox.update("a", pay(2)))
    scene.outbox.receive(scene.answer("a").data)
    scene.outbox.stage("a", pay(3))
    expiry = scene.outbox.expire(scene.begin(status(0), artifact_id="b"))
    scene.deliver(expiry)
    scene.outbox.failed(expiry)
    scene.deliver(scene.agent.seal_expiry(ref_artifact="unseen", revision=1))
    return scene


def restore(scene, kind, state):
    if kind == "ledger":
        return hc.Ledger.restore(state, rate=100, clock=scene.clock)
    return (
        hc.Outbox.restore(scene.agent, state) if kind == "outbox" else hc.Inbox.restore(scene.person, state)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_state_survives_as_bytes_or_text_and_holds_no_key(busy, kind):
    state = getattr(busy, kind).export()
    assert hc.loads(state)["format"] == f"hashee-codec/{kind}/2"
    assert restore(busy, kind, state).export() == restore(busy, kind, state.decode()).export() == state
    key = busy.key.export()
    assert not any(form in state for form in (key, key.hex().encode(), base64.b64encode(key)))


def test_awkward_values_survive(scene):
    deep = 0
    for _ in range(62):
        deep = [deep]
    artifact = app(deep=deep, numbers=[1e16, 3e20, 1e21, -0.0, 2e-6, 2**53], keys={"！": 1, "🚀": 2})
    card = scene.begin(artifact)
    for kind in ("outbox", "inbox"):
        restored = restore(scene, kind, getattr(scene, kind).export())
        assert hc.dumps(restored.card(card).artifact) == hc.dumps(artifact)


@pytest.mark.parametrize("label", [0, 1], ids=["unchanged", "changed"])
def test_the_first_update_after_restore_is_whole(scene, label):
    card = scene.begin(status(0))
    outbox = restore(scene, "outbox", scene.outbox.export())
    assert outbox.flush() is None
    frame = outbox.update(card, status(label))
    assert (is_whole(frame), frame.revision, scene.deliver(frame)) == (True, label, status(label))
    assert not is_whole(outbox.update(card, status(2)))


def test_held_states_and_failures_survive(busy):
    outbox = restore(busy, "outbox", busy.outbox.export())
    assert [busy.deliver(outbox.flush(final=True)) for _ in range(2)] == [None, pay(3)]


@pytest.mark.parametrize("kind", ["outbox", "inbox"])
def test_one_card_can_be_exported_alone(scene, kind):
    card, _ = scene.begin(status("mine")), scene.begin(status("secret"))
    state = getattr(scene, kind).export(card)
    assert b"secret" not in state
    assert restore(scene, kind, state).live_ids() == [card]


def test_a_card_restored_under_a_lower_limit_keeps_its_last_update(scene):
    card = scene.begin(status(0))
    for step in (1, 2, 3):
        scene.outbox.update(card, status(step))
    scene.limits = hc.Limits(max_updates=2)
    scene.outbox = hc.Outbox.restore(scene.codec("agent"), scene.outbox.export())
    with scene.refused("last_update"):
        scene.outbox.update(card, status(4))
    scene.outbox.update(card, status(4), final=True)
    assert scene.outbox.card(card).ended


def test_foreign_state_is_refused(busy):
    outbox, ledger, inbox = busy.states()
    for code, call in [
        ("foreign_state", lambda: hc.Outbox.restore(busy.codec("agent", "c2"), outbox)),
        ("foreign_state", lambda: hc.Outbox.restore(busy.person, outbox)),
        ("foreign_state", lambda: hc.Inbox.restore(busy.agent, inbox)),
        ("foreign_state", lambda: hc.Inbox.restore(busy.agent, outbox)),
        ("foreign_state", lambda: hc.Outbox.restore(busy.agent, ledger)),
        ("foreign_state", lambda: hc.Ledger.restore(inbox)),
        ("unknown_format", lambda: hc.Ledger.restore(ledger.replace(b"ledger/2", b"ledger/3"))),
    ]:
        with busy.refused(code):
            call()


@pytest.mark.parametrize("kind", KINDS)
def test_any_cut_or_changed_byte_is_refused(busy, kind):
    state = getattr(busy, kind).export()
    for at in range(len(state)):
        for damaged in (state[:at], state[:at] + bytes([state[at] ^ 4]) + state[at + 1 :]):
            try:
                restored = restore(busy, kind, damaged)
            except hc.OpenError:
                continue
            assert restored.export() == state, "only another spelling of the same number may pass"


def places(value, path=()):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_member_under_a_right_checksum_gives_only_our_errors(busy, kind):
    exported = getattr(busy, kind).export()
    state, refusals = hc.loads(exported)["state"], 0
    answer, update = busy.answer("a"), busy.outbox.update("a", pay(4))
    uses = {
        "outbox": [
            lambda it: it.receive(answer.data),
            lambda it: (it.next_flush(), it.flush(final=True), it.flush(final=True)),
            lambda it: it.update("a", pay(5)),
            lambda it: it.rollover("a"),
        ],
        "ledger": [lambda it: it.admit(hc.inspect(update.data), sender_id="agent")],
        "inbox": [
            lambda it: it.receive(update.data),
            lambda it: it.respond("a", "yes"),
            lambda it: it.card("a"),
        ],
    }[kind]
    for *path, last in places(state):
        for wrong in (None, True, -1, 2**53 - 1, 1e300, "", "spent", "live", [], [[]], {}, {"x": {}}):
            edited = parent = copy.deepcopy(state)
            for key in path:
                parent = parent[key]
            parent[last] = wrong
            try:
                restored = restore(busy, kind, rewrapped(exported, edited))
            except hc.OpenError:
                refusals += 1
                continue
            for use in uses:
                with suppress(hc.CodecError):
                    use(restored)
            restored.export()
    assert refusals > 200


def test_a_card_stored_under_another_id_is_refused(scene):
    scene.begin({**app(), "artifact_id": "a"})
    state = hc.loads(scene.outbox.export())["state"]
    state["cards"][0]["artifact_id"] = "b"
    with scene.refused("damaged_state"):
        restore(scene, "outbox", rewrapped(scene.outbox.export(), state))
