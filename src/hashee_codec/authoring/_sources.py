"""Reads column names and rows from whatever holds them. No library is imported to recognise its types."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from hashee_codec._errors import invalid
from hashee_codec.authoring._cells import fields_of

BOM = "\ufeff"


class Source(NamedTuple):
    names: list[Any] | None
    """None if the source has no names, or if each row brings its own."""
    rows: Iterable[Any]


def read_source(data: Any, header: bool | None, index: bool | None) -> Source:
    if hasattr(data, "iloc"):
        return _frame(data.to_frame() if data.ndim == 1 else data, index)
    if hasattr(data, "fetchall") and hasattr(data, "description"):
        return _cursor(data)
    if isinstance(data, csv.DictReader):
        # Its own dicts would lose a column whose name is repeated.
        names = _without_bom(list(data.fieldnames or ()), data.reader.dialect)
        rows = _csv_rows(data.reader)
        return Source(names, rows) if names else _headed(rows)
    if hasattr(data, "dialect") and hasattr(data, "line_num"):
        return Source(None, _csv_rows(data)) if header is False else _headed(_csv_rows(data))
    if isinstance(data, Mapping):
        return _columns(data)
    if isinstance(data, (str, bytes)) or hasattr(data, "read") or not isinstance(data, Iterable):
        advice = "pass rows, a cursor, a csv.reader or a DataFrame"
        raise invalid("invalid_argument", "", f"a {type(data).__name__} is not a table; {advice}")
    if fields := getattr(getattr(data, "dtype", None), "names", None):  # a NumPy record array
        return Source(list(fields), map(tuple, data))
    return _headed(iter(data)) if header else Source(None, data)


def is_sequence(value: Any) -> bool:
    if isinstance(value, (str, bytes, bytearray, memoryview)):
        return False
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) == 1


def read_row(row: Any, number: int) -> tuple[Iterable[Any] | None, Iterable[Any]]:
    """A row's own column names, if it has any, and its values."""
    if type(row) is tuple or type(row) is list:
        return None, row
    if isinstance(row, Mapping):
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


def _headed(rows: Iterator[Any]) -> Source:
    """Rows whose first holds the names. A blank line of a file is read as [], and is no row."""
    rows = (row for row in rows if type(row) is not list or row)
    first = next(rows, ())
    names, values = read_row(first, 0)
    return Source(list(values), rows) if names is None else Source(None, chain([first], rows))


def _frame(frame: Any, index: bool | None) -> Source:
    # Column by column: a row of a frame has one dtype, which would turn ids into floats.
    names = list(frame.columns)
    columns = [frame.iloc[:, place].array for place in range(len(names))]
    labels = frame.index
    if index is None:
        index = any(name is not None for name in labels.names) or not (
            labels.empty or (labels.dtype.kind in "iu" and labels.tolist() == list(range(len(labels))))
        )
    if index:
        names[:0] = ["index" if name is None else name for name in labels.names]
        columns[:0] = [labels.get_level_values(level).array for level in range(labels.nlevels)]
    return Source(names, zip(*columns, strict=True))


def _cursor(cursor: Any) -> Source:
    rows = cursor.fetchall()  # first, since a server-side cursor may have no description until then
    if cursor.description is None:
        raise invalid("invalid_argument", "", "the cursor has no result; execute a query that returns rows")
    names = [column[0] for column in cursor.description]
    # A driver's own row class need not be a Sequence, and a row factory may give dicts or objects.
    return Source(names, (row if _is_named(row) else tuple(row) for row in rows))


def _is_named(row: Any) -> bool:
    return isinstance(row, Mapping) or not hasattr(row, "__getitem__") or isinstance(row, (str, bytes))


def _columns(data: Mapping[Any, Any]) -> Source:
    columns = list(data.values())
    if not all(map(is_sequence, columns)) or len(set(map(len, columns))) > 1:
        advice = "a dict must map each column's name to a list, all of one length; for one row, pass [row]"
        raise invalid("invalid_argument", "", advice)
    return Source(list(data), zip(*columns, strict=True))


def _csv_rows(reader: Any) -> Iterator[list[str]]:
    first = _without_bom(next(reader, []), reader.dialect)
    return filter(None, chain([first], reader))


def _without_bom(cells: list[Any], dialect: Any) -> list[Any]:
    if not cells or not isinstance(cells[0], str) or not cells[0].startswith(BOM):
        return cells
    if cells == [BOM]:
        return []
    quote = dialect.quotechar
    if dialect.quoting == csv.QUOTE_NONE or not cells[0].startswith(BOM + quote):
        return [cells[0][1:], *cells[1:]]
    # The mark hid the opening quote from the reader, which so kept the quotes and split at any delimiter.
    quotes = 0
    for end, piece in enumerate(cells, 1):
        quotes += piece.count(quote)
        if quotes % 2 == 0:
            return [*next(csv.reader([dialect.delimiter.join(cells[:end])[1:]], dialect)), *cells[end:]]
    advice = 'a byte order mark has broken the first line; open the file with encoding="utf-8-sig"'
    raise invalid("invalid_argument", "", advice)
