"""`loads` gives the value that was written, or says why it cannot."""

import json

import pytest
from core import SECRET, problems, refusal

import hashee_codec as hc


@pytest.mark.parametrize("form", [bytes, bytearray, memoryview, bytes.decode])
def test_takes_bytes_and_text(form):
    assert hc.loads(form(' {"é": [1, 2.5, null]}\r\n'.encode())) == {"é": [1, 2.5, None]}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('{"a":1,"\\u0061":2}', "/a"),
        ('{"a":1,"a":1}', "/a"),
        ('[0,{"x":{"":1,"b":2,"":3}}]', "/1/x/"),
        ('{"a":{"b":1},"a":"\\":"}', "/a"),
        ('{"\\ud83d\\ude80":1,"\U0001f680":2}', "/\U0001f680"),
    ],
)
def test_repeated_keys(text, path):
    assert problems(hc.loads, text) == problems(hc.loads, text.encode()) == [("duplicate_key", path)]


def test_punctuation_in_strings_is_not_structure():
    value = {'":': "\\", "[" * 100: '\\":{'}
    assert hc.loads(json.dumps(value)) == value


@pytest.mark.parametrize("number", [2**53 + 1, -(2**53) - 1, 2**63, -(2**63) - 1, 2**64 + 1, 10**30 + 1])
def test_integers_that_would_lose_digits(number):
    error = refusal(hc.loads, f'{{"id":{number}}}')
    assert (error.code, error.path) == ("inexact_number", "/id")
    assert "as a string" in str(error) and str(abs(number)) not in str(error)


def test_number_types():
    numbers = hc.loads("[5, 5.0, 1e2, 10000000000000000, 100000000000000000000, 0.1234567890123456789]")
    assert repr(numbers) == "[5, 5.0, 100.0, 10000000000000000, 1e+20, 0.12345678901234568]"


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "[1,]", "{'a':1}", "[1] 2", "01", "NaN", "-Infinity", "1e999", "9" * 5000, "]", "/**/1"],
        *['"\\', '"\n"', '"\\ud83d"', '"\ud83d"', f'["{SECRET}', f"[{SECRET}]"],
        *[b'"\xff"', b'"\xed\xa0\xbd"', b'"\xc0\x80"', b"1\x00"],
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_bad_text_is_also_a_json_decode_error(text):
    error = refusal(hc.loads, text)
    assert isinstance(error, json.JSONDecodeError)
    assert (error.code, error.doc) == ("invalid_json", "")


def test_the_error_says_where():
    error = refusal(hc.loads, '{"é": 1,\n  "b": ?}'.encode())
    assert (error.lineno, error.colno, error.pos) == (2, 8, 16)
    assert "line 2, column 8" in str(error)


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-16", "UTF-16"), ("utf-16-le", "UTF-16"), ("utf-32", "UTF-32"), ("cp1252", "not UTF-8")],
)
def test_another_encoding_is_named(encoding, cause):
    assert cause in str(refusal(hc.loads, '{"a": "é"}'.encode(encoding)))


@pytest.mark.parametrize("text", ["\ufeff{}", "\ufeff{}".encode()])
def test_a_byte_order_mark_is_named(text):
    assert "BOM" in str(refusal(hc.loads, text))


@pytest.mark.parametrize("large", ["1e20", "100000000000000000000", "-1E+20", "12345678901234567890123.5"])
def test_a_large_number_costs_no_second_parse(large, monkeypatch):
    monkeypatch.setattr(json, "loads", None)
    text = f'["12345678901234567890123", 0.12345678901234567890123, {large}]'
    assert hc.loads(text)[2] == float(large)
