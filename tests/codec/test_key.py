"""The shared Key, and the fresh nonce and id of each frame."""

import copy
import os
import pickle
import re

import pytest
from core import FORM, refusal

import hashee_codec as hc

CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def test_a_key_keeps_its_own_copy_of_32_bytes():
    raw = bytearray(range(32))
    key = hc.Key(raw)
    raw[0] = 255
    assert key.export() == bytes(range(32))
    assert hc.Key.generate().export() != hc.Key.generate().export()


@pytest.mark.parametrize("raw", [b"", b"k" * 31, b"k" * 33, "k" * 32, 32, [0] * 32, None])
def test_anything_else_is_no_key(raw):
    assert refusal(hc.Key, raw).code == "invalid_key"


def test_a_key_is_in_no_repr_or_pickle(key, codec):
    assert repr(key) == repr(hc.Key.generate())
    assert repr(codec) == repr(hc.Codec(hc.Key.generate(), conversation_id="c1", sender_id="agent-1"))
    for holder in (key, codec):
        assert key.export() not in [getattr(holder, name) for name in dir(holder)]
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError):
                pickle.dumps(holder, protocol)
        with pytest.raises(TypeError):
            copy.deepcopy(holder)


def fresh_parts(codec):
    header = hc.inspect(codec.seal_artifact(FORM).data)
    return [header.nonce.hex(), header.artifact_id]


def test_nonces_and_ids_do_not_repeat_while_the_clock_stands_still(codec):
    assert len({part for _ in range(2000) for part in fresh_parts(codec)}) == 4000


def test_a_new_id_is_a_ulid_of_the_clocks_time(codec, clock):
    clock.now += 0.25
    artifact_id = codec.seal_artifact(FORM).artifact_id
    assert re.fullmatch(f"[{CROCKFORD}]{{26}}", artifact_id)
    milliseconds = sum(CROCKFORD.index(char) << 5 * at for at, char in enumerate(reversed(artifact_id[:10])))
    assert milliseconds == clock.now * 1000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_shares_no_nonce_or_id(codec):
    first = fresh_parts(codec)
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.write(writing, " ".join(fresh_parts(codec)).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        childs = pipe.read().split()
    os.waitpid(child, 0)
    assert len({*first, *childs, *fresh_parts(codec)}) == 6
