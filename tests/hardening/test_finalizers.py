"""A garbage collection can run a finalizer at any allocation, and the finalizer can edit the value."""

import gc
from contextlib import contextmanager
from itertools import count

import pytest
from hardening.calls import TAKE_A_CARD, Chat, blocks, in_child

import hashee_codec as hc


def report(word):
    """A card that takes each path that allocates: keyed rows, odd floats, and keys beyond the BMP."""
    texts = [
        {"tag": "text", "key": f"k{n}", "content": word * 9, "more": [[word], {"🚀": 1e20}]} for n in range(4)
    ]
    return blocks(*texts, {"tag": "table", "key": "t", "columns": ["a"], "rows": [{"a": 1.0}, [word * 9]]})


def empty(value):
    if isinstance(value, (dict, list)):
        for item in list(value.values() if isinstance(value, dict) else value):
            empty(item)
        value.clear()


class Trap(str):
    """A key that frees the card around it when it is compared."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        empty(self.card)
        return True


def plant_trap(new):
    trap = Trap("🚀")
    trap.card = new
    for block in new["blocks"][:4]:
        block["more"][1] = {trap: 1e20}


EDITS = {
    "empty": empty,
    "number for a block": lambda new: new["blocks"].__setitem__(3, 5),
    "number for a text": lambda new: new["blocks"][3].update(content=5),
    "nan": lambda new: new["blocks"][3]["more"].append(float("nan")),
    "cycle": lambda new: new["blocks"][3]["more"].append(new),
    "trap": plant_trap,
}


@contextmanager
def finalizer_at(collection, action):
    """Collects at nearly every allocation. Yields a list that says whether `action` had its turn."""
    ran, collections, kept = [], count(), []

    def on_collection(phase, _):
        if phase == "stop":
            kept.extend([[] for _ in range(3)])  # so that the next allocation is over the threshold again
            if next(collections) == collection:
                ran.append(action())

    thresholds = gc.get_threshold()
    # An object from one of CPython's free lists does not count as an allocation, so they are used up.
    kept.extend([[], {}, (n,), (n, n)] for n in range(100))
    gc.callbacks.append(on_collection)
    gc.set_threshold(1, 1 << 30)
    try:
        yield ran
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()


def check_result(name, chat, result):
    if name == "diff":
        hc.apply(report("old"), result)
    elif name in ("apply", "apply to"):
        hc.validate(result)
    elif name == "encode":
        hc.decode(result)
    elif name == "dumps":
        assert b"null" not in result
    elif name in ("update", "stage", "send"):
        assert chat.inbox.receive(result.data) == hc.loads(
            hc.dumps(chat.outbox.card(result.artifact_id).artifact)
        )
    elif isinstance(result, hc.Frame):
        chat.reader.open(result.data)


CALLS = {
    **TAKE_A_CARD,
    "dumps": lambda _, new: hc.dumps(new),
    "diff": lambda _, new: hc.diff(report("old"), new, compact=True),
}


def faults(edit):
    """Makes the edit at each collection of each call. A call must refuse, or give a sound result."""
    found = {}
    for name, call in CALLS.items():
        for collection in range(120):
            chat, new = Chat(), report("new")
            chat.inbox.receive(chat.outbox.update("card", report("old")).data)
            try:
                try:
                    with finalizer_at(collection, lambda new=new: EDITS[edit](new)) as ran:
                        result = call(chat, new)
                except hc.CodecError:
                    assert hc.dumps(chat.outbox.card("card").artifact) == hc.dumps(report("old"))
                else:
                    check_result(name, chat, result)
            except Exception as error:
                found[name] = f"at collection {collection}: {error!r}"
            if not ran:
                break
    assert gc.isenabled()
    return found


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_by_a_finalizer_is_refused_or_has_no_effect(edit):
    assert in_child(faults, edit) == {}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_finalizer_may_use_the_codec(call):
    chat, inner = Chat(), []
    for collection in range(30):
        with finalizer_at(collection, lambda: inner.append(chat.codec.seal_artifact(report("inner")))):
            call(Chat(), report("new"))
    assert {hc.dumps(chat.reader.open(frame.data).artifact) for frame in inner} == {hc.dumps(report("inner"))}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_left_as_it_was_found(call, enabled):
    gc.enable() if enabled else gc.disable()
    try:
        call(Chat(), report("new"))
        with pytest.raises(hc.ValidationError):
            call(Chat(), report("\ud83d"))
        assert gc.isenabled() is enabled
    finally:
        gc.enable()
