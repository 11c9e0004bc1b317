"""Reads data frames column by column, since a row of one has a single dtype that would turn ids into floats.

polars, Arrow and the rest go through narwhals. pandas does not, because narwhals has no place for its
index, its levels or its repeated column names.
"""

from datetime import datetime
from typing import Any

from hashee_codec._errors import invalid
from hashee_codec.authoring._extra import library

Columns = tuple[list[Any], list[Any]]
"""Names, and as many sequences of values."""


def is_pandas(data: object) -> bool:
    return hasattr(data, "iloc")


def is_frame(data: object) -> bool:
    """Whether this is a frame or a series of any library."""
    marks = ("iloc", "__arrow_c_stream__", "collect_schema", "__narwhals_dataframe__")
    return any(hasattr(data, mark) for mark in marks)


def read_frame(data: Any, index: bool | None) -> Columns:
    if not is_pandas(data):
        return _through_narwhals(data)
    frame = data.to_frame() if data.ndim == 1 else data
    columns = [frame.iloc[:, place].array for place in range(frame.shape[1])]
    return _labelled((list(frame.columns), columns), frame.index, index)


def pair_series(names: list[Any], columns: list[Any], index: bool | None) -> Columns:
    """A dict's columns, of which some are pandas Series, with each value in the row of its label."""
    series = [column for column in columns if is_pandas(column)]
    labels = series[0].index
    if labels.nlevels > 1 and len({tuple(one.index.names) for one in series if any(one.index.names)}) > 1:
        raise invalid(
            "invalid_argument", "", "these Series have different levels; give them the same, in order"
        )
    if all(labels.equals(other.index) for other in series):
        # Lists beside them may be the labels, and unnamed numbers are what is left of a filter or a sort.
        if index is None and (len(series) < len(columns) or _is_bare_numbers(labels)):
            index = False
        return _labelled((names, [one.array if is_pandas(one) else one for one in columns]), labels, index)
    if len(series) < len(columns) or not all(
        one.index.is_unique and one.index.nlevels == labels.nlevels for one in series
    ):
        reason = "these Series have different labels, and repeats, levels or lists leave no way to pair them"
        raise invalid("invalid_argument", "", f"{reason}; join them first, or pass lists in one order")
    every = labels.append([one.index for one in series[1:]])
    labels = every[~every.duplicated()]
    # Not `reindex`, which turns integers into floats at a gap, and finds a number inside an interval.
    rows = iter(every.factorize(use_na_sentinel=False)[0])
    paired: list[list[Any]] = [[None] * len(labels) for _ in series]
    for cells, one in zip(paired, series, strict=True):
        for value in one.array:
            cells[next(rows)] = value
    return _labelled((names, paired), labels, index)


def _is_bare_numbers(labels: Any) -> bool:
    return all(name is None for name in labels.names) and (labels.empty or labels.dtype.kind in "iu")


def _labelled(table: Columns, labels: Any, index: bool | None) -> Columns:
    if index is None:
        index = not (_is_bare_numbers(labels) and labels.tolist() == list(range(len(labels))))
    if not index:
        return table
    names = ["index" if name is None else name for name in labels.names]
    levels = [labels.get_level_values(level).array for level in range(labels.nlevels)]
    return [*names, *table[0]], [*levels, *table[1]]


def _through_narwhals(data: Any) -> Columns:
    nw = library("narwhals", "a frame that is not pandas'")
    try:
        frame = nw.from_native(data, allow_series=True, pass_through=True)
        if isinstance(frame, nw.LazyFrame):
            frame = frame.collect()
        elif not isinstance(frame, (nw.DataFrame, nw.Series)):  # a record batch, or a stream of them
            frame = nw.from_arrow(data, backend=library("pyarrow", "an Arrow stream"))
    except nw.exceptions.DuplicateError:
        raise invalid("invalid_argument", "", "two columns of this frame share a name; rename one") from None
    series = [frame] if isinstance(frame, nw.Series) else list(frame.iter_columns())
    return [one.name for one in series], [_values(one, nw) for one in series]


def _values(series: Any, nw: Any) -> list[Any]:
    if series.dtype == nw.Float32:  # through its digits: 0.1, not 0.10000000149011612
        return [None if text is None else float(text) for text in series.cast(nw.String).to_list()]
    values: list[Any] = series.to_list()
    if series.dtype == nw.Datetime and series.dtype.time_unit == "ns":
        return list(map(_with_nanoseconds, values, series.dt.nanosecond().to_list()))
    return values


def _with_nanoseconds(moment: Any, nanosecond: Any) -> Any:
    """A `datetime` stops at microseconds."""
    if type(moment) is not datetime or nanosecond % 1000 == 0:
        return moment
    text = moment.isoformat(timespec="microseconds")
    return f"{text[:26]}{nanosecond % 1000:03}{text[26:]}"
