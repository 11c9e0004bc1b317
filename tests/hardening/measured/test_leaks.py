"""A million calls, failing ones among them, leave no more memory in use and no reference count changed."""

import gc
import sys
from collections import OrderedDict
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from uuid import UUID

import pytest
from hardening.calls import KEY, TAKE_A_VALUE, Chat, blocks, card, nested, table

import hashee_codec as hc

CHAT = Chat()
ME = hc.Identity.generate("agent")
SIGNED = hc.Codec(hc.Recipients(ME, []), conversation_id="c1")
GROUP = hc.Group(ME, [], admin="agent", conversation_id="c1")
GRANT = GROUP.rotate()[0]

PLAIN = {"text": "é and ascii", "numbers": [1000, 2.5, 5.0, None, True], "when": datetime.now(UTC)}
IRREGULAR = {"🚀": [1e20, -0.0, 5.0, "5.0,"], "！": (4.8e-6,)}
CONVERTED = OrderedDict({1: Decimal("1.5"), "id": UUID(int=7), "large": 10**20})
CYCLE = []
CYCLE.append(CYCLE)
TABLE = table(["a", "b"], [{"a": 1.0, "b": "cell"}, [2.5, None]])
FORM = blocks({"tag": "input", "key": "name", "label": "Name"}, {"tag": "action", "key": "go", "label": "Go"})
BROKEN = blocks({"tag": "action", "key": "a", "lable": "A"}, {"tag": "divider", "key": "a"}, 2.5)
FRAME = CHAT.codec.seal_artifact(FORM, title="A title")
ANSWER = CHAT.inbox.respond("card", "go", PLAIN)
PATCH = {"patch": [{"op": "add", "path": "/payload/value/numbers/0", "value": [1000]}]}
CHAT.outbox.receive(ANSWER.data)
CHAT.inbox.receive(FRAME.data)


def whole_life(first, second):
    chat, ledger = Chat(), hc.Ledger(rate=1000)
    frames = [chat.outbox.send(first, artifact_id="new"), chat.outbox.update("new", second)]
    for frame in frames:
        chat.inbox.receive(frame.data)
        ledger.admit(hc.inspect(frame.data), sender_id="agent")
    chat.outbox.receive(chat.inbox.respond("new", "go", {"name": "Ada"}, revision=1).data)
    chat.outbox.stage("new", first)
    chat.outbox.failed(chat.outbox.flush(final=True))
    chat.inbox.receive(chat.outbox.rollover("new")[0].data)
    hc.Outbox.restore(chat.codec, chat.outbox.export())
    hc.Inbox.restore(chat.reader, chat.inbox.export())
    hc.Ledger.restore(ledger.export())


# Each row is how many times, the call, and its arguments.
SUCCEEDING = {
    "dumps": (200_000, hc.dumps, PLAIN),
    "dumps, irregular": (10_000, hc.dumps, IRREGULAR),
    "dumps, converted": (10_000, hc.dumps, CONVERTED),
    "dumps, default": (20_000, partial(hc.dumps, default=sorted), {1000}),
    "loads": (150_000, hc.loads, hc.dumps(PLAIN)),
    "loads, long integer": (10_000, hc.loads, "[100000000000000000000]"),
    "validate": (200_000, hc.validate, FORM),
    "validate, table": (100_000, hc.validate, TABLE),
    "preview": (20_000, partial(hc.preview, title="**é** [👩‍💻👩‍💻](u)", max_bytes=20), FORM),
    "encode": (30_000, partial(hc.encode, title='"é"', summary="long " * 200), TABLE),
    "decode": (30_000, hc.decode, hc.encode(TABLE)),
    "diff": (30_000, hc.diff, card(PLAIN), card(IRREGULAR)),
    "diff, compact": (5_000, partial(hc.diff, compact=True), card([PLAIN, 1000]), card([2.5, PLAIN])),
    "apply": (20_000, hc.apply, card(PLAIN), PATCH),
    "Codec": (10_000, partial(hc.Codec, conversation_id="c1"), KEY),
    "seal_artifact": (50_000, CHAT.codec.seal_artifact, TABLE),
    "seal_update": (20_000, partial(TAKE_A_VALUE["seal_update fields"], CHAT), PLAIN),
    "seal_push": (5_000, CHAT.codec.seal_push, FRAME),
    "respond": (10_000, CHAT.inbox.respond, "card", "go", PLAIN),
    "open": (30_000, CHAT.reader.open, FRAME.data),
    "open, response": (10_000, CHAT.codec.open, ANSWER.data),
    "signed": (1_000, lambda artifact: SIGNED.open(SIGNED.seal_artifact(artifact).data), FORM),
    "grant": (1_000, lambda grant: hc.Group.restore(ME, GROUP.export()).accept(grant), GRANT),
    "a card's whole life": (1_000, whole_life, TABLE, FORM),
}
FAILING = {
    **{name: (2_000, partial(call, CHAT), [PLAIN, float("nan")]) for name, call in TAKE_A_VALUE.items()},
    "surrogate": (10_000, hc.dumps, {"key": "\ud83d"}),
    "type": (10_000, hc.dumps, [object()]),
    "default raises": (10_000, partial(hc.dumps, default=len), [object()]),
    "cycle": (2_000, hc.dumps, CYCLE),
    "depth": (2_000, hc.dumps, nested(1000, 65)),
    "size, once written": (10_000, partial(hc.dumps, limits=hc.Limits(max_json_bytes=20)), [5.0, "\0" * 9]),
    "size": (10_000, hc.validate, card("x" * 300_000)),
    "syntax": (10_000, hc.loads, b'{"a": [1000, '),
    "repeated key": (5_000, hc.loads, '{"a": 1000, "a": 2.5}'),
    "rules": (2_000, hc.validate, BROKEN),
    "patch": (10_000, hc.apply, card(), PATCH),
    "damaged frame": (10_000, CHAT.reader.open, FRAME.data.replace(b'"agent"', b'"other"')),
    "malformed frame": (10_000, CHAT.reader.open, FRAME.data.replace(b'"revision":0', b'"revision":0.5')),
    "repeated frame": (10_000, CHAT.inbox.receive, FRAME.data),
    "repeated answer": (10_000, CHAT.outbox.receive, ANSWER.data),
    "damaged state": (2_000, hc.Outbox.restore, CHAT.codec, CHAT.outbox.export().replace(b"app", b"map")),
}


def parts(value, seen):
    """`value` and every object in it, by id."""
    if id(value) not in seen:
        seen[id(value)] = value
        if isinstance(value, (dict, list, tuple)):
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                parts(part, seen)
    return seen


def check_no_growth(times, call, *arguments):
    watched = list(parts((arguments, None, True, False, KEY, CHAT.codec, CHAT.codec.limits), {}).values())

    def measure(calls):
        failures = 0
        for _ in range(calls):
            try:
                call(*arguments)
            except hc.CodecError:
                failures += 1
        gc.collect()
        return failures, [sys.getallocatedblocks(), *map(sys.getrefcount, watched)]

    _, before = measure(200)  # fills caches and makes late imports
    failures, after = measure(times)
    # A leak is at least one for each call. CPython's caches come and go by a few dozen.
    assert max(abs(end - start) for start, end in zip(before, after, strict=True)) < 250
    return failures


@pytest.fixture(autouse=True, scope="module")
def quick_collections():
    # orjson caches the keys that it parses. Random ones, as in an export, must find that cache full.
    hc.loads(hc.dumps({str(number): 0 for number in range(50_000)}))
    gc.freeze()  # or each collection would walk all that the other tests have imported
    yield
    gc.unfreeze()


@pytest.mark.parametrize("row", SUCCEEDING.values(), ids=SUCCEEDING)
def test_a_call_that_succeeds_leaks_nothing(row):
    assert check_no_growth(*row) == 0


@pytest.mark.parametrize("row", FAILING.values(), ids=FAILING)
def test_a_call_that_fails_leaks_nothing(row):
    assert check_no_growth(*row) == row[0]


@pytest.mark.parametrize("leak", [lambda value: value, lambda _: bytes(5000)], ids=["reference", "memory"])
def test_a_leak_would_be_seen(leak):
    kept = []
    with pytest.raises(AssertionError):
        check_no_growth(1_000, lambda value: kept.append(leak(value)), PLAIN)
