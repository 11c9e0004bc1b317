"""Outboxes and Ledgers that share a store. Each call here is made by a new one, as by another worker."""

import os
import pickle
import time
from collections import Counter

import pytest
from lifecycle.scene import Scene, app, approval, is_whole, pay, status

import hashee_codec as hc
from hashee_codec._lifecycle import storage, transaction


def worker(scene, **options):
    return hc.Outbox(scene.agent, store=scene.store, **options)


def everything(store):
    return store.scan("", "\U0010ffff", 100_000)


class Watched:
    """Counts the calls and rows that reach a store, and runs `before_commit` once."""

    def __init__(self, store):
        self.store, self.work, self.before_commit = store, Counter(), None

    def get(self, key):
        self.work["get"] += 1
        return self.store.get(key)

    def scan(self, *arguments):
        rows = self.store.scan(*arguments)
        self.work.update(scan=1, rows=len(rows))
        return rows

    def commit(self, expected, writes):
        self.work.update(commit=1, expected=len(expected), writes=len(writes))
        hook, self.before_commit = self.before_commit, None
        if hook:
            hook()
        return self.store.commit(expected, writes)


def test_after_a_confirmed_frame_any_workers_update_is_a_diff(scene):
    card = scene.begin(status(0), title="Job")
    for step, confirm, whole in [(1, True, False), (2, False, False), (3, True, True), (4, True, False)]:
        frame = worker(scene).update(card, status(step))
        assert is_whole(frame) == whole
        if confirm:
            assert scene.deliver(frame) == status(step)
    assert worker(scene).update(card, status(4)) is None
    assert worker(scene).card(card) == scene.inbox.card(card)


def test_after_a_crash_flush_gives_back_the_frames_that_were_not_confirmed(scene):
    done, updated, ended = (scene.begin(status(0)) for _ in range(3))
    crashed = worker(scene)
    scene.deliver(crashed.update(done, status(1)))
    lost = [crashed.update(updated, status(1)), crashed.expire(ended), crashed.send(status(0), title="New")]
    assert (crashed.flush(), crashed.next_flush()) == (None, None)
    restarted = worker(scene)
    assert restarted.next_flush() == 0
    again = list(iter(restarted.flush, None))
    assert {(frame.data, frame.preview) for frame in again} == {(frame.data, frame.preview) for frame in lost}
    for frame in again:
        scene.deliver(frame)
    assert worker(scene).flush() is None


def test_confirming_an_older_frame_does_not_confirm_a_later_one(scene):
    card = scene.begin(status(0))
    first, second = (worker(scene).update(card, status(step)) for step in (1, 2))
    scene.deliver(first)
    assert worker(scene).flush().data == second.data


def test_a_held_state_and_a_failure_are_flushed_by_another_worker(scene):
    held, lost = scene.begin(status(0)), scene.begin(status(0))
    assert worker(scene).stage(held, status(1), interval=5) is None
    worker(scene).failed(worker(scene).update(lost, status(2)).data)
    assert scene.deliver(worker(scene).flush()) == status(2)
    assert (worker(scene).flush(), worker(scene).next_flush()) == (None, 5)
    scene.clock.now += 5
    assert scene.deliver(worker(scene).flush()) == status(1)


def test_a_rollover_that_was_cut_off_goes_on_in_order_at_the_live_limit(clock, store):
    scene = Scene(clock, store=store, max_live=1)
    card = scene.begin(app(n=0))
    vote = scene.inbox.respond(card, "vote")
    worker(scene).rollover(card, app(n=1))
    assert [scene.deliver(frame) for frame in iter(worker(scene).flush, None)] == [None, app(n=1)]
    scene.admit(vote)
    assert [worker(scene).latest_id(worker(scene).receive(vote.data).artifact_id)] == scene.inbox.live_ids()


def test_a_decision_outlives_the_worker_that_took_it(scene):
    card = scene.begin(approval(10))
    yes = scene.inbox.respond(card, "approve", {"note": "fine"})
    worker(scene).receive(yes.data)
    with scene.refused("duplicate"):
        worker(scene).receive(yes.data)
    worker(scene).expire(card)
    assert [(it.ref_action, it.values) for it in worker(scene).answers(card)] == [
        ("approve", {"note": "fine"})
    ]


def test_the_worker_that_loses_a_race_builds_on_the_winners_state(scene):
    card, slow = scene.begin(status(0)), Watched(scene.store)
    slow.before_commit = lambda: scene.deliver(worker(scene).update(card, status("quick", state="running")))
    frame = hc.Outbox(scene.agent, store=slow).update(card, status("slow"))
    assert (frame.revision, scene.deliver(frame), slow.work["commit"]) == (2, status("slow"), 2)


def test_a_function_is_called_again_with_the_winners_state(scene):
    def count(card):
        return app(n=card["payload"]["n"] + 1)

    card, slow = scene.begin(app(n=0)), Watched(scene.store)
    slow.before_commit = lambda: scene.deliver(worker(scene).update(card, count))
    assert scene.deliver(hc.Outbox(scene.agent, store=slow).update(card, count)) == app(n=2)
    with scene.refused("reentrant_call"):
        scene.outbox.update(card, lambda _: scene.outbox.card(card).artifact)


def test_a_worker_that_never_wins_gives_up_with_nothing_changed(scene, monkeypatch):
    card, unlucky = scene.begin(status(0)), Watched(scene.store)
    monkeypatch.setattr(storage, "_PATIENCE", 0.05)
    unlucky.commit = lambda *_: False
    with scene.refused("store_busy"):
        hc.Outbox(scene.agent, store=unlucky).update(card, status(1))


@pytest.mark.parametrize("end", ["expiry", "time", "dropped"])
def test_the_live_limit_holds_across_workers(clock, store, end):
    scene = Scene(clock, store=store, max_live=3)
    first, *_ = scene.begin(status(0), ttl=10), scene.begin(status(0)), scene.begin(status(0))
    with scene.refused("too_many_live"):
        worker(scene).send(status(0))
    other = scene.codec("other").seal_artifact(status(0))
    with scene.refused("too_many_live"):
        scene.admit(other)
    scene.admit(hc.Outbox(scene.codec("agent", "c2"), store=store).send(status(0)))
    if end == "dropped":
        assert len(scene.ledger.drop_sender("agent", conversation_id="c1")) == 3
        return scene.admit(other)
    if end == "time":
        clock.now += 10
    else:
        scene.deliver(worker(scene).expire(first))
    scene.begin(status(0))
    assert sorted(worker(scene).live_ids()) == sorted(scene.inbox.live_ids())
    with scene.refused("too_many_live"):
        scene.admit(other)


def test_rates_hold_across_workers(scene):
    def admit():
        header = hc.inspect(scene.agent.seal_artifact(status(0)).data)
        hc.Ledger(rate=2, clock=scene.clock, store=scene.store).admit(header, sender_id="agent")

    admit(), admit()
    with scene.refused("rate_limited") as caught:
        admit()
    scene.clock.now += caught.value.retry_after
    admit()


def test_a_wrong_clock_reading_loses_no_card_and_loosens_no_limit(clock, store):
    scene = Scene(clock, store=store, max_live=2)
    card, _ = scene.begin(status(0)), scene.begin(status(0))
    clock.now += 31 * 86_400
    scene.deliver(scene.outbox.expire(scene.begin(status(0))))
    clock.now -= 31 * 86_400
    assert scene.deliver(worker(scene).update(card, status(1))) == status(1)
    with scene.refused("too_many_live"):
        worker(scene).send(status(0))
    scene.deliver(worker(scene).expire(card))
    scene.begin(status(0), ttl=60)


def test_one_senders_ended_cards_are_bounded(scene, monkeypatch):
    monkeypatch.setattr(transaction, "MAX_ENDED", 3)
    firsts = [scene.agent.seal_artifact(status(0), ttl=100 + number) for number in range(6)]
    for first in firsts:
        scene.admit(first)
        scene.admit(scene.agent.seal_expiry(ref_artifact=first.artifact_id, revision=1))
    assert len(scene.ledger) == 3
    for ledger in (scene.ledger, hc.Ledger.restore(scene.ledger.export(), clock=scene.clock)):
        scene.ledger = ledger
        for first, code in zip(firsts, ["too_many_ended"] * 3 + ["duplicate"] * 3, strict=True):
            with scene.refused(code):
                scene.admit(first)
        scene.admit(scene.codec("other").seal_artifact(status(0), ttl=5))


def test_no_call_does_more_beside_other_cards(clock, store):
    scene = Scene(clock, store=(watched := Watched(store)), max_live=1000)

    def work():
        watched.work.clear()
        card = scene.begin(pay(0))
        scene.deliver(scene.outbox.update(card, pay(1)))
        scene.outbox.receive(scene.inbox.respond(card, "yes", revision=1).data)
        scene.outbox.stage(card, pay(2))
        scene.outbox.next_flush()
        scene.deliver(scene.outbox.flush(final=True))
        scene.deliver(scene.outbox.expire(card))
        return dict(watched.work)

    alone = work()
    for _ in range(20):
        scene.outbox.send(status("never confirmed"))
        scene.deliver(scene.outbox.expire(scene.begin(status(0))))
    assert work() == alone


def test_expired_state_is_deleted(store):
    scene = Scene(time.time, store=store)
    scene.ledger = hc.Ledger(rate=100, store=store)
    card = scene.begin(pay(1), ttl=1)
    scene.outbox.stage(card, pay(2), interval=9)
    time.sleep(scene.inbox.card(card).expires_at + 1.3 - time.time())
    store.commit({}, {"nudge": (bytes(13), 60)})
    assert [key for key, _ in everything(store)] == ["nudge"]


def test_the_store_holds_no_plaintext(scene):
    card = scene.begin({"subtype": "approval", "payload": {"text": "hunter2"}}, title="hunter2")
    scene.outbox.receive(scene.inbox.respond(card, "hunter2", {"hunter2": 1}).data)
    scene.outbox.stage(card, app(note="hunter2"))
    assert b"hunter2" in scene.outbox.export()
    assert b"hunter2" not in pickle.dumps(everything(scene.store))


def test_the_storage_key_survives_a_change_of_roster(store):
    me, first, second = (hc.Identity.generate(name) for name in ("agent", "ada", "bo"))
    before = hc.Codec(hc.Recipients(me, [first.public]), conversation_id="c1")
    card = hc.Outbox(before, store=store).send(status(0)).artifact_id
    group = hc.Group(me, [second.public], admin="agent", conversation_id="c1")
    for sealer in (hc.Recipients(me, [second.public]), group):
        assert hc.Outbox(hc.Codec(sealer, conversation_id="c1"), store=store).card(card).artifact == status(0)


@pytest.mark.parametrize("kind", ["recipients", "group"])
def test_an_unsent_frame_never_goes_to_a_member_who_has_been_removed(store, kind):
    me, stays, leaves = (hc.Identity.generate(name) for name in ("agent", "ada", "bo"))
    group = hc.Group(me, [stays.public, leaves.public], admin="agent", conversation_id="c1")
    group.rotate()

    def outbox(*members):
        sealer = group if kind == "group" else hc.Recipients(me, [each.public for each in members])
        return hc.Outbox(hc.Codec(sealer, conversation_id="c1"), store=store)

    lost = outbox(stays, leaves).send(status(0))
    assert outbox(stays, leaves).flush().data == lost.data
    group.rotate([me.public, stays.public])
    after = outbox(stays)
    header, before = hc.inspect(after.flush().data), hc.inspect(lost.data)
    assert (header.artifact_id, header.revision, after.flush()) == (lost.artifact_id, 0, None)
    assert header.epoch == 2 if kind == "group" else len(header.wraps) == len(before.wraps) - 1


def test_another_key_needs_the_same_storage_key(scene):
    secret = os.urandom(32)
    card = worker(scene, storage_key=secret).send(status(0)).artifact_id
    with pytest.raises(hc.StoreError, match="same storage_key"):
        worker(scene).card(card)
    scene.key = hc.Key.generate()
    assert hc.Outbox(scene.codec("agent"), store=scene.store, storage_key=secret).live_ids() == [card]


def test_a_row_that_is_edited_moved_or_of_a_later_version_is_refused(scene):
    for name in "ab":
        scene.begin(status(name), artifact_id=name)
    (key, value), (_, other) = [row for row in everything(scene.store) if "agent\tcard\t" in row[0]]
    for wrong, code in [
        (value[:-1] + bytes([value[-1] ^ 1]), "wrong_storage_key"),
        (value[:5], "wrong_storage_key"),
        (other, "wrong_storage_key"),
        (b"\x02" + value[1:], "unknown_format"),
    ]:
        scene.store.commit({}, {key: (wrong, 60)})
        with pytest.raises(hc.StoreError) as caught:
            scene.outbox.card("a")
        assert caught.value.code == code
    key = "ledger\tcard\tc1\nb"
    scene.store.commit({}, {key: (scene.store.get(key)[:-1], 60)})
    with pytest.raises(hc.StoreError, match="damaged"):
        scene.admit(scene.outbox.resend("b"))


def test_wrong_options_are_refused(scene):
    class Own:
        sealing_key, opening_key = scene.key.sealing_key, scene.key.opening_key

    for call in (
        lambda: hc.Outbox(hc.Codec(Own(), conversation_id="c1", sender_id="a"), store=scene.store),
        lambda: worker(scene, storage_key=b"short"),
        lambda: hc.Outbox(scene.agent, storage_key=bytes(32)),
        lambda: hc.Outbox(scene.agent, store="state.db"),
        lambda: hc.Ledger(store=type(scene.store)),
    ):
        with pytest.raises(hc.ValidationError):
            call()


def test_an_export_moves_into_a_store_and_out_again_and_never_rolls_it_back(scene):
    before = Scene(scene.clock)
    card = before.begin(approval(10))
    yes = before.inbox.respond(card, "approve")
    before.outbox.receive(yes.data)
    outbox_state, ledger_state, _ = before.states()
    for revision in (1, 2):
        outbox = hc.Outbox.restore(before.agent, outbox_state, store=scene.store)
        ledger = hc.Ledger.restore(ledger_state, clock=scene.clock, store=scene.store)
        frame = outbox.update(card, approval(revision))
        ledger.admit(hc.inspect(frame.data), sender_id="agent")
        assert (frame.revision, outbox.live_ids(), len(ledger)) == (revision, [card], 1)
    back = hc.Outbox.restore(before.agent, outbox.export())
    assert (back.answers(card), back.flush().data) == (before.outbox.answers(card), frame.data)
    assert back.flush() is None
