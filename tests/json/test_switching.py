"""Each difference from `json`, `canonicaljson`, `rfc8785` and `jcs` that docs/json.md lists."""

import json
from datetime import date
from decimal import Decimal
from types import MappingProxyType
from uuid import UUID

import jcs
import pytest
import rfc8785
from canonicaljson import encode_canonical_json
from core import nested, refusal
from hypothesis import given
from hypothesis import strategies as st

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
@pytest.mark.parametrize("peer", [stdlib, encode_canonical_json])
def test_other_bytes_than_json_and_canonicaljson(peer, value, theirs, ours):
    assert (peer(value).decode(), hc.dumps(value).decode()) == (theirs, ours)


SCALARS = st.none() | st.booleans() | st.text() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS | st.integers(1 - 2**53, 2**53 - 1),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


@given(VALUES)
def test_the_same_bytes_as_jcs_and_rfc8785(value):
    assert hc.dumps(value) == jcs.canonicalize(value) == rfc8785.dumps(value)
    assert hc.dumps(value).decode() == jcs.canonicalize(value, utf8=False)


def test_jcs_rounds_a_large_integer():
    assert jcs.canonicalize(2**53 + 1) == b"9007199254740992"


def test_canonicaljson_refuses_nan_too():
    with pytest.raises(ValueError, match="not JSON compliant"):
        encode_canonical_json(float("nan"))


@pytest.mark.parametrize("peer", [stdlib, encode_canonical_json, jcs.canonicalize, rfc8785.dumps])
@pytest.mark.parametrize("value", [MappingProxyType({}), date(2030, 1, 1), UUID(int=0), Decimal("1.5")])
def test_types_that_only_we_write(peer, value):
    with pytest.raises((TypeError, rfc8785.CanonicalizationError)):
        peer(value)
    assert hc.dumps(value)


@pytest.mark.parametrize(
    ("peer", "value", "code"),
    [
        (stdlib, float("nan"), "not_finite"),
        (stdlib, 2**53 + 1, "inexact_number"),
        (encode_canonical_json, 2**53 + 1, "inexact_number"),
        (jcs.canonicalize, 2**53 + 1, "inexact_number"),
        (json.dumps, "\ud83d", "lone_surrogate"),
        (stdlib, nested(65), "too_deep"),
        (rfc8785.dumps, nested(65), "too_deep"),
        (jcs.canonicalize, nested(65), "too_deep"),
        (encode_canonical_json, nested(65), "too_deep"),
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
