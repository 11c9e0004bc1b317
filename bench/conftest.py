"""Times contenders with pytest-benchmark, and prints one table of ratios from the same run."""

import json
import os
import pickle
import statistics
from collections import defaultdict
from pathlib import Path

import pytest

ROUNDS = int(os.environ.get("ROUNDS", "60"))
BATCH_BYTES = 150_000
RESULTS = Path(__file__).parents[1] / "build" / "bench.json"

times = defaultdict(lambda: defaultdict(dict))  # call -> case -> contender -> seconds
figures = []


def pytest_configure(config):
    config.option.benchmark_quiet = True


@pytest.fixture
def race(benchmark):
    """Times `function(value)` and files the result under a call, a case and a contender.

    Each call gets its own copy of `value`, built outside the timing, so nothing that Python caches on
    an object (a string's hash or UTF-8) carries over. `fresh` builds a batch where copying will not do.
    A `batched` function takes the list of copies, which spares a wrapper around a call with keywords.
    The figure is the fastest round, which is the one that the machine's other work disturbed least.
    """

    def run(
        call, case, contender, function, value=None, *, fresh=None, count=None, rounds=ROUNDS, batched=False
    ):
        frozen = pickle.dumps(value)
        count = count or max(2, min(200, BATCH_BYTES // len(frozen)))
        held = []  # keeps each batch alive past its timing, so that freeing it is not timed

        def setup():
            held[:] = [fresh(count) if fresh else [pickle.loads(frozen) for _ in range(count)]]
            return (held[0],), {}

        def batch(values):
            for item in values:
                function(item)

        benchmark.pedantic(function if batched else batch, setup=setup, rounds=rounds, warmup_rounds=1)
        times[call][case][contender] = benchmark.stats.stats.min / count

    return run


@pytest.fixture
def filed():
    """Files a time that was measured elsewhere."""
    return lambda call, case, contender, seconds: times[call][case].update({contender: seconds})


@pytest.fixture
def figure():
    """Adds a figure that is not a ratio of two timings."""
    return lambda name, value, unit, target: figures.append((name, value, unit, target))


def ratio_lines(call, cases):
    """Each peer's time over ours: above 1, we are faster."""
    peers = list(dict.fromkeys(name for case in cases.values() for name in case if name != "ours"))
    rows, ratios = [[call, "µs", *peers]], defaultdict(list)
    for case, seconds in cases.items():
        if "ours" in seconds:
            row = {peer: seconds[peer] / seconds["ours"] for peer in peers if peer in seconds}
            for peer, ratio in row.items():
                ratios[peer].append(ratio)
            cells = (f"{row[peer]:.2f}" if peer in row else "" for peer in peers)
            rows.append([f"  {case}", f"{seconds['ours'] * 1e6:.2f}", *cells])
    if len(cases) > 1 and ratios:
        rows.append(["  geometric mean", "", *(f"{statistics.geometric_mean(ratios[p]):.2f}" for p in peers)])
    return [f"{name:<40}{''.join(f'{cell:>10}' for cell in cells)}".rstrip() for name, *cells in rows]


def pytest_terminal_summary(terminalreporter):
    lines = ["Our time for one call, then each peer's time over ours: above 1, we are faster."]
    for call, cases in times.items():
        lines += ["", *ratio_lines(call, cases)]
    lines += [
        "",
        *(f"{name:<60}{value:>8,.2f} {unit:<9}{target}".rstrip() for name, value, unit, target in figures),
    ]
    terminalreporter.write_line("\n".join(["", *lines]))
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps({"seconds": times, "table": lines}), encoding="utf-8")
