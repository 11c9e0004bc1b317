"""What only a server's Ledger does."""

from uuid import UUID

import pytest
from lifecycle.scene import app, bytes_kept, status

import hashee_codec as hc


def test_the_header_must_name_whom_the_server_authenticated(scene):
    header = hc.inspect(scene.outbox.send(status(0)).data)
    with scene.refused("wrong_sender"):
        scene.ledger.admit(header, sender_id="other")
    with scene.refused("wrong_conversation"):
        scene.ledger.admit(header, sender_id="agent", conversation_id="c2")
    scene.ledger.admit(header, sender_id="agent", conversation_id="c1")
    assert len(scene.ledger) == 1


def test_conversations_do_not_share_ids(scene):
    for sender, conversation in [("a", "c1"), ("b", "c2")]:
        scene.admit(scene.codec(sender, conversation).seal_artifact(status(0), artifact_id="same"))
    scene.admit(scene.codec("a").seal_expiry(ref_artifact="same", revision=1))
    scene.admit(scene.codec("b", "c2").seal_update(ref_artifact="same", revision=1, artifact=status(1)))
    assert len(scene.ledger) == 2


def test_a_push_is_not_for_the_conversation(scene):
    push = scene.agent.seal_push(scene.outbox.send(status(0)))
    with scene.refused("wrong_type"):
        scene.ledger.admit(hc.inspect(push), sender_id="agent")


def test_a_grant_passes_once_and_counts_towards_the_rate(scene):
    me = hc.Identity.generate("agent")
    group = hc.Group(me, [me.public], admin="agent", conversation_id="c1")
    [grant], [second] = group.rotate(), group.rotate()
    scene.ledger = hc.Ledger(rate=1, clock=scene.clock)
    scene.ledger.admit(hc.inspect(grant), sender_id="agent")
    with scene.refused("rate_limited"):
        scene.ledger.admit(hc.inspect(second), sender_id="agent")
    scene.clock.now += 1
    scene.ledger = hc.Ledger.restore(scene.ledger.export(), clock=scene.clock)
    with scene.refused("duplicate"):
        scene.ledger.admit(hc.inspect(grant), sender_id="agent")
    scene.ledger.admit(hc.inspect(second), sender_id="agent")


def test_a_repeat_among_the_latest_32_frames_is_a_duplicate(scene):
    card = scene.begin(app(n=0))
    update = scene.outbox.update(card, app(n=1))
    scene.admit(update)
    for _ in range(31):
        answer = scene.answer(card)
        scene.admit(answer)
    for repeat in (update, answer):
        with scene.refused("duplicate"):
            scene.admit(repeat)
    scene.admit(scene.answer(card))
    with scene.refused("stale_revision"):
        scene.admit(update)


@pytest.mark.parametrize(
    ("options", "burst"), [({"rate": 5}, 5), ({"rate": 0.1}, 1), ({"rate": 3, "burst": 7}, 7)]
)
def test_a_sender_gets_its_burst_and_then_its_rate(scene, options, burst):
    scene.ledger = hc.Ledger(clock=scene.clock, **options)
    for number in range(burst):
        scene.admit(scene.codec("agent", f"c{number}").seal_artifact(status(0)))
    for _ in range(20):
        frame = scene.agent.seal_artifact(status(0))
        scene.ledger = hc.Ledger.restore(scene.ledger.export(), clock=scene.clock, **options)
        with scene.refused("rate_limited") as caught:
            scene.admit(frame)
        assert caught.value.retry_after == pytest.approx(1 / options["rate"], abs=1e-4)
        scene.clock.now += caught.value.retry_after
        scene.admit(frame)
    scene.admit(scene.codec("other").seal_artifact(status(0)))


def test_a_repeat_is_a_duplicate_even_over_the_rate(scene):
    scene.ledger = hc.Ledger(rate=1, clock=scene.clock)
    frame = scene.outbox.send(status(0))
    scene.admit(frame)
    with scene.refused("duplicate"):
        scene.admit(frame)


def test_one_conversation_or_one_card_can_be_exported(scene):
    room = UUID(int=1)
    for conversation, card in [(room, "a"), (room, "b"), ("c2", "a")]:
        scene.admit(scene.codec("agent", conversation).seal_artifact(status(0), artifact_id=card))
    for ids, count in [
        ({}, 3),
        ({"conversation_id": room}, 2),
        ({"conversation_id": room, "artifact_id": "a"}, 1),
    ]:
        assert len(hc.Ledger.restore(scene.ledger.export(**ids), clock=scene.clock)) == count


@pytest.mark.parametrize(("cards_a_conversation", "updates"), [(100, 0), (100, 33), (1, 0)])
def test_a_card_takes_under_500_bytes(scene, cards_a_conversation, updates):
    frames, cards = [], 1000
    for number in range(cards // cards_a_conversation):
        outbox = hc.Outbox(scene.codec(UUID(int=0), UUID(int=number)))
        for _ in range(cards_a_conversation):
            frames.append(first := outbox.send(status(0)))
            frames += [outbox.update(first.artifact_id, status(step + 1)) for step in range(updates)]
    assert bytes_kept(lambda: list(map(scene.admit, frames)).clear()) / cards < 500
    assert len(scene.ledger) == cards


def test_cards_conversations_and_senders_are_forgotten(scene):
    scene.ledger = hc.Ledger(rate=5, clock=scene.clock)
    start = scene.clock.now
    frames = [
        scene.codec(f"s{number}", f"c{number}").seal_artifact(status(0), expires_at=start + number + 5)
        for number in range(3000)
    ]

    def work():
        for frame in frames:
            scene.clock.now += 1
            scene.admit(frame)

    assert bytes_kept(work) < 40_000
    scene.clock.now += 5
    assert len(scene.ledger) == 0
    assert scene.ledger, "an empty Ledger must not be false, as in `ledger or Ledger()`"
