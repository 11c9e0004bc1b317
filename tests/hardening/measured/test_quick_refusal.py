"""An enormous value is refused within 50 ms of processor time, with 64 MB of address space to spare."""

import sys
import time
from decimal import Decimal
from pathlib import Path

import pytest
from hardening.calls import KEY, TAKE_A_CARD, TAKE_A_VALUE, Chat, blocks, card, in_child, table

import hashee_codec as hc

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

SECONDS, SPARE_BYTES = 0.05, 64 << 20


def doubled(pair):
    value = 0
    for _ in range(40):
        value = pair(value)
    return value


class Text(str):
    pass


VALUES = {
    "a 100 MB string": lambda: "x" * 100_000_000,
    "a 100 MB string beyond ASCII": lambda: "é" * 100_000_000,
    "a 100 MB string subclass": lambda: Text("x" * 100_000_000),
    "a 100 MB key": lambda: {"x" * 100_000_000: 1},
    "100 MB of bytes": lambda: bytes(100_000_000),
    "40 levels of shared lists": lambda: doubled(lambda value: [value, value]),
    "40 levels of shared dicts": lambda: doubled(lambda value: {"a": value, "b": value}),
    "a million NaNs": lambda: [float("nan")] * 1_000_000,
    "a huge integer": lambda: 1 << 400_000_000,
    "a huge integer key": lambda: {1 << 40_000_000: 1},
    "a huge Decimal": lambda: Decimal("7" * 10_000_000),
}

# The other places in which a caller can put something.
PLACES = {
    **{f"{name}: the card": call for name, call in TAKE_A_CARD.items()},
    "subtype": lambda _, value: hc.validate({"subtype": value, "payload": {}}),
    "ui": lambda _, value: hc.validate({"subtype": "app", "payload": {"ui": value}}),
    "tag": lambda _, value: hc.validate(blocks({"tag": value})),
    "key": lambda _, value: hc.validate(blocks({"tag": "divider", "key": value})),
    "block": lambda _, value: hc.validate(blocks(value)),
    "url": lambda _, value: hc.validate(blocks({"tag": "image", "url": value})),
    "options": lambda _, value: hc.validate(blocks({"tag": "select", "key": "s", "options": value})),
    "column": lambda _, value: hc.validate(table([value], [{"a": 1}])),
    "rows": lambda _, value: hc.validate(table(["a"], value)),
    "row": lambda _, value: hc.validate(table(["a"], [value])),
    "cell": lambda _, value: hc.validate(table(["a"], [{"a": value}])),
    "title": lambda chat, value: chat.codec.seal_artifact(card(), title=value),
    "summary": lambda chat, value: hc.preview(card(), summary=value),
    "ttl": lambda chat, value: chat.outbox.send(card(), ttl=value),
    "artifact_id": lambda chat, value: chat.outbox.send(card(), artifact_id=value),
    "responders": lambda chat, value: chat.outbox.send(card(), responders=[value]),
    "interval": lambda chat, value: chat.outbox.stage("card", card(), interval=value),
    "revision": lambda chat, value: chat.codec.seal_expiry(ref_artifact="card", revision=value),
    "ref_action": lambda chat, value: chat.inbox.respond("card", value),
    "conversation_id": lambda _, value: hc.Codec(KEY, conversation_id=value),
    "Key": lambda _, value: hc.Key(value),
    "Limits": lambda _, value: hc.Limits(max_depth=value),
    "loads": lambda _, value: hc.loads(value),
    "decode": lambda _, value: hc.decode(value),
    "inspect": lambda _, value: hc.inspect(value),
    "open": lambda chat, value: chat.reader.open(value),
    "Inbox.receive": lambda chat, value: chat.inbox.receive(value),
    "Outbox.receive": lambda chat, value: chat.outbox.receive(value),
    "failed": lambda chat, value: chat.outbox.failed(value),
}


def seconds_to_refuse(call, chat, value):
    started = time.process_time()
    try:
        call(chat, value)
    except hc.CodecError as error:
        assert len(str(error)) < 5000
        return time.process_time() - started
    raise AssertionError("accepted")


def cap_memory(spare_bytes):
    import resource

    cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + spare_bytes
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def slow_refusals(kind):
    value, chat, slow = VALUES[kind](), Chat(), {}
    cap_memory(SPARE_BYTES)
    for name, call in {**TAKE_A_VALUE, **PLACES}.items():
        if all((seconds := seconds_to_refuse(call, chat, value)) > SECONDS for _ in range(4)):
            slow[name] = seconds
    return slow


@pytest.mark.parametrize("kind", VALUES)
def test_every_call_refuses_quickly(kind):
    assert in_child(slow_refusals, kind) == {}


def write_a_long_array():
    value = [0] * 5_000_000
    cap_memory(2 * SPARE_BYTES)
    return len(hc.dumps(value))


def test_a_long_array_within_the_limit_is_written_under_a_cap():
    assert in_child(write_a_long_array) == 10_000_001
