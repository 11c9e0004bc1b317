"""The depth and size limits of `dumps` and `loads`, at n and n + 1."""

import json
import tracemalloc
from decimal import Decimal

import pytest
from core import nested, refusal
from hypothesis import given
from strategies import json_values

import hashee_codec as hc

MIB = 1024 * 1024


@pytest.mark.parametrize("key", [None, "k"])
@pytest.mark.parametrize("leaf", [0, Decimal(0)])
@pytest.mark.parametrize(("depth", "limits"), [(64, None), (1, hc.Limits(max_depth=1))])
def test_depth(key, leaf, depth, limits):
    assert hc.loads(hc.dumps(nested(depth, leaf, key), limits=limits), limits=limits) == nested(depth, 0, key)
    for call, value in [
        (hc.dumps, nested(depth + 1, leaf, key)),
        (hc.dumps, nested(depth, [], key)),
        (hc.loads, json.dumps(nested(depth + 1, 0, key))),
    ]:
        error = refusal(call, value, limits=limits)
        assert isinstance(error, hc.LimitError)
        assert (error.code, error.limit, error.unit) == ("too_deep", depth, "levels")


def test_very_deep_input_is_refused():
    assert refusal(hc.dumps, nested(100_000)).code == "too_deep"
    assert refusal(hc.loads, "[" * 100_000).code == "too_deep"


def test_64_mib():
    data = hc.dumps("x" * (64 * MIB - 2))
    assert len(data) == 64 * MIB == len(hc.loads(data)) + 2
    assert refusal(hc.dumps, "x" * (64 * MIB - 1)).limit == 64 * MIB
    assert refusal(hc.loads, data + b" ").excess == 1


@given(json_values)
def test_the_size_limit_counts_exact_bytes(inner):
    for value in ([inner], [inner, Decimal(1)]):  # as it is, and by way of a converted copy
        data = hc.dumps(value)
        enough, short = hc.Limits(max_json_bytes=len(data)), hc.Limits(max_json_bytes=len(data) - 1)
        assert hc.dumps(value, limits=enough) == data
        assert hc.loads(data, limits=enough) == hc.loads(data.decode(), limits=enough)
        for call, argument in [(hc.dumps, value), (hc.loads, data), (hc.loads, data.decode())]:
            error = refusal(call, argument, limits=short)
            assert (error.code, error.limit, error.unit) == ("too_large", len(data) - 1, "bytes")
            assert error.excess in (1, None)


def test_lists_that_share_each_other_are_not_unfolded():
    value = [0]
    for _ in range(60):
        value = [value, value]
    assert refusal(hc.dumps, value).code == "too_large"


@pytest.mark.parametrize(
    ("call", "unit"), [(hc.dumps, "é"), (hc.dumps, [0]), (hc.loads, "é"), (hc.loads, bytearray(b" "))]
)
def test_oversized_input_is_refused_before_it_is_copied(call, unit):
    value = unit * (4 * MIB)
    tracemalloc.start()
    try:
        assert refusal(call, value, limits=hc.Limits(max_json_bytes=1000)).code == "too_large"
        assert tracemalloc.get_traced_memory()[1] < MIB
    finally:
        tracemalloc.stop()
