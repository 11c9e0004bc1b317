"""What a whole process sees: start-up, the slowest sends, memory, and two cores."""

import json
import multiprocessing
import pickle
import shutil
import statistics
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import cards
import peers
import pytest
from test_other_calls import codec

HERE = Path(__file__).parent
LARGE = ["array rows", "object rows", "floats such as 5.0", "non-Latin rows", "code"]
PRIMITIVES = "cryptography.hazmat.primitives"
DEPENDENCIES = f"orjson, pybase64, {PRIMITIVES}.ciphers.aead, {PRIMITIVES}.kdf.hkdf"


@pytest.fixture
def cached_bytecode(monkeypatch, tmp_path):
    """Lets new processes start from .pyc files, as an installed package does."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "cache"))


@pytest.mark.parametrize("names", ["Codec", "*"])
def test_import(figure, cached_bytecode, names):
    timed = f"t = time.perf_counter(); from hashee_codec import {names}; print(time.perf_counter() - t)"
    command = [sys.executable, "-c", f"import time, {DEPENDENCIES}; {timed}"]
    best = min(float(subprocess.check_output(command)) for _ in range(15))
    figure(f"from hashee_codec import {names}, after its dependencies", best * 1e3, "ms", "at most 10")


def test_command_line(figure, cached_bytecode, tmp_path):
    path = tmp_path / "card.json"
    path.write_text(json.dumps(cards.FORM))

    def seconds():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "hashee_codec", "check", path], check=True, capture_output=True)
        return time.perf_counter() - start

    figure(
        "hashee-codec check, the whole process", min(seconds() for _ in range(15)) * 1e3, "ms", "under 100"
    )


@pytest.mark.parametrize("case", LARGE)
def test_slowest_sends(figure, case):
    frozen, seconds = pickle.dumps(cards.MAIN[case]), []
    for _ in range(2000):
        options = pickle.loads(frozen)
        start = time.perf_counter()
        codec.seal_artifact(**options)
        seconds.append(time.perf_counter() - start)
    figure(
        f"99th percentile of a send, {case}",
        statistics.quantiles(seconds, n=100)[98] * 1e3,
        "ms",
        "under 0.5",
    )


@pytest.mark.parametrize("case", ["project form", *LARGE])
def test_peak_memory(figure, case):
    def peak(send):
        options = pickle.loads(pickle.dumps(cards.MAIN[case]))
        tracemalloc.start()
        send(**options)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most / len(codec.seal_artifact(**options).data)

    target = f"at most 4; the floor takes {peak(peers.floor):.1f}"
    figure(f"peak memory of a send, {case}", peak(codec.seal_artifact), "x frame", target)


def send_for_a_second(case, start, counts):
    options, count = cards.MAIN[case], 0
    start.wait()
    end = time.perf_counter() + 1
    while time.perf_counter() < end:
        for _ in range(20):
            codec.seal_artifact(**options)
        count += 20
    counts.put(count)


def sends_a_second(case, worker, count):
    context = multiprocessing.get_context("spawn")
    start, counts = context.Barrier(count), context.Queue()
    kind = threading.Thread if worker == "threads" else context.Process
    workers = [kind(target=send_for_a_second, args=(case, start, counts)) for _ in range(count)]
    for each in workers:
        each.start()
    total = sum(counts.get() for _ in workers)
    for each in workers:
        each.join()
    return total


@pytest.mark.parametrize("case", ["project form", "array rows"])
def test_two_cores(figure, case):
    alone = sends_a_second(case, "threads", 1)
    for worker in ("threads", "processes"):
        figure(
            f"two {worker}, {case}",
            sends_a_second(case, worker, 2) / alone,
            "x one",
            f"one sends {alone:,} a second",
        )


@pytest.mark.skipif(not shutil.which("npm"), reason="Node is not installed")
def test_node(filed):
    folder = HERE / "node"
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=folder, check=True)
    output = subprocess.check_output(["node", folder / "send.mjs"], input=json.dumps(cards.MAIN).encode())
    for name, seconds in json.loads(output).items():
        filed("seal_artifact", cards.label(name), "Node", seconds)
