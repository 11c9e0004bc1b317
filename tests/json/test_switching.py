"""Each difference from `json.dumps` and `rfc8785.dumps` that docs/json.md lists."""

import json

import pytest
import rfc8785
from core import nested, refusal

import hashee_codec as hc


def stdlib(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("value", "theirs", "ours"),
    [
        ([5.0, -0.0], "[5.0,-0.0]", "[5,0]"),
        ([0.00003, 2e-7, 1e16], "[3e-05,2e-07,1e+16]", "[0.00003,2e-7,10000000000000000]"),
        (10**21, "1000000000000000000000", "1e+21"),
        ({2: 0, 10: 0}, '{"2":0,"10":0}', '{"10":0,"2":0}'),
        ({"！": 0, "🚀": 0}, '{"！":0,"🚀":0}', '{"🚀":0,"！":0}'),
    ],
)
def test_other_bytes_than_the_standard_library(value, theirs, ours):
    assert (stdlib(value).decode(), hc.dumps(value).decode()) == (theirs, ours)


@pytest.mark.parametrize(
    ("peer", "value", "code"),
    [
        (stdlib, float("nan"), "not_finite"),
        (stdlib, 2**53 + 1, "inexact_number"),
        (json.dumps, "\ud83d", "lone_surrogate"),
        (stdlib, nested(65), "too_deep"),
        (rfc8785.dumps, nested(65), "too_deep"),
    ],
)
def test_refused_here_and_written_there(peer, value, code):
    assert peer(value) and refusal(hc.dumps, value).code == code


@pytest.mark.parametrize(
    ("peer", "value", "error", "ours"),
    [
        (stdlib, {1: 0, "a": 0}, TypeError, b'{"1":0,"a":0}'),
        (rfc8785.dumps, {1: 0}, rfc8785.CanonicalizationError, b'{"1":0}'),
        (rfc8785.dumps, 2**53, rfc8785.IntegerDomainError, b"9007199254740992"),
        (rfc8785.dumps, 10**16, rfc8785.IntegerDomainError, b"10000000000000000"),
    ],
)
def test_written_here_and_refused_there(peer, value, error, ours):
    with pytest.raises(error):
        peer(value)
    assert hc.dumps(value) == ours


def test_a_handler_for_value_error_catches_both_packages_errors():
    assert issubclass(rfc8785.CanonicalizationError, ValueError) and issubclass(hc.CodecError, ValueError)
