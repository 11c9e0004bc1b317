"""What a whole process sees: start-up, the slowest sends, memory, threads and cores."""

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
import timing
from cases import CASES, codec

HERE = Path(__file__).parent
PRIMITIVES = "cryptography.hazmat.primitives"
DEPENDENCIES = f"orjson, pybase64, {PRIMITIVES}.ciphers.aead, {PRIMITIVES}.kdf.hkdf"


@pytest.fixture
def cached_bytecode(monkeypatch, tmp_path):
    """Lets new processes start from .pyc files, as an installed package does."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "cache"))


def test_import(figure, cached_bytecode):
    timed = "t = time.perf_counter(); from hashee_codec import Codec; print(time.perf_counter() - t)"
    command = [sys.executable, "-c", f"import time, {DEPENDENCIES}; {timed}"]
    best = min(float(subprocess.check_output(command)) for _ in range(15))
    figure("importing Codec, after its dependencies", best * 1e3, "ms")


def test_command_line(figure, cached_bytecode, tmp_path):
    path = tmp_path / "card.json"
    path.write_text(json.dumps(cards.FORM))

    def seconds():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "hashee_codec", "check", path], check=True, capture_output=True)
        return time.perf_counter() - start

    figure("hashee-codec check, the whole process", min(seconds() for _ in range(15)) * 1e3, "ms")


def test_slowest_sends(figure):
    def percentile(options):
        frozen, seconds = pickle.dumps(options), []
        for _ in range(300):
            options = pickle.loads(frozen)
            start = time.perf_counter()
            codec.seal_artifact(**options)
            seconds.append(time.perf_counter() - start)
        return statistics.quantiles(seconds, n=100)[98]

    slowest, name = max((percentile(case.sends[0]), case.name) for case in CASES)
    figure(f"99th percentile of a send, on the slowest card ({name})", slowest * 1e3, "ms")


def peak_over_frame(send, options):
    size = len(codec.seal_artifact(**options).data)
    options = pickle.loads(pickle.dumps(options))
    tracemalloc.start()
    send(**options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / size


@pytest.mark.parametrize("kind", ["under", "over"])
def test_peak_memory(figure, kind):
    sends = {case.name: case.sends[0] for case in CASES}
    sends = {
        n: s for n, s in sends.items() if (len(codec.seal_artifact(**s).data) < 4096) == (kind == "under")
    }
    highest, name = max((peak_over_frame(codec.seal_artifact, sends[name]), name) for name in sends)
    stack = max(peak_over_frame(peers.loose_stacks[0], options) for options in sends.values())
    figure(
        f"peak memory of a send, highest of frames {kind} 4 KB ({name})", highest, "x the frame", stack=stack
    )


@pytest.fixture
def busy_threads():
    """Three threads that compute in Python, and so take the GIL whenever it is given up."""
    stop = threading.Event()

    def compute():
        while not stop.is_set():
            sum(number * number for number in range(100))

    threads = [threading.Thread(target=compute) for _ in range(3)]
    for thread in threads:
        thread.start()
    yield
    stop.set()
    for thread in threads:
        thread.join()


@pytest.mark.parametrize("size", ["project form", "array rows"])
@pytest.mark.parametrize("call", ["send", "open"])
def test_threaded_server(figure, busy_threads, call, size):
    """A request's thread wakes and makes a few calls. Only the calls are timed, not the wait to wake."""
    options = cards.COMMON[size]
    if call == "send":
        contenders = {"ours": lambda o: codec.seal_artifact(**o), "stack": lambda o: peers.stack(**o)}
        build = timing.copies(options)
    else:
        contenders = {"ours": codec.open, "stack": peers.stack_open}
        build = timing.copies(codec.seal_artifact(**options).data)
    waits, end = {name: [] for name in contenders}, time.monotonic() + 4
    while time.monotonic() < end:
        for name, function in contenders.items():
            batch = build(3)
            time.sleep(0.001)
            for value in batch:
                start = time.perf_counter()
                function(value)
                waits[name].append((time.perf_counter() - start) * 1e3)
    name = f"beside three busy threads, {call} of a {'form' if size == 'project form' else '60 KB table'}"
    for label, summary in (("mean", statistics.mean), ("longest", max)):
        figure(f"{name}, {label}", summary(waits["ours"]), "ms", stack=summary(waits["stack"]))


def send_for_a_second(case, start, counts):
    options, count = cards.COMMON[case], 0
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


def test_two_cores(figure):
    alone = sends_a_second("project form", "threads", 1)
    for worker in ("threads", "processes"):
        figure(
            f"forms sent by two {worker}", sends_a_second("project form", worker, 2) / alone, "x one's rate"
        )


@pytest.mark.skipif(not shutil.which("npm"), reason="Node is not installed")
def test_node(filed):
    folder = HERE / "node"
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=folder, check=True)
    sends = {case.name: case.sends[0] for case in CASES if case.is_plain and len(case.sends) == 1}
    output = subprocess.check_output(["node", folder / "send.mjs"], input=json.dumps(sends).encode())
    for name, seconds in json.loads(output).items():
        filed("seal_artifact", name, "Node", seconds)
