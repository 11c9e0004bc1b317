"""The Python types that are written besides JSON's own, alone and inside a card."""

import collections
import datetime as dt
import enum
import json
import uuid
from decimal import Decimal

import numpy as np
import orjson
import pandas as pd
import pytest
from core import SECRET, payload, problems, refusal

import hashee_codec as hc


class Text(str):
    def __str__(self):
        return "not this"


class Whole(int):
    def __repr__(self):
        return "not this"


class Real(float):
    def __float__(self):
        return -1.0


class Items(list):
    pass


Colour = enum.Enum("Colour", {"RED": "red", "MIX": (1, 2.0)})
Level = enum.IntEnum("Level", "LOW HIGH")
Word = enum.StrEnum("Word", "yes")
Point = collections.namedtuple("Point", "x y")
INDIA = dt.timezone(dt.timedelta(hours=5, minutes=30))
ID = "12345678-1234-5678-1234-567812345678"

WRITTEN = [
    ({Text("k"): Real(2.0)}, '{"k":2}'),
    (Text("a"), '"a"'),
    (Whole(7), "7"),
    (Items([1, (2, 3)]), "[1,[2,3]]"),
    (Point(1, 2.0), "[1,2]"),
    (collections.OrderedDict(b=1, a=2), '{"a":2,"b":1}'),
    (collections.Counter("aab"), '{"a":2,"b":1}'),
    ({2: "a", 10: "b", -1: "c"}, '{"-1":"c","10":"b","2":"a"}'),
    ({None: 0, True: 1, 1.5: 2, 2.0: 3}, '{"1.5":2,"2.0":3,"null":0,"true":1}'),
    ({2**70: 0}, '{"1180591620717411303424":0}'),
    ({Colour.RED: 1, Level.HIGH: 2, dt.date(2026, 1, 2): 3}, '{"2":2,"2026-01-02":3,"red":1}'),
    ([Colour.RED, Colour.MIX, Level.LOW, Word.yes], '["red",[1,2],1,"yes"]'),
    (dt.date(987, 1, 2), '"0987-01-02"'),
    (dt.time(3, 4), '"03:04:00"'),
    (dt.time(3, 4, 5, 60, INDIA), '"03:04:05.000060+05:30"'),
    (dt.datetime(1, 1, 2, 3, 4, 5), '"0001-01-02T03:04:05"'),
    (dt.datetime(2026, 1, 2, 3, 4, 5, 6000, dt.UTC), '"2026-01-02T03:04:05.006000+00:00"'),
    (dt.datetime(2026, 1, 2, tzinfo=INDIA), '"2026-01-02T00:00:00+05:30"'),
    (pd.Timestamp("2026-01-02 03:04"), '"2026-01-02T03:04:00"'),
    (uuid.UUID(ID), f'"{ID}"'),
    ([Decimal("19.90"), Decimal("-0"), Decimal("1E+21"), Decimal("0.000001")], "[19.9,0,1e+21,0.000001]"),
    (Decimal("0.30000000000000004"), "0.30000000000000004"),
    ([2**53, -(2**53), 10**16], "[9007199254740992,-9007199254740992,10000000000000000]"),
    ([10**20, -(10**19), 10**21, 10**308], "[100000000000000000000,-10000000000000000000,1e+21,1e+308]"),
    (1152921504606847000, "1152921504606847000"),
    ([np.int8(-3), np.uint64(7), np.bool_(True), np.str_("a")], '[-3,7,true,"a"]'),
    ([np.float64(2.0), np.float32(0.1), np.float16(0.5)], "[2,0.1,0.5]"),
    (np.datetime64("2026-01-02"), '"2026-01-02"'),
]


@pytest.mark.parametrize(("value", "written"), WRITTEN, ids=[written for _, written in WRITTEN])
def test_written(value, written):
    assert hc.dumps(value).decode() == written
    assert hc.dumps(hc.loads(written)).decode() == written
    assert f'"payload":{{"v":{written}}}' in hc.encode(payload("reply", v=value)).decode()
    assert hc.diff(payload("reply", v=value), payload("reply", v=json.loads(written))) == {}


REFUSED = {
    "not_finite": [
        *map(float, ["nan", "inf", "-inf"]),
        *map(Decimal, ["NaN", "sNaN", "-Infinity"]),
        Real("nan"),
        np.float32("nan"),
        np.float32("inf"),
        np.datetime64("NaT", "s"),
        pd.NaT,
    ],
    "inexact_number": [
        2**53 + 1,
        -(2**53) - 1,
        2**60,  # a double holds it, but JavaScript prints 1152921504606847000
        2**64 + 1,
        10**309,
        1 << 20000,
        Whole(2**53 + 1),
        np.int64(2**53 + 1),
        *map(Decimal, ["0.1234567890123456789", "9007199254740993", "1e400", "1e-400"]),
    ],
    "lone_surrogate": [
        SECRET + "\ud83d",
        "\udc00",
        "🚀\udfff",
        "\ud83d\ude80",
        Text("\ud83d"),
        {SECRET + "\ud83d": 1},
    ],
    "unsupported_type": [
        SECRET.encode(),
        {SECRET},
        1j,
        range(3),
        dt.timedelta(1),
        np.array([1]),
        np.timedelta64(1, "s"),
        pd.NA,
        orjson.Fragment(b"}"),
        {(1, 2): 0},
        {SECRET.encode(): 0},
        {float("nan"): 0},
    ],
}


@pytest.mark.parametrize(
    ("code", "value"),
    [pytest.param(c, v, id=f"{c}-{i}") for c, values in REFUSED.items() for i, v in enumerate(values)],
)
def test_refused_with_a_path(code, value):
    assert problems(hc.dumps, {"rows": [[1.5, value]]}) == [(code, "/rows/0/1")]
    assert problems(hc.validate, payload("reply", v=value)) == [(code, "/payload/v")]
    assert isinstance(refusal(hc.dumps, value), TypeError) == (code == "unsupported_type")


def test_a_long_integer_comes_with_the_advice_to_send_a_string():
    assert "as a string" in str(refusal(hc.dumps, {"order": 9007199254740993}))


@pytest.mark.parametrize(
    ("value", "path"),
    [({1: "x", "1": "y"}, "/1"), ({"null": 0, None: 0}, "/null"), ({Colour.RED: 0, "red": 0}, "/red")],
)
def test_keys_that_collide(value, path):
    assert problems(hc.dumps, value) == [("duplicate_key", path)]


def test_a_cycle_is_named_where_it_closes():
    value = {"a": [0]}
    value["a"].append(value)
    assert problems(hc.dumps, value) == [("cycle", "/a/1")]


def test_paths_are_json_pointers():
    assert problems(hc.dumps, {"a/b": {"~": {"": [1j]}}}) == [("unsupported_type", "/a~1b/~0//0")]


def test_default_converts_only_unknown_types():
    assert hc.dumps([{3, 1.0}, Decimal(2), {frozenset()}], default=sorted) == b"[[1,3],2,[[]]]"


def test_what_default_returns_is_checked():
    assert problems(hc.dumps, [1j], default=lambda _: [float("nan")]) == [("not_finite", "/0/0")]
    assert problems(hc.dumps, [1j], default=lambda value: value) == [("unsupported_type", "/0")]


def test_an_exception_in_default_is_named_but_not_quoted():
    error = refusal(hc.dumps, [1j], default=lambda _: {}[SECRET])
    assert isinstance(error, TypeError) and "KeyError" in str(error)
