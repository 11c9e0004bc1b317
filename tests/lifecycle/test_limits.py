"""Each limit at n and at n + 1."""

import pytest
from lifecycle.scene import Scene, app, status

import hashee_codec as hc


def test_the_100th_update_needs_final_and_is_the_last(scene):
    card = scene.begin(status(0))
    for step in range(1, 100):
        assert scene.outbox.updates_left(card) == 101 - step
        scene.deliver(scene.outbox.update(card, status(step), final=step == 50))
    with scene.refused("last_update"):
        scene.outbox.update(card, status(100))
    assert scene.deliver(scene.outbox.update(card, status(100), final=True)) == status(100)
    with scene.refused("ended"):
        scene.outbox.update(card, status(101), final=True)
    with scene.refused("ended"):
        scene.outbox.expire(card)
    scene.both_refuse("ended", scene.agent.seal_update(ref_artifact=card, revision=101, artifact=status(0)))
    assert scene.inbox.card(card).artifact == status(100)


def test_updates_are_counted_not_revisions(scene):
    card = scene.begin(status(0))
    frames = [
        scene.agent.seal_update(ref_artifact=card, revision=step * 1000, artifact=status(step))
        for step in range(1, 102)
    ]
    for frame in frames[:100]:
        scene.deliver(frame)
    scene.both_refuse("ended", frames[100])


@pytest.mark.parametrize("end", ["expiry", "time", "last update"])
def test_100_cards_are_live_until_one_ends(clock, end):
    scene = Scene(clock, max_updates=1)
    card = scene.begin(status(0), ttl=10)
    for _ in range(99):
        scene.begin(status(0))
    with scene.refused("too_many_live"):
        scene.outbox.send(status(0))
    scene.both_refuse("too_many_live", scene.codec("other").seal_artifact(status(0)))
    scene.admit(scene.codec("agent", "c2").seal_artifact(status(0)))
    if end == "time":
        clock.now += 10
    elif end == "expiry":
        scene.deliver(scene.outbox.expire(card))
    else:
        scene.deliver(scene.outbox.update(card, status(1), final=True))
    scene.begin(status(0))
    assert len(scene.inbox.live_ids()) == 100


@pytest.mark.parametrize("compact", [False, True])
def test_small_updates_cannot_grow_a_card_past_its_size(clock, compact):
    scene = Scene(clock, compact=compact)
    room = 65_536 - len(hc.dumps(status("", note="")))
    card = scene.begin(status("", note="x" * (room - 3)))
    for size in (1, 2, 3):
        scene.deliver(scene.outbox.update(card, status("y" * size, note="x" * (room - 3))))
    with scene.refused("too_large"):
        scene.outbox.update(card, status("yyyy", note="x" * (room - 3)))
    with scene.refused("too_large"):
        scene.read(scene.agent.seal_update(ref_artifact=card, revision=9, updates={"job": {"label": "yyyy"}}))


@pytest.mark.parametrize("call", ["update", "stage"])
def test_a_card_never_grows_too_large_to_resend(scene, call):
    card = scene.begin(app(), summary="s" * 120_000)
    scene.deliver(scene.outbox.update(card, app(text="x" * 20_000)))
    with scene.refused("too_large"):
        getattr(scene.outbox, call)(card, app(text="x" * 50_000))
    assert scene.deliver(scene.outbox.resend(card)) == app(text="x" * 20_000)


def test_a_ledger_refuses_a_long_lifetime_but_allows_for_a_fast_clock(clock):
    scene = Scene(clock, max_lifetime=3600)
    scene.admit(scene.outbox.send(status(0), ttl=3900))
    frame = scene.outbox.send(status(0), ttl=3901)
    with scene.refused("lifetime_too_long"):
        scene.admit(frame)


def test_a_ledger_holds_frames_to_its_own_size_limit(scene):
    frame = scene.outbox.send(status(0))
    scene.ledger = hc.Ledger(clock=scene.clock, limits=hc.Limits(max_frame_bytes=len(frame.data) - 1))
    with scene.refused("too_large"):
        scene.admit(frame)
    scene.ledger = hc.Ledger(clock=scene.clock, limits=hc.Limits(max_frame_bytes=len(frame.data)))
    scene.admit(frame)


def test_responders_are_limited_and_those_known_go_on(clock):
    scene = Scene(clock, max_responders=2)
    card = scene.begin(app())
    for sender in ("a", "person"):
        scene.outbox.receive(scene.answer(card, sender=sender).data)
    with scene.refused("too_many_responders"):
        scene.outbox.receive(scene.answer(card, sender="c").data)
    assert scene.outbox.receive(scene.answer(card).data).sender_id == "person"
