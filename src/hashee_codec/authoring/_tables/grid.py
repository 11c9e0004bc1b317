"""Makes a table block from rows of any kind."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from hashee_codec._errors import ValidationError, invalid
from hashee_codec.authoring._arguments import count_argument, listed
from hashee_codec.authoring._shorten import MARK_BYTES, shorten
from hashee_codec.authoring._tables.cells import Unshowable, as_text, cell, settle
from hashee_codec.authoring._tables.delimited import without_bom
from hashee_codec.authoring._tables.sources import read_row, read_source
from hashee_codec.authoring._types import Row, TableBlock

# Rows that share no keys make a table of rows times columns cells. Past both bounds it is refused.
_MOST_GAPS = 1_000_000
_GAPS_FOR_A_VALUE = 20

# A column's name as the source has it, and how many columns of that name come before it.
_Column = tuple[Any, int]
_UNNAMED = object()


def table_from(
    data: object,
    *,
    key: str = "table",
    columns: Iterable[Any] | None = None,
    header: bool | None = None,
    index: bool | None = None,
    max_cell_bytes: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
) -> TableBlock:
    """A table block from rows, a dict of columns, a query's result, a data frame, or CSV.

    `columns` picks and orders named columns, or names those of bare lists. `header` says whether the
    first row holds the names; by default only that of CSV does. `index` says whether to show a pandas
    index; by default it is shown unless it just counts rows. `max_cell_bytes` shortens longer text.
    A CSV or TSV file is passed as a `Path`, and its `encoding` and `separator` are found if not given.
    The table may be of any size: `paginate` makes it fit.
    """
    if max_cell_bytes is not None:
        count_argument("max_cell_bytes", max_cell_bytes, MARK_BYTES)
    wanted = None if columns is None else listed("columns", columns)
    names, rows = read_source(data, header, index, encoding, separator)
    grid = _Grid(names, wanted, numbered=header is False)
    for row in rows:
        grid.add(row)
    shown = grid.shown()
    cells = [grid.cells(column, max_cell_bytes) for column in shown]
    lines: list[Row] = [list(line) for line in zip(*cells, strict=True)]
    return {"tag": "table", "key": key, "columns": _headings(shown), "rows": lines}


class _Grid:
    """Gathers values by column, keeping only those that the rows have."""

    def __init__(self, names: list[Any] | None, wanted: list[Any] | None, numbered: bool) -> None:
        self.fixed = names is not None
        self.wanted = None if wanted is None else _distinct(wanted)
        self.places = _distinct(names) if names is not None else list(self.wanted or ())
        """The column that each place of a bare row belongs to."""
        self.values: dict[_Column, dict[int, Any]] = {column: {} for column in self.places}
        self.takes_lists = self.fixed or wanted is not None or numbered
        self.height = 0
        self.last_names: tuple[Any, ...] = ()
        self.last_columns: list[_Column] = []

    def add(self, row: Any) -> None:
        names, values = read_row(row, self.height)
        values = list(values)
        if names is None:
            columns = self._widened(len(values))
        else:
            if (names := tuple(names)) != self.last_names:
                self.last_names, self.last_columns = names, _distinct(names)
            columns = self.last_columns
        for column, value in zip(columns, values, strict=False):
            self.values.setdefault(column, {})[self.height] = value
        self.height += 1

    def _widened(self, width: int) -> list[_Column]:
        if width and not self.takes_lists:
            advice = "name them with columns=, or pass header=True if the first row does"
            raise invalid(
                "invalid_argument", f"/{self.height}", f"this row's columns have no names; {advice}"
            )
        if width > len(self.places) and (self.fixed or self.wanted is not None):
            counts = f"this row has {width:,} cells, and there are names for {len(self.places):,}"
            advice = "name every column, and leave out any title above the header"
            raise invalid("row_length", f"/{self.height}", f"{counts}; {advice}")
        self.places += [(_UNNAMED, place) for place in range(len(self.places), width)]
        return self.places

    def shown(self) -> list[_Column]:
        shown = list(self.values) if self.wanted is None else self.wanted
        for place, column in enumerate(shown):
            if column not in self.values and (self.values or self.height):
                raise invalid("unknown_column", "", f"columns[{place}] is not one of the source's columns")
        filled = sum(len(self.values.get(column, ())) for column in shown)
        if self.height * len(shown) - filled > max(_MOST_GAPS, _GAPS_FOR_A_VALUE * filled):
            size = f"{self.height:,} rows and {len(shown):,} columns"
            raise invalid("too_sparse", "", f"a table of {size} would be nearly empty; pick some columns=")
        return shown

    def cells(self, column: _Column, max_bytes: int | None) -> list[Any]:
        cells: list[Any] = [None] * self.height
        for number, value in self.values.get(column, {}).items():
            try:
                cells[number] = plain = cell(value)
                # Before `settle`, so that no number is ever cut.
                if max_bytes is not None and isinstance(plain, str):
                    cells[number] = shorten(plain, max_bytes=max_bytes)
            except (Unshowable, ValidationError) as error:
                where = f"column {list(self.values).index(column) + 1}"
                raise invalid(error.code, f"/{number}", f"{where}: {error}") from None
        return settle(cells)


def _distinct(names: Iterable[Any]) -> list[_Column]:
    seen: Counter[Any] = Counter()
    columns = []
    for name in names:
        name = _name_text(name)
        columns.append((name, seen[name]))
        seen[name] += 1
    return columns


def _name_text(name: Any) -> str:
    if isinstance(name, tuple):  # the levels of a pandas MultiIndex
        return " / ".join(filter(None, map(_name_text, name)))
    try:
        plain = cell(without_bom(name))  # CSV rows that were read into a list may still have one
    except Unshowable as error:
        raise invalid(error.code, "", f"a column's name: {error}") from None
    return "" if plain is None else as_text(plain)


def _headings(columns: list[_Column]) -> list[str]:
    """A different, non-empty heading for each column. A name that the source has once is never changed."""
    taken = {name for name, _ in columns}
    tried: Counter[str] = Counter()
    headings = []
    for place, (name, repeat) in enumerate(columns, 1):
        named = name is not _UNNAMED and name.strip()
        heading = stem = name if named else f"column {place}"
        while (repeat or not named) and heading in taken:
            tried[stem] += 1
            heading = f"{stem} ({tried[stem] + 1})"
        taken.add(heading)
        headings.append(heading)
    return headings
