"""Public test data for RFC 8785 and RFC 8259."""

import json
import struct

import rfc8785
from core import refusal

import hashee_codec as hc


def test_the_rfc_8785_pairs(vectors):
    inputs = list((vectors / "jcs" / "input").glob("*.json"))
    assert len(inputs) == 6
    for path in inputs:
        assert hc.dumps(hc.loads(path.read_bytes())) == (vectors / "jcs" / "output" / path.name).read_bytes()


def test_the_rfc_8785_numbers(vectors):
    rows = (vectors / "rfc8785-numbers" / "appendix-b.tsv").read_text().splitlines()
    assert len(rows) == 26
    for bits, expected in map(str.split, rows):
        (number,) = struct.unpack(">d", bytes.fromhex(bits))
        if expected == "ERROR":
            assert refusal(hc.dumps, number).code == "not_finite"
        else:
            assert hc.dumps(number).decode() == hc.dumps(hc.loads(expected)).decode() == expected


def test_every_valid_text_of_jsontestsuite(vectors):
    paths = list((vectors / "jsontestsuite").glob("y_*.json"))
    assert len(paths) > 90
    for path in paths:
        data = path.read_bytes()
        if "duplicated_key" in path.name:
            assert refusal(hc.loads, data).code == "duplicate_key"
        else:
            assert hc.loads(data) == json.loads(data), path.name
            assert hc.dumps(hc.loads(data)) == rfc8785.dumps(json.loads(data)), path.name
