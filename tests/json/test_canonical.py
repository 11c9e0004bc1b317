"""`dumps` writes RFC 8785, checked against the `rfc8785` package."""

import copy
import itertools
import math
import random
import struct

import pytest
import rfc8785
from core import nested
from hypothesis import given, settings
from strategies import json_values

import hashee_codec as hc


@settings(max_examples=300)
@given(json_values)
def test_any_value_matches_and_survives_a_round_trip(value):
    before = repr(value)
    data = hc.dumps(value)
    assert data == rfc8785.dumps(value)
    assert hc.dumps(hc.loads(data)) == hc.dumps(hc.loads(data.decode())) == data
    assert repr(value) == before


def test_floats_are_spelled_as_javascript_spells_them():
    floats = [25.0, -0.0, 0.00003, 2e-7, 3e20, 1e21, 1e-6]
    assert hc.dumps(floats) == b"[25,0,0.00003,2e-7,300000000000000000000,1e+21,0.000001]"


def test_floats_on_both_sides_of_every_power_of_ten():
    for exponent in range(-323, 309):
        power = float(f"1e{exponent}")
        for number in (power, math.nextafter(power, 0), math.nextafter(power, math.inf), 1.25 * power):
            assert hc.dumps(number) == rfc8785.dumps(number)
            assert hc.dumps([-number, 2.0]) == rfc8785.dumps([-number, 2.0])


def test_random_doubles():
    rng = random.Random(8785)
    floats = [n for n in struct.unpack("10000d", rng.randbytes(80000)) if math.isfinite(n)]
    floats += [rng.uniform(-10, 10) * 10 ** rng.randint(-9, 23) for _ in range(10000)]
    data = hc.dumps(floats)
    assert data == rfc8785.dumps(floats)
    assert hc.dumps(hc.loads(data)) == data


def test_1e16_is_written_the_same_after_parsing():
    assert hc.dumps([1e16]) == hc.dumps(hc.loads(hc.dumps([1e16]))) == b"[10000000000000000]"


@pytest.mark.parametrize(
    "tail",
    [
        [5.0],
        [5.0, -10.0, 0.0, 1.05, 100.0],
        [{"a": 5.0}, [7.0]],
        [5.0, "1.0,"],
        ["1.0]", 5.0, {"2.0}": 1.5}],
        ["1.0", 5.0, ".0"],
        [5.0, -0.0, 3e-6],
    ],
    ids=repr,
)
def test_whole_floats_at_every_offset(tail):
    for offset in range(400):
        value = ["x" * offset, *tail]
        assert hc.dumps(value) == rfc8785.dumps(value)


def test_keys_are_in_utf16_order():
    value = dict.fromkeys(["\uff01", "\U0001f680", "2", "10"], 0)
    assert hc.dumps(value).decode() == '{"10":0,"2":0,"\U0001f680":0,"\uff01":0}'


def test_every_pair_of_keys_around_the_surrogates():
    letters = ["", "a", "\xff", "\ud7ff", "\ue000", "\uffff", "\U00010000", "\U0010ffff"]
    keys = ["".join(pair) for pair in itertools.product(letters, repeat=2)]
    for first, second in itertools.combinations(keys, 2):
        value = [{first: 1.0, second: {second: -0.0, first: "2.0,"}}]
        assert hc.dumps(value) == rfc8785.dumps(value)


def test_every_character_is_escaped_only_where_it_must_be():
    everything = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
    assert hc.dumps(everything) == rfc8785.dumps(everything)
    assert hc.loads(hc.dumps(everything)) == everything


@pytest.mark.parametrize("depth", [199, 200, 201, 254, 255, 256, 399, 400, 401, 800])
@pytest.mark.parametrize("key", [None, "k", "\U0001f680"])
@pytest.mark.parametrize(("leaf", "written"), [(5.0, "5"), (10**16, "1" + "0" * 16), (3e20, "3" + "0" * 20)])
def test_nesting_deeper_than_orjson_writes(depth, key, leaf, written):
    limits = hc.Limits(max_depth=800)
    opening, closing = ("[", "]") if key is None else (f'{{"{key}":', "}")
    data = hc.dumps(nested(depth, leaf, key), limits=limits)
    assert data.decode() == opening * depth + written + closing * depth
    assert hc.dumps(hc.loads(data, limits=limits), limits=limits) == data


def test_a_shared_container_is_written_each_time_and_left_alone():
    row = [1.0, -0.0, {"\U0001f680": 2.0, "\uff01": "3.0,"}]
    value = [row, {"again": row}, row]
    before = copy.deepcopy(value)
    assert hc.dumps(value) == rfc8785.dumps(before)
    assert repr(value) == repr(before)
