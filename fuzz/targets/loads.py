"""`loads` takes just what the standard parser takes without loss, and gives the same value."""

import json

import hashee_codec as hc
from fuzz.cards import CARDS
from fuzz.inputs import spelled
from fuzz.oracles import attempt, canonical, refused, unique

SEEDS = [
    *map(spelled, CARDS),
    b" [25.0, -0.0, 0.00003, 2e-7, 3E20, 1e21, 1e-6, 10000000000000000, 100000000000000000000]\r\n",
    '{"\\u0061:": "\\"\\\\\\ud83d\\ude80", "！": {}, "🚀": [null, true]}'.encode(),
    b"[" * 64 + b"]" * 64,
]


def _expected(data):
    try:
        return canonical(json.loads(data.decode(), object_pairs_hook=unique))
    except (ValueError, RecursionError):
        return None


def run(data):
    expected = _expected(data)
    for form in (data, memoryview(data), data.decode(errors="surrogateescape")):
        value = attempt(hc.loads, form)
        assert (None if refused(value) else hc.dumps(value)) == expected
    return expected is not None
