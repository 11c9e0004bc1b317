"""Lost, repeated and late frames."""

import itertools

import pytest
from lifecycle.scene import Scene, bytes_kept, is_whole, status

import hashee_codec as hc


def test_repeats_late_frames_and_gaps_are_told_apart(scene):
    first = scene.outbox.send(status(0))
    card = first.artifact_id
    one, two = (scene.outbox.update(card, status(step)) for step in (1, 2))
    scene.both_refuse("unknown_artifact", one)
    scene.deliver(first)
    scene.both_refuse("duplicate", first)
    with scene.refused("gap") as caught:
        scene.read(two)
    assert caught.value.artifact_id == card
    assert "resend" in str(caught.value)
    assert scene.deliver(scene.outbox.resend(card)) == status(2)
    scene.both_refuse("stale_revision", one)


@pytest.mark.parametrize("arrived", [False, True])
@pytest.mark.parametrize("by", ["update", "flush", "resend"])
@pytest.mark.parametrize("lost", ["first", "middle", "last"])
def test_a_failed_frame_is_made_good_without_spending_an_update(clock, lost, by, arrived):
    scene = Scene(clock, max_updates=3)
    frame = scene.outbox.send(status(0), title="Job")
    card, steps = frame.artifact_id, {"first": 0, "middle": 1, "last": 3}[lost]
    for step in range(1, steps + 1):
        scene.deliver(frame)
        frame = scene.outbox.update(card, status(step), final=True)
    if arrived:
        scene.deliver(frame)
    scene.outbox.failed(frame)
    again = {
        "update": lambda: scene.outbox.update(card, status(steps)),
        "flush": scene.outbox.flush,
        "resend": lambda: scene.outbox.resend(card),
    }[by]()
    assert scene.deliver(again) == status(steps)
    assert scene.inbox.card(card) == scene.outbox.card(card)
    assert scene.outbox.updates_left(card) == 3 - steps


def test_after_a_failure_one_update_is_whole(scene):
    first = scene.outbox.send(status(0), title="Job")
    scene.outbox.failed(first.data)
    frame = scene.outbox.update(first.artifact_id, status(1))
    assert scene.deliver(frame) == status(1)
    assert scene.inbox.card(first.artifact_id).title == "Job"
    assert scene.outbox.flush() is None
    assert not is_whole(scene.outbox.update(first.artifact_id, status(2)))


def test_a_resend_to_one_reader_does_not_settle_a_failure(scene):
    card = scene.begin(status(0))
    scene.outbox.failed(scene.outbox.update(card, status(1)))
    scene.outbox.resend(card)
    assert is_whole(scene.outbox.update(card, status(2)))


def test_making_good_the_last_frame_allows_no_further_change(clock):
    scene = Scene(clock, max_updates=1)
    card = scene.begin(status(0))
    scene.outbox.failed(scene.outbox.update(card, status(1), final=True))
    with scene.refused("ended"):
        scene.outbox.update(card, status(2), final=True)


@pytest.mark.parametrize("arrived", [False, True])
@pytest.mark.parametrize("by", ["expire", "flush", "resend", "restore"])
def test_a_lost_expiry_is_made_good(scene, by, arrived):
    card = scene.begin(status(0))
    expiry = scene.outbox.expire(card)
    if arrived:
        scene.deliver(expiry)
    if by == "restore":
        again = hc.Outbox.restore(scene.agent, scene.outbox.export()).expire(card)
    else:
        scene.outbox.failed(expiry)
        again = scene.outbox.flush() if by == "flush" else getattr(scene.outbox, by)(card)
    assert scene.deliver(again) is None
    assert scene.inbox.card(card).ended


def test_an_expiry_that_overtakes_its_card_ends_it(scene):
    first = scene.outbox.send(status(0))
    assert scene.deliver(scene.outbox.expire(first.artifact_id)) is None
    scene.inbox = hc.Inbox.restore(scene.person, scene.inbox.export())
    scene.ledger = hc.Ledger.restore(scene.ledger.export(), clock=scene.clock)
    scene.both_refuse("ended", first)


def test_an_early_expiry_outlasts_the_longest_card_that_a_ledger_admits(scene):
    first = scene.agent.seal_artifact(status(0), ttl=scene.limits.max_lifetime + 300)
    scene.deliver(scene.agent.seal_expiry(ref_artifact=first.artifact_id, revision=1))
    scene.clock.now += scene.limits.max_lifetime + 299
    scene.both_refuse("ended", first)


def test_a_late_joiner_catches_up_and_counts_the_updates_it_missed(clock):
    scene = Scene(clock, max_updates=4)
    card = scene.outbox.send(status(0), title="Job").artifact_id
    for step in (1, 2, 3):
        scene.outbox.update(card, status(step))
    scene.deliver(scene.outbox.resend(card))
    scene.deliver(scene.outbox.update(card, status("done"), final=True))
    assert scene.inbox.card(card) == scene.outbox.card(card)
    assert scene.inbox.card(card).ended


def test_every_order_of_arrival_shows_only_states_that_were_sent(scene):
    states = [status(0), status(1), status(1, state="x"), status(3, state="x")]
    frames = [scene.outbox.send(states[0])]
    card = frames[0].artifact_id
    frames.append(scene.outbox.update(card, states[1]))
    frames.append(scene.outbox.resend(card))
    frames += [scene.outbox.update(card, state) for state in states[2:]]
    for order in itertools.permutations([*frames, frames[3]]):
        inbox, reached = hc.Inbox(scene.person), 0
        for frame in order:
            try:
                shown = inbox.receive(frame.data)
            except hc.LifecycleError as error:
                assert error.code in ("gap", "duplicate", "stale_revision", "unknown_artifact")
            else:
                assert frame.revision >= reached
                reached = frame.revision
                assert shown == states[reached]


def test_a_failure_after_the_cards_time_is_nothing_to_make_good(scene):
    early, late = scene.outbox.send(status(0), ttl=1), scene.outbox.send(status(0), ttl=1)
    scene.outbox.failed(early)
    scene.clock.now += 1
    scene.outbox.failed(late)
    assert (scene.outbox.next_flush(), scene.outbox.flush()) == (None, None)


def test_a_sender_who_never_flushes_piles_up_nothing(scene):
    def work():
        for _ in range(2000):
            scene.outbox.failed(scene.outbox.send(status(0), ttl=1))
            scene.clock.now += 1

    assert bytes_kept(work) < 20_000
