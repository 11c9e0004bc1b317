import enum
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import PurePosixPath
from uuid import UUID

import numpy as np
import pandas as pd
import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashee_codec as hc
from hashee_codec import authoring as ui


def column(*values, **options):
    table = ui.table_from({"c": values}, **options)
    hc.validate(ui.table_card(blocks=[table]))
    cells = [row[0] for row in table["rows"]]
    assert {type(cell) for cell in cells} <= {str, int, float, bool, type(None)}
    return cells


def test_every_kind_of_gap_is_null():
    gaps = [
        None,
        float("nan"),
        np.float32("nan"),
        Decimal("NaN"),
        Decimal("sNaN"),
        pd.NA,
        pd.NaT,
        np.ma.masked,
    ]
    gaps += [np.datetime64("NaT", "s"), np.timedelta64("NaT", "s")]
    assert column(*gaps) == [None] * len(gaps)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (float("inf"), "Infinity"),
        (np.float32("-inf"), "-Infinity"),
        (Decimal("-Infinity"), "-Infinity"),
        (2**53 - 1, 2**53 - 1),
        (-(2**53), "-9007199254740992"),
        (np.uint64(2**64 - 1), "18446744073709551615"),
        (1e300, 1e300),
        (Decimal("19.90"), 19.9),
        (Decimal("5"), 5),
        (Decimal("0.12345678901234567890"), "0.12345678901234567890"),
        (Decimal("1E+999999"), "1E+999999"),
        (Decimal("1E-999999"), "1E-999999"),
        (np.bool_(True), True),
        (np.array(5), 5),
        (1j, "1j"),
        (np.str_("x"), "x"),
        (np.datetime64("2030-01-02"), "2030-01-02"),
        (date(2030, 1, 2), "2030-01-02"),
        (time(3, 4), "03:04:00"),
        (pd.Timestamp("2030-01-02 03:04:05.000000006"), "2030-01-02T03:04:05.000000006"),
        (pd.Period("2030-01"), "2030-01"),
        (pd.Interval(0, 5), "(0, 5]"),
        (timedelta(seconds=90), "0:01:30"),
        (memoryview(b"\x00\xff"), "0x00ff"),
        (UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        (PurePosixPath("a/b"), "a/b"),
        (enum.Enum("Size", {"S": "small"}).S, "small"),
        (pydantic.SecretStr("secret"), "**********"),
        (
            {"b": [2**64, pd.NA], "a": date(2030, 1, 2)},
            '{"b": [18446744073709551616, null], "a": "2030-01-02"}',
        ),
        ({"é", "a"}, '["a", "é"]'),
        (np.array([[1, 2], [3, 4]]), "[[1, 2], [3, 4]]"),
    ],
)
def test_a_value_becomes(value, expected):
    [cell] = column(value)
    assert (cell, type(cell)) == (expected, type(expected))


def test_long_values_are_not_abbreviated():
    assert column(10**5000) == ["1" + "0" * 5000]
    assert hc.loads(column(np.arange(2000))[0]) == list(range(2000))


def test_one_long_number_makes_its_whole_column_strings():
    assert column(1, None, 2**60, 2.0, True, "x") == ["1", None, "1152921504606846976", "2", True, "x"]
    assert column(Decimal("0E-18"), Decimal("1.000000000000000001")) == [
        "0." + "0" * 18,
        "1.000000000000000001",
    ]
    assert ui.table_from([{"id": 2**60, "n": 1}])["rows"] == [["1152921504606846976", 1]]


@given(st.lists(st.integers() | st.decimals(allow_nan=False, allow_infinity=False), min_size=1, max_size=5))
def test_no_digit_is_lost(numbers):
    cells = hc.loads(hc.dumps(column(*numbers)))
    assert [Decimal(str(cell)) for cell in cells] == numbers
    assert len({isinstance(cell, str) for cell in cells}) == 1


def test_broken_text_is_named_by_its_place():
    with pytest.raises(hc.ValidationError, match=r"^/1: column 1: .*surrogate"):
        column("a", "\udcff", max_cell_bytes=9)


def test_only_text_is_shortened():
    assert column("abcdefghij", "abcdef", 2**60, max_cell_bytes=6) == ["abc…", "abcdef", str(2**60)]


def test_a_value_with_no_text_is_refused_by_its_place():
    cycle = ["secret"]
    cycle.append(cycle)
    for value in (object(), cycle, [object()]):
        with pytest.raises(hc.ValidationError, match=r"^/1: column 2: ") as caught:
            ui.table_from([{"a": 1}, {"a": 2, "b": value}])
        assert caught.value.code == "unsupported_type"
        assert "secret" not in str(caught.value)
