"""With the limits raised tenfold, the worst inputs we know still cost a fixed amount for each byte.

The allowances leave room for a slow machine, and are below what a quadratic walk over the input takes.
"""

import time
import tracemalloc
from contextlib import suppress
from functools import partial
from random import Random

import pytest
from hardening.calls import Chat, blocks, card, nested, table

import hashee_codec as hc

SIZE = 640_000
SECONDS_A_BYTE, MEMORY_A_BYTE = 2e-6, 160
TENFOLD = hc.Limits(
    max_blocks=160, max_artifact_bytes=655_360, max_frame_bytes=2_048_000, max_depth=640, max_live=1000
)


def shuffled(items):
    return Random(0).sample(items, len(items))


def keys(size):
    return [f"k{number}" for number in range(size // 32)]


def chain(size, key, bottom=None):
    """Objects as deep as the limit allows, with the bulk at the bottom."""
    value = bottom or ["x" * (size // 2)]
    for _ in range(size // 1100):
        value = {key: value, "n": 1e20}
    return value


CARDS = {
    "escapes": lambda size: card("\n" * (size // 2)),
    "whole floats": lambda size: card(["5.0,", *[5.0] * (size // 2)]),
    "odd floats": lambda size: card([4.8e-6] * (size // 10)),
    "long integers": lambda size: card([10**16] * (size // 18)),
    "empty arrays": lambda size: card([[] for _ in range(size // 3)]),
    "many keys": lambda size: card(dict.fromkeys(shuffled(keys(size)), 0)),
    "keys beyond the BMP": lambda size: card({f"🚀{key}": 0 for key in keys(size)}),
    "deep objects": lambda size: card(chain(size, "a")),
    "deep objects beyond the BMP": lambda size: card(chain(size, "🚀")),
    "deep arrays": lambda size: card([nested(0, size // 1100) for _ in range(500)]),
    "a wide table": lambda size: table(keys(size), [{key: 0} for key in keys(size)]),
    "unknown fields": lambda size: blocks({"tag": "divider", **dict.fromkeys(keys(size), 0)}),
    "form fields": lambda size: {
        "subtype": "form",
        "payload": {"fields": [{"id": key} for key in keys(size)]},
    },
}

PAIRS = {
    "shuffled": lambda size: (keys(size), shuffled(keys(size))),
    "reversed": lambda size: (keys(size), keys(size)[::-1]),
    "all alike": lambda size: ([0, 0, 1] * (size // 24), [0, 1] * (size // 16)),
    "nearly alike": lambda size: tuple(
        [[*range(20), n + shift] for n in range(size // 64)] for shift in (0, 0.5)
    ),
    "deep": lambda size: tuple(nested(["x" * (size // 2), n], size // 1100) for n in (0, 1)),
}

MARKS = [
    "[",
    "![a](",
    "[a]((",
    "*a ",
    "***a",
    "_a ",
    "~~a ",
    "`a``",
    "<https://",
    "> ",
    "- ",
    "\u202e",
    "\n",
    "\\",
]
MARKS += [
    "<!--",
    ">!",
    "||a ",
    "**a ",
    "`a` ",
    "[a](a://",
    "\x1b]",
    "```a```\r",
    "```a```\n",
    "|\r",
    "--\r",
    "[]()",
    "e\u0301\u0302\u0303",
    "\u0301",
    "\U0001f1e9",
    "👩\u200d",
    "क्",
]


def send_and_receive(artifact):
    chat = Chat(TENFOLD)
    chat.inbox.receive(chat.outbox.send(artifact).data)


def diff_and_apply(old, new):
    hc.apply(old, hc.diff(old, new, compact=True, limits=TENFOLD), limits=TENFOLD)


def refuse(call, value):
    with pytest.raises(hc.ValidationError):
        call(value, limits=TENFOLD)


def patch_at_the_front(size):
    operations = [{"op": "add", "path": "/payload/value/0", "value": 0}] * (size // 50)
    return partial(hc.apply, card([0] * (size // 4)), {"patch": operations}, limits=TENFOLD)


def many_cards(size):
    def send():
        chat = Chat(TENFOLD)
        with suppress(hc.LifecycleError):
            for number in range(size // 640):
                chat.outbox.failed(chat.outbox.send(card(number)))
        for frame in iter(chat.outbox.flush, None):
            chat.inbox.receive(frame.data)
        hc.Outbox.restore(chat.codec, chat.outbox.export())

    return send


def preview_of(mark, size):
    # The budget falls just short of the text, so that all of it is read and then cut.
    title = mark * (3 * size // len(mark.encode()))
    return partial(hc.preview, card(), title=title, max_bytes=3 * size - 30, limits=TENFOLD)


# Each makes the input of about `size` bytes, and returns the work to do on it.
WORK = {
    **{
        f"send: {name}": lambda size, make=make: partial(send_and_receive, make(size))
        for name, make in CARDS.items()
    },
    **{
        f"diff: {name}": lambda size, make=make: partial(diff_and_apply, *map(card, make(size)))
        for name, make in PAIRS.items()
    },
    **{f"preview: {mark!a}": partial(preview_of, mark) for mark in MARKS},
    "preview: brackets before a wide blank line": lambda size: partial(
        hc.preview, card(), title="[" * 4000 + "\n" + " " * (3 * size) + "\n", max_bytes=4000, limits=TENFOLD
    ),
    "patch at the front": patch_at_the_front,
    "many cards": many_cards,
    "refuse: problems under a long key": lambda size: partial(
        refuse, hc.loads, f'{{"{"~" * size}":[{",".join(["9007199254740993"] * 100)}]}}'
    ),
    "refuse: problems under many long keys": lambda size: partial(
        refuse, hc.dumps, chain(size, "k" * 1000, [float("nan")] * 100)
    ),
    "refuse: a repeated key at the end": lambda size: partial(
        refuse, hc.loads, "{" + "".join(f'"{key}":0,' for key in keys(size)) + '"k0":0}'
    ),
    "refuse: every row": lambda size: partial(refuse, hc.validate, table(keys(size), [[]] * (size // 8))),
}


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("prepare", WORK.values(), ids=WORK)
def test_time_and_memory_stay_within_a_fixed_cost_for_each_byte(prepare):
    work = prepare(SIZE)
    assert any(seconds(work) < SIZE * SECONDS_A_BYTE for _ in range(3))
    assert peak_memory(work) < SIZE * MEMORY_A_BYTE
