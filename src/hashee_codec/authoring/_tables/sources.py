"""Reads column names and rows from whatever holds them. No library is imported to recognise its types."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from hashee_codec._errors import invalid
from hashee_codec.authoring._tables import delimited, frames
from hashee_codec.authoring._tables.cells import fields_of


class Source(NamedTuple):
    names: list[Any] | None
    """None if the source has no names, or if each row brings its own."""
    rows: Iterable[Any]


def read_source(
    data: Any, header: bool | None, index: bool | None, encoding: str | None, separator: str | None
) -> Source:
    headed = header is not False
    if isinstance(data, os.PathLike):
        return _rows(delimited.read_file(data, encoding, separator, header), headed)
    if encoding is not None or separator is not None:
        raise invalid("invalid_argument", "", "encoding and separator go with a Path")
    if hasattr(data, "fetchall") and not frames.is_pandas(data):
        return _cursor(data)
    if frames.is_frame(data):
        return _zipped(frames.read_frame(data, index))
    if isinstance(data, csv.DictReader):
        # Its own dicts would lose a column whose name is repeated.
        return _rows(delimited.read_dict_reader(data, header), True)
    if hasattr(data, "dialect") and hasattr(data, "line_num"):
        return _rows(delimited.read_reader(data, header), headed)
    if isinstance(data, Mapping):
        return _columns(data, index)
    if isinstance(data, (str, bytes)) or hasattr(data, "read") or not isinstance(data, Iterable):
        advice = "pass rows, a cursor, a data frame, a csv.reader or a file's pathlib.Path"
        raise invalid("invalid_argument", "", f"a {type(data).__name__} is not a table; {advice}")
    if fields := getattr(getattr(data, "dtype", None), "names", None):  # a NumPy record array
        return Source(list(fields), map(tuple, data))
    return _rows(data, bool(header))


def is_sequence(value: Any) -> bool:
    if isinstance(value, (str, bytes, bytearray, memoryview)):
        return False
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1


def read_row(row: Any, number: int) -> tuple[Iterable[Any] | None, Iterable[Any]]:
    """A row's own column names, if it has any, and its values."""
    if type(row) is tuple or type(row) is list:
        return None, row
    if isinstance(row, Mapping):
        if isinstance(row.get(None), list):  # where a DictReader puts the cells that its header lacks
            advice = "pass the csv.DictReader itself to learn the line and the cause"
            raise invalid("row_length", f"/{number}", f"this row is longer than its header; {advice}")
        return row.keys(), row.values()
    if (fields := fields_of(row)) is not None:
        return fields.keys(), fields.values()
    if hasattr(row, "_fields"):
        return row._fields, row
    if hasattr(row, "keys"):  # sqlite3.Row and its like iterate over their values
        return row.keys(), row
    if is_sequence(row):
        return None, row
    raise invalid(
        "wrong_type", f"/{number}", f"expected a row, such as a dict or a list, not {type(row).__name__}"
    )


def _rows(data: Iterable[Any], headed: bool) -> Source:
    """Rows, whose first may hold the names. A blank line of a file is read as [], and is no row."""
    if not headed:
        return Source(None, data)
    rows: Iterator[Any] = (row for row in data if type(row) is not list or row)
    first = next(rows, ())
    names, values = read_row(first, 0)
    return Source(list(values), rows) if names is None else Source(None, chain([first], rows))


def _cursor(cursor: Any) -> Source:
    """A DB-API cursor, or a SQLAlchemy result."""
    # Rows first, since a server-side cursor may have no description until then.
    rows = cursor.fetchall() if getattr(cursor, "returns_rows", True) else None
    if rows is None or getattr(cursor, "description", ()) is None:
        raise invalid("invalid_argument", "", "the cursor has no result; execute a query that returns rows")
    if hasattr(cursor, "description"):
        names = [column[0] for column in cursor.description]
    elif hasattr(cursor, "keys"):
        names = list(cursor.keys())
    else:
        return Source(None, rows)
    # A driver's own row class need not be a Sequence, and a row factory may give dicts or objects.
    return Source(names, (row if _is_named(row) else tuple(row) for row in rows))


def _is_named(row: Any) -> bool:
    return isinstance(row, Mapping) or not hasattr(row, "__getitem__") or isinstance(row, (str, bytes))


def _columns(data: Mapping[Any, Any], index: bool | None) -> Source:
    names, columns = list(data), list(map(_column, data.values()))
    if all(map(is_sequence, columns)):
        if any(map(frames.is_pandas, columns)):
            names, columns = frames.pair_series(names, columns, index)
        if len(set(map(len, columns))) <= 1:
            return _zipped((names, columns))
    advice = "a dict must map each column's name to a list, all of one length; for one row, pass [row]"
    raise invalid("invalid_argument", "", advice)


def _column(values: Any) -> Any:
    if hasattr(values, "to_pylist") and not frames.is_frame(values):  # an Arrow array
        return values.to_pylist()
    if frames.is_frame(values) and not frames.is_pandas(values):
        columns = frames.read_frame(values, None)[1]
        return columns[0] if len(columns) == 1 else None
    return values


def _zipped(table: frames.Columns) -> Source:
    return Source(table[0], zip(*table[1], strict=True))
