"""The writer's short cuts, on values made straight from the input's bytes, so that a run is quick.

The first byte picks how the rest is read, and the second how full the buffer is when the value starts.
"""

import json
from array import array

import rfc8785

import hashee_codec as hc
from fuzz.oracles import attempt

MUTATED_AS_BYTES = True
_KEYS = ["", "a", "b", "ab", "abcdefgh", "abcdefgh1", "é", "\uff01", "\U0001f680", '"', "k" * 70]


def _numbers(code, data):
    size = array(code).itemsize
    return array(code, data[: len(data) // size * size]).tolist()[:12]


def _rows(data):
    return [{_KEYS[byte % len(_KEYS)]: byte for byte in row} for row in data[:32].split(b",")]


_READINGS = [
    lambda data: data.decode("latin-1"),
    lambda data: data.decode("ascii", "ignore").split(","),
    lambda data: data.decode("utf-8", "replace").split(","),
    lambda data: data[: len(data) // 2 * 2].decode("utf-16-le", "surrogatepass"),
    lambda data: dict.fromkeys(data.decode("utf-8", "ignore").split(",")[:14]),
    lambda data: _numbers("d", data),
    lambda data: [(number >> 12) / 10 ** (number % 13) for number in _numbers("q", data)],
    lambda data: [(number >> 4) / 10 ** (number % 9) for number in _numbers("i", data)],
    lambda data: [number >> (11 + number % 53) for number in _numbers("q", data)],
    lambda data: data.decode("ascii", "ignore") * 3,
    lambda data: [1 / 3] * 7 + _numbers("d", data)[:2] + [1 / 3] * 25,
    _rows,
]
SEEDS = [bytes([kind, 0]) + 'a,b "é"\n,字字字字字字字字字,🚀'.encode() * 4 for kind in range(len(_READINGS))]
SEEDS[3] = bytes([3, 0]) + 'a "é" 字字字字字字字🚀🚀'.encode("utf-16-le") * 8


_spell_text = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _expected(value):
    text = type(value) is str or (type(value) is list and value and type(value[0]) is str)
    try:  # for text alone the standard library agrees with RFC 8785, and is far quicker
        return _spell_text(value).encode() if text else rfc8785.dumps(value)
    except ValueError:
        return None


def run(data):
    kind, fill = data[:2].ljust(2, b"\0")
    value = _READINGS[kind % len(_READINGS)](data[2:])
    before = "x" * (3600 + 2 * fill if fill else 0)
    expected = _expected(value)
    written = attempt(hc.dumps, [before, value]) or None
    assert written == (expected and b'["%s",%s]' % (before.encode(), expected))
    return written is not None
