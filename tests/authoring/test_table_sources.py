import csv
import io
import sqlite3
from collections import namedtuple
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import attrs
import msgspec
import numpy as np
import pandas as pd
import pydantic
import pytest
from authoring_checks import grid

import hashee_codec as hc
from hashee_codec import authoring as ui


@dataclass
class Plain:
    a: int
    keys: str
    password: str = field(default="secret", repr=False)


class Model(pydantic.BaseModel):
    a: int
    keys: str
    password: str = pydantic.Field("secret", repr=False)


@attrs.define
class Attributes:
    a: int
    keys: str = attrs.field(repr=lambda secret: "x")
    password: str = attrs.field(default="secret", repr=False)


class Struct(msgspec.Struct):
    a: int
    keys: str


@pytest.mark.parametrize(
    "data",
    [
        [Attributes(1, "secret")],
        [Struct(1, "x")],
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
    rows = [("a", "b"), (1,)]
    with pytest.raises(hc.ValidationError, match=r"columns=.*header=True"):
        ui.table_from(rows)
    assert grid(rows, header=True) == [["a", "b"], [1, None]]
    assert grid(rows, columns=["x", "y"]) == [["x", "y"], ["a", "b"], [1, None]]
    assert grid(np.eye(2, dtype=int), header=False) == [["column 1", "column 2"], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    "data", [[], {}, csv.reader([]), csv.DictReader([]), pd.DataFrame()], ids=lambda data: type(data).__name__
)
def test_no_data_gives_an_empty_table(data):
    assert grid(data) == [[]]


@pytest.mark.parametrize("options", [{"header": True}, {"columns": ["a"]}])
def test_a_row_with_more_cells_than_names_is_refused(options):
    with pytest.raises(hc.ValidationError, match="2 cells, and there are names for 1") as caught:
        ui.table_from([["Title"], ["a", "b"]], **options)
    assert caught.value.code == "row_length"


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


def test_a_sqlalchemy_result():
    sqlalchemy = pytest.importorskip("sqlalchemy")
    engine = sqlalchemy.create_engine("sqlite://")
    with engine.connect() as db:
        run = db.exec_driver_sql
        assert grid(run("select 1 as id, 2 as id")) == [["id", "id (2)"], [1, 2]]
        assert grid(run("select 1 as a, 2 as b").mappings()) == [["a", "b"], [1, 2]]
        assert grid(run("select 1 as a, 2 as b where 0")) == [["a", "b"]]
        assert grid(run("select 1 as a, 2 as b where 0").mappings()) == [["a", "b"]]
        with pytest.raises(hc.ValidationError, match="no result"):
            ui.table_from(run("create table t (a)"))
    engine.dispose()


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
