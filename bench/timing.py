"""Times contenders in turn, so that a drift in the machine's speed reaches them all alike."""

import gc
import os
import pickle
import time

ROUNDS = int(os.environ.get("ROUNDS", "50"))
BATCH_BYTES = 150_000
PATIENCE = 0.002  # seconds a round; a contender that needs more sits out some rounds


def copies(value):
    """Makes batches of `value` that share nothing, so that no cached hash or UTF-8 carries over."""
    frozen = pickle.dumps(value)
    return lambda count: [pickle.loads(frozen) for _ in range(count)]


def batch_size(value):
    return max(2, min(200, BATCH_BYTES // len(pickle.dumps(value))))


def for_each(function):
    def run(batch):
        for item in batch:
            function(item)

    return run


def fastest(entries, count, rounds=ROUNDS):
    """Each name's seconds for one item in its fastest round, which other work disturbed least.

    An entry is a name, a function that takes a batch, and one that builds a batch. Building and
    freeing are not timed, and the collector is off.
    """
    best = {}
    gc.disable()
    try:
        for turn in range(rounds):
            first = turn % len(entries)
            for name, run, build in entries[first:] + entries[:first]:
                if turn % min(1 + int(best.get(name, 0) / PATIENCE), max(1, rounds // 5)):
                    continue
                batch = build(count)
                start = time.perf_counter()
                run(batch)
                seconds = time.perf_counter() - start
                best[name] = min(seconds, best.get(name, seconds))
    finally:
        gc.enable()
    return {name: seconds / count for name, seconds in best.items()}
