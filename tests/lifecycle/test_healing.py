"""State that recovers from a wrong clock, and that no sender can grow without bound."""

import multiprocessing
import os
import threading

import pytest
from lifecycle.scene import Scene, app, bytes_kept, status

import hashee_codec as hc
from hashee_codec._lifecycle import memory

DAY = 86_400


def restart(scene):
    outbox, ledger, inbox = scene.states()
    scene.outbox, scene.inbox = hc.Outbox.restore(scene.agent, outbox), hc.Inbox.restore(scene.person, inbox)
    scene.ledger = hc.Ledger.restore(ledger, clock=scene.clock, limits=scene.limits)


@pytest.mark.parametrize("ahead", [3600, DAY, 30 * DAY + 1, 31 * DAY, 400 * DAY])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_clock_that_was_ahead_blocks_no_card_and_lets_no_replay_in(scene, ahead, restarts):
    first, brief = scene.outbox.send(status(0)), scene.outbox.send(status(0), ttl=600)
    frames = [first, brief, scene.outbox.expire(brief.artifact_id)]
    for frame in frames:
        scene.deliver(frame)
    vote = scene.answer(scene.begin(app()))
    scene.outbox.receive(vote.data)
    if restarts:
        restart(scene)
        scene.states()
    scene.clock.now += ahead
    for _ in range(3):
        scene.begin(status("meanwhile"))
        scene.clock.now += 100
        if restarts:
            restart(scene)
    scene.clock.now -= ahead
    scene.begin(status("new"), ttl=60)
    for frame in frames:
        scene.both_refuse("duplicate", frame)
    with scene.refused("duplicate"):
        scene.outbox.receive(vote.data)
    assert scene.deliver(scene.outbox.update(first.artifact_id, status(1))) == status(1)


@pytest.mark.parametrize("step", [100, DAY])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_clock_that_stays_ahead_is_believed_in_the_end(scene, step, restarts):
    first = scene.outbox.send(status("secret"))
    scene.deliver(first)
    scene.clock.now += 31 * DAY
    for _ in range(DAY // step + 2):
        assert (len(scene.ledger), scene.outbox.live_ids(), scene.inbox.live_ids()) == (0, [], [])
        if restarts and step == DAY:
            restart(scene)
        scene.clock.now += step
    assert [hc.loads(state)["state"]["cards"] for state in scene.states()] == [[], [], []]
    scene.clock.now -= 30 * DAY
    scene.both_refuse("ended", first)


def test_a_rate_paid_by_a_wrong_clock_does_not_block_the_sender(scene):
    scene.ledger = hc.Ledger(rate=1, clock=scene.clock)
    for jump in (31 * DAY, -31 * DAY):
        scene.clock.now += jump
        scene.admit(scene.agent.seal_artifact(status(0)))
    with scene.refused("rate_limited"):
        scene.admit(scene.agent.seal_artifact(status(0)))


@pytest.mark.parametrize("skew", [600, -600])
def test_a_second_device_with_another_clock_can_answer(scene, skew):
    card = scene.begin(app())
    phone = hc.Codec(
        scene.key, conversation_id="c1", sender_id="person", clock=lambda: scene.clock.now + skew
    )
    shown, answers = scene.inbox.card(card).shown, []
    for turn in range(1500):
        scene.clock.now += 0.7
        for device in [phone, scene.person] if turn % 50 == 49 else [phone]:
            answers.append(device.seal_response(ref_artifact=card, ref_action="go", shown=shown))
            scene.outbox.receive(answers[-1].data)
    outbox = hc.Outbox.restore(scene.agent, state := scene.outbox.export())
    assert len(state) < 45_000
    for answer in answers:
        with pytest.raises(hc.LifecycleError):
            outbox.receive(answer.data)


@pytest.mark.parametrize("party", ["admit", "read"])
def test_expiries_for_cards_that_never_existed_cost_a_few_megabytes(scene, party):
    take, spammer = getattr(scene, party), scene.codec("spammer")
    frames = [spammer.seal_expiry(ref_artifact=f"{number:026}", revision=1) for number in range(22_000)]
    theirs = scene.outbox.send(status(0), ttl=60)
    take(theirs)
    assert bytes_kept(lambda: all(take(frame) is None for frame in frames)) < 5_000_000
    take(scene.outbox.send(status(0), ttl=60))
    with pytest.raises(hc.LifecycleError, match="arrived before"):
        take(theirs)


def test_a_sender_past_the_limit_goes_on_and_its_forgotten_cards_stay_ended(scene, monkeypatch):
    monkeypatch.setattr(memory, "MAX_ENDED", 5)
    firsts = []
    for _ in range(40):
        scene.clock.now += 1
        firsts.append(scene.outbox.send(status(0)))
        scene.deliver(firsts[-1])
        scene.deliver(scene.outbox.expire(firsts[-1].artifact_id))
    restart(scene)
    assert len(scene.ledger) == 5
    for number, first in enumerate(firsts):
        scene.both_refuse("too_many_ended" if number < 35 else "duplicate", first)
    scene.deliver(scene.codec("other").seal_artifact(status(0), ttl=5))
    scene.admit(scene.codec("agent", "c2").seal_artifact(status(0), ttl=5))
    scene.clock.now += 30 * DAY
    assert len(scene.ledger) == 0


def test_cards_that_arrive_at_their_last_revision_cost_an_inbox_little(clock):
    scene, frames = Scene(clock, max_updates=1), []
    for number in range(100):
        card = scene.outbox.send(app()).artifact_id
        scene.outbox.update(card, app(number=number, rows=[["x" * 40]] * 1400), final=True)
        frames.append(scene.outbox.resend(card))
    assert bytes_kept(lambda: all(map(scene.read, frames))) < 2_500_000
    oldest, newest = frames[0].artifact_id, frames[-1].artifact_id
    assert scene.inbox.card(newest) == scene.outbox.card(newest)
    scene.inbox = hc.Inbox.restore(scene.person, scene.inbox.export())
    assert (scene.inbox.card(oldest).ended, scene.inbox.card(oldest).artifact) == (True, None)
    scene.read(scene.outbox.resend(oldest))
    assert scene.inbox.card(oldest) == scene.outbox.card(oldest)


def test_dropping_a_sender_frees_its_places(scene):
    mine, hog = scene.begin(status(0)), scene.codec("hog")
    frames = [hog.seal_artifact(status(0)) for _ in range(99)]
    for frame in frames:
        scene.deliver(frame)
    scene.admit(elsewhere := scene.codec("hog", "c2").seal_artifact(status(0)))
    scene.both_refuse("too_many_live", blocked := scene.outbox.send(status(0)))
    ids = [frame.artifact_id for frame in frames]
    assert scene.ledger.drop_sender("hog", conversation_id="c1") == scene.inbox.drop_sender("hog") == ids
    scene.deliver(blocked)
    assert scene.inbox.live_ids() == [mine, blocked.artifact_id]
    scene.both_refuse("duplicate", frames[0])
    scene.both_refuse("ended", hog.seal_update(ref_artifact=ids[0], revision=1, artifact=status(1)))
    assert scene.ledger.drop_sender("hog", conversation_id="c2") == [elsewhere.artifact_id]


def test_live_ids_does_not_look_at_ended_cards(scene):
    card = scene.begin(status(0))
    scene.outbox.expire(scene.begin(status(0)))
    scene.outbox._cards._records = None
    assert scene.outbox.live_ids() == [card]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("other_thread", ["stuck in a callback", "busy"])
def test_a_forked_child_can_use_an_outbox_that_another_thread_was_using(clock, other_thread):
    scene = Scene(clock, max_updates=10**9)
    card, inside, done = scene.begin(app(n=0)), threading.Event(), threading.Event()

    def step(state):
        inside.set()
        if other_thread != "busy":
            done.wait(60)
        return app(n=state["payload"]["n"] + 1)

    def work():
        while not done.is_set():
            scene.outbox.update(card, step)

    def child():
        shown = scene.outbox.card(card)
        assert shown.artifact == app(n=shown.revision)
        assert scene.outbox.update(card, app(n=-1)).revision == shown.revision + 1

    (thread := threading.Thread(target=work)).start()
    try:
        assert inside.wait(60)
        for _ in range(3):
            (process := multiprocessing.get_context("fork").Process(target=child, daemon=True)).start()
            process.join(30)
            assert process.exitcode == 0
    finally:
        done.set()
        thread.join()
    assert scene.outbox.card(card).revision >= 1
