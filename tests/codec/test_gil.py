"""With a Key, a small frame keeps the GIL throughout, and a large one gives it up only in the cipher."""

import sys
import threading
import time

import pytest
from core import FORM, text

import hashee_codec as hc


def lets_another_thread_run(call, seconds=0.1):
    """A waiting thread gets the GIL only if it is given up, once the interval is too long to force that."""
    turns, stop = [], threading.Event()

    def other():
        while not stop.wait(0.0002):
            turns.append(1)

    call()  # makes any late import
    interval, thread = sys.getswitchinterval(), threading.Thread(target=other)
    sys.setswitchinterval(100)
    try:
        thread.start()
        before, end = len(turns), time.monotonic() + seconds
        while time.monotonic() < end and len(turns) == before:
            call()
        return len(turns) > before
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval)


def test_giving_it_up_would_be_seen():
    assert lets_another_thread_run(lambda: time.sleep(0.01), seconds=30)


@pytest.mark.parametrize("artifact", [FORM, text("é" * 700)], ids=["form", "nearly 2 KB"])
def test_a_small_frame_keeps_it(artifact):
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")

    def exchange():
        codec.open(codec.seal_artifact(artifact).data)
        codec.open(codec.seal_update(ref_artifact="a", revision=1, updates={"a": {"b": 0.1 + 0.2}}).data)
        codec.open(codec.seal_response(ref_artifact="a", ref_action="go").data)

    assert not lets_another_thread_run(exchange)


def test_all_but_the_cipher_keeps_it_for_the_largest_frame():
    class Transparent:
        encrypt = decrypt = staticmethod(lambda nonce, data, associated_data: data)
        sealing_key = opening_key = lambda self, *_: hc.FrameKey("none", self)

    codec = hc.Codec(Transparent(), conversation_id="c", sender_id="s")
    artifact, title = text("x" * 65_000), "t" * 85_000
    assert not lets_another_thread_run(lambda: codec.open(codec.seal_artifact(artifact, title=title).data))
