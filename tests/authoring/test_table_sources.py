import csv
import io
import sqlite3
from collections import namedtuple
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pydantic
import pytest

import hashee_codec as hc
from hashee_codec import authoring as ui


def grid(data, **options):
    table = ui.table_from(data, **options)
    hc.validate(ui.table_card(blocks=[table]), strict=True)
    return [table["columns"], *table["rows"]]


def lines(text):
    return io.StringIO(text, newline="")


@dataclass
class Plain:
    a: int
    keys: str
    password: str = field(default="secret", repr=False)


class Model(pydantic.BaseModel):
    a: int
    keys: str
    password: str = pydantic.Field("secret", repr=False)


@pytest.mark.parametrize(
    "data",
    [
        [{"a": 1, "keys": "x"}],
        ({"a": 1, "keys": "x"} for _ in range(1)),
        [namedtuple("Row", "a keys")(1, "x")],
        [Plain(1, "x")],
        [Model(a=1, keys="x")],
        {"a": np.array([1]), "keys": ["x"]},
        pd.DataFrame({"a": [1], "keys": ["x"]}),
        np.array([(1, "x")], dtype=[("a", "i8"), ("keys", "U1")]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_named_data_of_any_kind(data):
    assert grid(data) == [["a", "keys"], [1, "x"]]


def test_dicts_with_differing_keys():
    rows = [{"a": 1}, {"b": 2, "a": 3}, {}]
    assert grid(rows) == [["a", "b"], [1, None], [3, 2], [None, None]]
    assert grid(rows[:2], columns=["b", "z"]) == [["b", "z"], [None, None], [2, None]]


def test_bare_rows_need_names():
    rows = [("a", "b"), (1, 2, 3)]
    with pytest.raises(hc.ValidationError, match=r"columns=.*header=True"):
        ui.table_from(rows)
    assert grid(rows, header=True) == [["a", "b", "column 3"], [1, 2, 3]]
    assert grid(rows, columns=["x", "y"]) == [["x", "y", "column 3"], ["a", "b", None], [1, 2, 3]]
    assert grid(np.eye(2, dtype=int), header=False) == [["column 1", "column 2"], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    "data", [[], {}, csv.reader([]), csv.DictReader([]), pd.DataFrame()], ids=lambda data: type(data).__name__
)
def test_no_data_gives_an_empty_table(data):
    assert grid(data) == [[]]


def test_names_become_distinct_strings():
    names = ["id", "id", "id (2)", "", None, 7, "7", 1.5, date(2030, 1, 2), ("a", "", 1), "column 4"]
    assert grid([names], header=True) == [
        [
            "id",
            "id (3)",
            "id (2)",
            "column 4 (2)",
            "column 5",
            "7",
            "7 (2)",
            "1.5",
            "2030-01-02",
            "a / 1",
            "column 4",
        ]
    ]
    assert grid([{1: "x", "1": "y"}]) == [["1", "1 (2)"], ["x", "y"]]


@pytest.mark.parametrize("reader", [csv.reader, csv.DictReader])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\r\n007,\r\n", [["a", "b"], ["007", ""]]),
        ("a,b\n1\n\n1,2,3\n\n", [["a", "b", "column 3"], ["1", None, None], ["1", "2", "3"]]),
        ("a,a,\n1,2,3\n", [["a", "a (2)", "column 3"], ["1", "2", "3"]]),
        ('"a","b"\n1,2\n', [["a", "b"], ["1", "2"]]),
        ('"x, ""y"", z",b\n1,2\n', [['x, "y", z', "b"], ["1", "2"]]),
        ("\n\na\n1\n", [["a"], ["1"]]),
        (",b\n1,2\n", [["column 1", "b"], ["1", "2"]]),
        ("a,b\n", [["a", "b"]]),
        ("", [[]]),
    ],
)
def test_csv_as_people_save_it(reader, mark, text, expected):
    assert grid(reader(lines(mark + text))) == expected


def test_csv_rows_that_were_read_into_a_list():
    text = '\ufeff"a",b\r\n\r\n1,2\r\n'
    assert grid(list(csv.reader(lines(text))), header=True) == [["a", "b"], ["1", "2"]]
    assert grid(list(csv.DictReader(lines(text))), header=True) == [["a", "b"], ["1", "2"]]


def test_csv_options():
    assert grid(csv.reader(lines("\ufeffa,b\n1,2\n")), columns=["b", "a"]) == [["b", "a"], ["2", "1"]]
    assert grid(csv.reader(lines("\ufeff1,2\n")), header=False, columns=["a", "b"]) == [
        ["a", "b"],
        ["1", "2"],
    ]
    assert grid(csv.DictReader(lines("\ufeff1,2\n"), ["a", "b"])) == [["a", "b"], ["1", "2"]]
    assert grid(list(csv.DictReader(lines("\ufeffa\n1\n")))) == [["a"], ["1"]]
    with pytest.raises(hc.ValidationError, match=r"columns\[1\]"):
        ui.table_from(csv.reader(lines("a,b\n")), columns=["a", "c"])
    with pytest.raises(hc.ValidationError, match="utf-8-sig"):
        ui.table_from(csv.reader(lines('\ufeff"a\nb",c\n')))


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_a_cursor(factory):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = factory
        query = "select 1 as id, 2 as id, x'00ff' as data"
        assert grid(db.execute(query)) == [["id", "id (2)", "data"], [1, 2, "0x00ff"]]
        assert grid(db.execute(f"{query} where 0")) == [["id", "id (2)", "data"]]
        if factory:
            assert grid(db.execute(query).fetchall()) == grid(db.execute(query))
        with pytest.raises(hc.ValidationError, match="no result"):
            ui.table_from(db.cursor())


@pytest.mark.parametrize("make", [lambda a, keys: {"keys": keys, "a": a}, Plain])
def test_a_cursor_with_a_row_factory(make):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = lambda _, row: make(*row)
        assert grid(db.execute("select 1 as a, 'x' as keys")) == [["a", "keys"], [1, "x"]]


def test_each_column_of_a_frame_keeps_its_type():
    frame = pd.DataFrame(
        {
            "id": [2**63 - 1, 1],
            "small": np.array([0.1, np.nan], dtype="float32"),
            "count": pd.array([1, None], dtype="Int64"),
            "flag": pd.array([True, None], dtype="boolean"),
            "name": pd.array(["x", None], dtype="string"),
            "kind": pd.Categorical(["k", None]),
            "at": pd.to_datetime(["2030-01-02 03:04:05", None], utc=True),
            "took": pd.to_timedelta(["90s", None]),
        }
    )
    assert grid(frame)[1:] == [
        ["9223372036854775807", 0.1, 1, True, "x", "k", "2030-01-02T03:04:05+00:00", "0 days 00:01:30"],
        ["1", *[None] * 7],
    ]


def test_an_index_is_shown_unless_it_only_counts():
    frame = pd.DataFrame({"g": ["a", "b"], "n": [1, 2]})
    assert grid(frame[frame.n > 0])[0] == grid(frame[frame.n > 5])[0] == ["g", "n"]
    assert grid(frame, index=True)[0] == ["index", "g", "n"]
    assert grid(frame.set_axis([2030, 2031]))[1] == [2030, "a", 1]
    assert grid(frame.set_index("g"), index=False) == [["n"], [1], [2]]
    assert grid(frame.set_index("g", drop=False))[0] == ["g", "g (2)", "n"]
    assert grid(frame.groupby("g").n.sum()) == [["g", "n"], ["a", 1], ["b", 2]]
    assert grid(frame.set_index(["g", "n"])) == [["g", "n"], ["a", 1], ["b", 2]]
    assert grid(frame.groupby("g").agg(["min", "max"]))[0] == ["g", "n / min", "n / max"]
    assert grid(frame.set_axis(pd.date_range("2030-01-01", periods=2)))[1][0] == "2030-01-01T00:00:00"


def test_a_frame_with_repeated_and_numeric_names():
    frame = pd.DataFrame([[1, 2, 3]], columns=[0, 0, 5])
    assert grid(frame) == [["0", "0 (2)", "5"], [1, 2, 3]]
    assert grid(frame, columns=[5]) == [["5"], [3]]


@pytest.mark.parametrize(
    "data", ["a,b", Path("a.csv"), io.StringIO("a,b"), None, {"a": 1}, {"a": [1], "b": []}, ["ab"], [1]]
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(hc.ValidationError):
        ui.table_from(data, header=False)


def test_rows_that_share_no_keys_are_refused_before_they_are_padded():
    with pytest.raises(hc.ValidationError) as caught:
        ui.table_from({str(n): n} for n in range(20_000))
    assert caught.value.code == "too_sparse"
