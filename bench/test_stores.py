"""Outbox and Ledger over each store, on loopback servers that write every change to disk."""

import itertools
import multiprocessing
import runpy
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from test_other_calls import key, sixteen

import hashee_codec as hc

servers = runpy.run_path(str(Path(__file__).parents[1] / "tests" / "store" / "servers.py"))
NAMES = {"sqlite": "SQLite", "redis": "Redis", "postgres": "PostgreSQL"}
LIMITS = hc.Limits(max_updates=10**9, max_live=10**9)
SECRET, CALLS, OTHERS = key.export(), 200, 10_000


@pytest.fixture(scope="module", params=NAMES)
def server(request):
    with servers["running"](request.param) as running:
        yield NAMES[request.param], running.opener


def codec():
    return hc.Codec(hc.Key(SECRET), conversation_id="c1", sender_id="agent", limits=LIMITS)


def updates(store):
    """Updates a card of its own, and confirms each frame. Yields the seconds that `update` alone took."""
    outbox = hc.Outbox(codec(), store=store)
    outbox.delivered(frame := outbox.send(sixteen(0)))
    for turn in itertools.count():
        card, start = sixteen(turn % 100 + 1), time.perf_counter()
        frame = outbox.update(frame.artifact_id, card)
        seconds = time.perf_counter() - start
        outbox.delivered(frame)
        yield seconds


def admits(store):
    ledger, sender = hc.Ledger(limits=LIMITS, store=store), codec()
    frame = sender.seal_artifact(sixteen(0))
    for revision in itertools.count(1):
        yield ledger.admit(hc.inspect(frame.data), sender_id="agent")
        frame = sender.seal_update(ref_artifact=frame.artifact_id, revision=revision, updates={})


def work(job, opener):
    with opener() as store:
        next(calls := job(store))
        start = time.monotonic()
        list(itertools.islice(calls, CALLS))
        return start, time.monotonic()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("job", [updates, admits])
def test_calls_a_second(server, figure, job, workers):
    name, opener = server
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        starts, ends = zip(*pool.map(work, [job] * workers, [opener] * workers), strict=True)
    what = "confirmed updates" if job is updates else "admits"
    figure(
        f"{name}, {workers} worker{'s' * (workers > 1)}",
        workers * CALLS / (max(ends) - min(starts)),
        f"{what}/s",
    )


class Gathering(dict):
    """Stands in for a store while the other cards are made, so that they can be written in a few commits."""

    def get(self, key):
        return self[key][0] if key in self else None

    def scan(self, start, stop, limit):
        return []

    def commit(self, expected, writes):
        for name, write in writes.items():
            if write is None:
                del self[name]
            else:
                self[name] = write
        return True


@pytest.fixture(scope="module")
def other_cards():
    """The rows of one conversation's cards, half of them live and half ended."""
    outbox = hc.Outbox(codec(), store=(rows := Gathering()))
    for number in range(OTHERS):
        frame = outbox.send({"subtype": "reply", "payload": {"number": number}})
        outbox.delivered(outbox.expire(frame.artifact_id) if number % 2 else frame)
    return list(rows.items())


def test_an_update_beside_other_cards(server, figure, other_cards):
    name, opener = server
    with opener(name="alone") as alone, opener(name="crowded") as crowded:
        for start in range(0, len(other_cards), 1000):
            crowded.commit({}, dict(other_cards[start : start + 1000]))
        turns = itertools.islice(zip(updates(alone), updates(crowded), strict=False), CALLS)
        for case, times in zip(["alone", f"beside {OTHERS:,} cards"], zip(*turns, strict=True), strict=True):
            figure(f"{name}, an update {case}", statistics.median(times) * 1000, "ms")
