from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from authoring_checks import grid

import hashee_codec as hc
from hashee_codec import authoring as ui

SALES = pd.DataFrame({"shop": ["b", "a", "b"], "sale": [1, 10, 2]})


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


def test_series_are_paired_by_label():
    data = {"orders": SALES.shop.value_counts(), "total": SALES.groupby("shop").sale.sum()}
    assert grid(data) == [["shop", "orders", "total"], ["b", 2, 3], ["a", 1, 10]]
    assert grid(data, index=False) == [["orders", "total"], [2, 3], [1, 10]]
    sorted_apart = {"shop": SALES.shop, "sale": SALES.sale.sort_values()}
    assert grid(sorted_apart) == grid(SALES)


def test_a_missing_label_leaves_a_gap_and_rounds_no_id():
    data = {"id": pd.Series({"x": 2**60 + 1}), "n": pd.Series({"y": 1, "x": 2})}
    assert grid(data) == [["index", "id", "n"], ["x", str(2**60 + 1), 2], ["y", None, 1]]


def test_series_with_levels_are_paired():
    sums = SALES.assign(year=[1, 1, 2]).groupby(["shop", "year"]).sale.sum()
    assert grid({"a": sums, "b": sums.iloc[::-1]})[1:] == [["a", 1, 10, 10], ["b", 1, 1, 1], ["b", 2, 2, 2]]


def test_only_equal_labels_are_paired():
    bins = pd.Series([7], pd.IntervalIndex.from_breaks([0, 2]))
    assert grid({"a": bins, "b": pd.Series([5], [1])})[1:] == [["(0, 2]", 7, None], [1, None, 5]]
    gaps = {"a": pd.Series([1, 2], [np.nan, "x"]), "b": pd.Series([3, 4], ["x", np.nan])}
    assert grid(gaps)[1:] == [[None, 1, 4], ["x", 2, 3]]
    levels = pd.Series([1, 2], pd.MultiIndex.from_tuples([(1, 2), (2, 1)], names=["x", "y"]))
    with pytest.raises(hc.ValidationError, match="different levels"):
        ui.table_from({"a": levels, "b": levels.swaplevel()})


def test_series_with_the_same_labels():
    by_shop = SALES.groupby("shop").sale
    assert grid({"min": by_shop.min(), "max": by_shop.max()})[:2] == [["shop", "min", "max"], ["a", 10, 10]]
    assert grid({"name": by_shop.min().index, "min": by_shop.min()})[:2] == [["name", "min"], ["a", 10]]
    kept = SALES[SALES.sale > 1]
    assert grid({"shop": kept.shop, "sale": kept.sale}) == [["shop", "sale"], ["a", 10], ["b", 2]]


@pytest.mark.parametrize(
    "others",
    [
        [pd.Series([1, 2], index=["x", "x"])],
        [pd.Series({("x", 1): 1, ("y", 1): 2})],
        [pd.Series({"y": 1, "x": 2}), [1, 2]],
    ],
    ids=["repeats", "levels", "a list"],
)
def test_series_that_cannot_be_paired_are_refused(others):
    with pytest.raises(hc.ValidationError, match="different labels"):
        ui.table_from(dict(enumerate([pd.Series({"x": 1, "y": 2}), *others])))


@pytest.mark.parametrize(
    "form",
    [
        lambda frame: frame,
        lambda frame: frame.lazy(),
        lambda frame: frame.to_dict(),
        lambda frame: frame.to_arrow(),
        lambda frame: frame.to_arrow().to_batches()[0],
        lambda frame: frame.to_arrow().to_reader(),
        lambda frame: {name: frame.to_arrow()[name] for name in frame.columns},
    ],
    ids=["polars", "lazy", "polars series", "arrow", "batch", "stream", "arrow columns"],
)
def test_polars_and_arrow(form):
    pl = pytest.importorskip("polars")
    pytest.importorskip("pyarrow")
    frame = pl.DataFrame(
        {
            "id": pl.Series([2**63 + 1, None], dtype=pl.UInt64),
            "small": pl.Series([0.1, float("nan")], dtype=pl.Float32),
            "price": [Decimal("1.50"), None],
            "day": [date(2030, 1, 2), None],
            "at": pl.Series([1_000_000_006, None]).cast(pl.Datetime("ns", "UTC")),
            "tags": [["a"], None],
        }
    )
    assert grid(form(frame)) == [
        frame.columns,
        [str(2**63 + 1), 0.1, 1.5, "2030-01-02", "1970-01-01T00:00:01.000000006+00:00", '["a"]'],
        [None] * 6,
    ]


def test_a_lone_series_an_empty_frame_and_a_repeated_name():
    pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
    assert grid(pl.Series("n", [1, 2])) == grid({"n": pa.array([1, 2])}) == [["n"], [1], [2]]
    assert grid(pl.DataFrame(schema={"a": pl.Int8})) == [["a"]]
    with pytest.raises(hc.ValidationError, match="share a name"):
        ui.table_from(pa.table([[1], [2]], names=["a", "a"]))
