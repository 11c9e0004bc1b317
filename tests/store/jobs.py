"""What the worker processes of test_workers.py do. Each gets its store and Codec as picklable parts."""

import itertools
import os
from contextlib import suppress

from lifecycle.scene import app

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher

LIMITS = hc.Limits(max_updates=100_000, max_live=10)


def codec_of(secret, sender_id="agent"):
    return hc.Codec(hc.Key(secret), conversation_id="c1", sender_id=sender_id, limits=LIMITS)


def race(opener, secret, answers, frames):
    """Tries everything that the other workers try, and returns what it won."""
    won = {"answers": [], "updates": [], "cards": [], "admitted": []}
    with opener() as store:
        outbox, ledger = hc.Outbox(codec_of(secret), store=store), hc.Ledger(limits=LIMITS, store=store)
        for number, (answer, frame) in enumerate(zip(answers, frames, strict=True)):
            with suppress(hc.LifecycleError):
                won["answers"].append(outbox.receive(answer).sender_id)
            with suppress(hc.LifecycleError):
                won["cards"].append(outbox.send(app()).artifact_id)
            with suppress(hc.LifecycleError):
                ledger.admit(hc.inspect(frame), sender_id="agent")
                won["admitted"].append(number)
            won["updates"].append((update := outbox.update("poll", app(by=[os.getpid(), number]))).data)
            outbox.delivered(update)
    return won


def serve(opener, secret, answers, log, started):
    """Accepts and handles answers, and relays frames, writing each deed to `log`. It ends only if killed."""

    def note(kind, text):
        with open(log, "ab", buffering=0) as file:
            file.write(b"\n" + kind + b" " + text + b" .")

    outbox = hc.Outbox(codec_of(secret), store=opener())
    dispatcher = Dispatcher(outbox, lease=0.2)
    for turn in itertools.count():
        with suppress(hc.StoreError):
            answer, cursor = dispatcher.claim(), dispatcher.cursor() or 0
            if answer is None and cursor < len(answers):
                with suppress(hc.LifecycleError):
                    answer = dispatcher.accept(answers[cursor], cursor + 1)
            if answer is not None:
                note(b"handled", f"{answer.sender_id} {answer.id} {answer.redelivered}".encode())
                dispatcher.change("poll", {"artifact": app(last=answer.sender_id)}, interval=0)
                dispatcher.finish(answer.id)
            for frame in dispatcher.take():
                note(b"frame", frame.data)
                outbox.delivered(frame)
        if not turn:
            started.send(None)
