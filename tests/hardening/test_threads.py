"""Eight threads on one Codec, one Outbox, one Inbox and one Ledger."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from hardening.calls import KEY, Chat, card

import hashee_codec as hc

THREADS = 8


class Yielding(dict):
    """Runs Python code in the middle of a call, where another thread can take over."""

    def items(self):
        return [(key, value) for key, value in super().items() for _ in [sum(range(300))]]


def together(work):
    """Runs `work(number)` in each thread, switching as often as Python can, and joins the lists they give."""
    start, interval = Barrier(THREADS), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            results = pool.map(lambda number: (start.wait(), work(number))[1], range(THREADS))
            return [item for result in results for item in result]
    finally:
        sys.setswitchinterval(interval)


def accepted(call, items):
    taken = []
    for index, item in enumerate(items):
        with suppress(hc.LifecycleError):
            call(item)
            taken.append(index)
    return taken


def group():
    me = hc.Identity.generate("agent")
    sealer = hc.Group(me, [], admin="agent", conversation_id="c1")
    sealer.rotate()
    return sealer


@pytest.mark.parametrize(
    "make", [lambda: KEY, lambda: hc.Recipients(hc.Identity.generate("agent"), []), group]
)
def test_one_codec_keeps_each_threads_frames_apart(make):
    sealer = make()
    codec = hc.Codec(sealer, conversation_id="c1", sender_id="agent")

    def work(number):
        headers = []
        for turn in range(40):
            value = {"by": [number, turn], "text": "é" * (number * 500)}
            frame = codec.seal_artifact(card(Yielding(value) if turn % 2 else value), title=f"**{number}**")
            if isinstance(sealer, hc.Group) and turn % 10 == 0:
                sealer.rotate()
            message = codec.open(frame.data)
            assert (message.artifact, message.preview) == (card(value), str(number))
            headers.append(message.header)
        return headers

    headers = together(work)
    assert len({header.nonce for header in headers}) == THREADS * 40
    assert len({header.artifact_id for header in headers}) == THREADS * 40


def test_updates_of_one_card_form_one_chain():
    chat = Chat(hc.Limits(max_updates=1000))

    def work(number):
        states = [{"by": number, "turn": turn} for turn in range(50)]
        return [(chat.outbox.update("card", card(Yielding(state))), state) for state in states]

    sent = sorted(together(work), key=lambda pair: pair[0].revision)
    assert [frame.revision for frame, _ in sent] == list(range(1, THREADS * 50 + 1))
    assert all(chat.inbox.receive(frame.data) == card(state) for frame, state in sent)
    assert chat.outbox.card("card").artifact == card(sent[-1][1])


def test_no_race_gets_past_the_limits_on_cards_and_updates():
    outbox = Chat().outbox
    cards = [card(Yielding(n=n)) for n in range(THREADS * 20)]
    assert len(together(lambda number: accepted(outbox.send, cards[number::THREADS]))) == 99
    updates = together(
        lambda number: accepted(lambda new: outbox.update("card", new), cards[number::THREADS])
    )
    assert (len(updates), outbox.updates_left("card")) == (99, 1)


def test_every_kind_of_call_at_once_leaves_the_reader_with_the_last_state():
    chat = Chat(hc.Limits(max_updates=10_000))
    outbox = chat.outbox

    def work(number):
        frames = []
        for turn in range(20):
            frames += [outbox.stage("card", card(Yielding(n=[number, turn])), interval=1e-4), outbox.flush()]
            outbox.failed(outbox.resend("card"))
            hc.Outbox.restore(chat.codec, outbox.export())
        return filter(None, frames)

    frames = together(work) + list(iter(lambda: outbox.flush(final=True), None))
    # In the order in which they were sealed: a resend has the revision of the diff that it follows.
    for frame in sorted(frames, key=lambda frame: (frame.revision, frame.header.subtype is not None)):
        chat.inbox.receive(frame.data)
    assert chat.inbox.card("card").artifact == outbox.card("card").artifact


def test_a_frame_given_to_every_thread_counts_once():
    chat, ledger = Chat(), hc.Ledger()
    answers = [chat.inbox.respond("card", "go", {"n": n}).data for n in range(50)]
    cards = [chat.outbox.send(card(n)).data for n in range(50)]
    for take, frames in (
        (chat.outbox.receive, answers),
        (chat.inbox.receive, cards),
        (lambda data: ledger.admit(hc.inspect(data), sender_id="agent"), cards),
    ):
        assert sorted(together(lambda _, take=take, frames=frames: accepted(take, frames))) == list(range(50))


def test_a_value_that_other_threads_edit_is_sealed_soundly_or_refused():
    chat, rows = Chat(), [[1.0, "a"]]

    def work(number):
        opened = []
        for turn in range(150):
            if number % 2:
                rows[:] = [
                    [float("nan") if turn % 3 == 1 else 1e20, {"🚀": "b" * turn}] for _ in range(turn % 9)
                ]
                continue
            with suppress(hc.ValidationError):
                frame = chat.codec.seal_artifact(card([rows, Yielding(a=1) if turn % 2 else 0, rows]))
                opened.append(hc.dumps(chat.reader.open(frame.data).artifact))
        return opened

    opened = together(work)
    assert opened and not any(b"null" in written for written in opened)
