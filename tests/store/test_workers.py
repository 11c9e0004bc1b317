"""Worker processes that race, that are killed, and whose server goes down."""

import multiprocessing
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import pytest
from lifecycle.scene import app, approval, status
from store import jobs
from store.servers import SQLite

import hashee_codec as hc
from hashee_codec._lifecycle import progress
from hashee_codec._lifecycle.dispatcher import Dispatcher

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="the workers are forked"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.fixture
def secret():
    return hc.Key.generate().export()


def votes(secret, count):
    voters = (jobs.codec_of(secret, f"voter-{number}") for number in range(count))
    return [voter.seal_response(ref_artifact="poll", ref_action="yes").data for voter in voters]


def test_four_processes_race(opener, store, secret):
    outbox = hc.Outbox(jobs.codec_of(secret), store=store)
    outbox.delivered(first := outbox.send(app(), artifact_id="poll"))
    frames = [outbox.codec.seal_artifact(app()).data for _ in range(30)]
    with ProcessPoolExecutor(4, multiprocessing.get_context("fork")) as pool:
        arguments = opener, secret, votes(secret, 30), frames
        results = [each.result() for each in [pool.submit(jobs.race, *arguments) for _ in range(4)]]
    won = {name: [item for result in results for item in result[name]] for name in results[0]}
    assert sorted(won["answers"]) == sorted(f"voter-{number}" for number in range(30))
    assert sorted(outbox.live_ids()) == sorted(["poll", *won["cards"]]) and len(won["cards"]) == 9
    assert sorted(won["admitted"]) == list(range(10))
    updates = sorted(won["updates"], key=lambda data: hc.inspect(data).revision)
    assert [hc.inspect(data).revision for data in updates] == list(range(1, 121))
    inbox = hc.Inbox(jobs.codec_of(secret, "reader"))
    assert [inbox.receive(data) for data in [first.data, *updates]][-1] == outbox.card("poll").artifact


def test_of_many_threads_decisions_exactly_one_counts(scene):
    card = scene.begin(approval(10))
    shown = scene.inbox.card(card).shown
    answers = [scene.answer(card, action, sender=action, shown=shown) for action in "abcdefgh"]

    def decide(answer):
        with suppress(hc.LifecycleError):
            return scene.outbox.receive(answer.data).ref_action

    with ThreadPoolExecutor(8) as pool:
        counted = list(filter(None, pool.map(decide, answers)))
    assert counted == [answer.ref_action for answer in scene.outbox.answers(card)] and len(counted) == 1


def test_a_forked_child_uses_the_parents_store_and_flushes_what_the_parent_left(scene):
    card = scene.begin(status(0))
    lost = scene.outbox.update(card, status(1))

    def child():
        assert scene.outbox.flush().data == lost.data
        scene.outbox.delivered(lost)

    (process := multiprocessing.get_context("fork").Process(target=child)).start()
    process.join(60)
    assert (process.exitcode, scene.outbox.update(card, status(1))) == (0, None)


def test_nothing_is_lost_when_workers_and_the_server_are_killed(server, opener, store, secret, tmp_path):
    outbox = hc.Outbox(jobs.codec_of(secret), store=store)
    outbox.send(app(), artifact_id="poll")
    answers, log, chance = votes(secret, 120), tmp_path / "log", random.Random(1)
    context, dispatcher = multiprocessing.get_context("fork"), Dispatcher(outbox)

    def start():
        here, there = context.Pipe()
        (process := context.Process(target=jobs.serve, args=(opener, secret, answers, log, there))).start()
        assert here.poll(60)
        return process

    workers = []
    try:
        workers += start(), start()
        for turn in range(16):
            time.sleep(chance.uniform(0, 0.02))
            (victim := workers.pop(0)).kill()
            victim.join()
            if turn == 4:
                server.stop()
                server.start()
            workers.append(start())
        deadline = time.monotonic() + 120
        while dispatcher.cursor() != 120 or outbox._cards.run(progress.unfinished) or dispatcher.pending():
            assert time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        for process in workers:
            process.kill()
            process.join()

    deeds = [line[:-2].split(b" ", 1) for line in log.read_bytes().split(b"\n") if line.endswith(b" .")]
    handled = [text.decode().split() for kind, text in deeds if kind == b"handled"]
    assert {voter for voter, _, _ in handled} == {f"voter-{number}" for number in range(120)}
    assert len({answer_id for _, answer_id, _ in handled}) == 120
    unmarked = [voter for voter, _, redelivered in handled if redelivered == "False"]
    assert len(unmarked) == len(set(unmarked))
    inbox = hc.Inbox(jobs.codec_of(secret, "reader"))
    for data in [text for kind, text in deeds if kind == b"frame"]:
        try:
            inbox.receive(data)
        except hc.LifecycleError as error:
            assert error.code in ("duplicate", "stale_revision")
    assert inbox.card("poll") == outbox.card("poll")


def test_while_the_server_is_down_calls_fail_and_change_nothing(server, scene):
    if type(server) is SQLite:
        pytest.skip("SQLite has no server")
    card = scene.begin(approval(10))
    yes, before = scene.inbox.respond(card, "approve"), scene.states()
    server.stop()
    try:
        for call in (
            lambda: scene.outbox.update(card, approval(20)),
            lambda: scene.outbox.receive(yes.data),
            lambda: scene.outbox.send(status(0)),
            lambda: scene.admit(yes),
        ):
            with pytest.raises(hc.StoreError, match="store cannot be used"):
                call()
    finally:
        server.start()
    assert scene.states() == before
    server.stop()
    server.start()  # the open connections are now dead, and the next call must not notice
    scene.admit(yes)
    assert scene.outbox.receive(yes.data).ref_action == "approve"
