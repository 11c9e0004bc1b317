"""Reads CSV and TSV. Text that could stand for more than one table is refused, with its line."""

import csv
import io
import json
import os
import re
from collections import Counter
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

from hashee_codec._errors import ValidationError, invalid, over_limit
from hashee_codec.authoring._arguments import unreadable

_BOM = "\ufeff"
_MAX_FILE_BYTES = 64 * 1024 * 1024
_SEPARATORS = ",;\t"
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_FIGURE = re.compile(r"[-+(]?[$€£]?\.?\d[-\d\s.,:/]*[%)]?")  # a number, an amount, a date or a time
_NO_VALUE = re.compile(r"[-–—?.]*|#?n/?a|nan|nil|null|none|unknown|tb[acd]|\\N", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\n?|\n")


class _Record(NamedTuple):
    line: int
    end: int
    """Its last line, since a cell may span several."""
    cells: list[Any]


class _Parse:
    """What a reader gives, without blank rows, as far as its first error."""

    def __init__(self, reader: Any, names: list[Any] | None = None) -> None:
        self.dialect = reader.dialect
        self.records = [_Record(1, reader.line_num, names)] if names else []
        self.error: ValidationError | None = None
        line = reader.line_num + 1
        try:
            for cells in reader:
                if cells and line == 1:
                    cells[0] = without_bom(cells[0])
                if not all(map(_is_blank, cells)):
                    self.records.append(_Record(line, reader.line_num, cells))
                line = reader.line_num + 1
        except ValidationError:
            raise
        except (csv.Error, ValueError) as error:
            self.error = _refusal(line, _reason(error))

    def evenness(self) -> tuple[bool, int]:
        """Whether it splits every row alike, and how many rows have the commonest number of cells."""
        widths = Counter(len(record.cells) for record in self.records)
        count = max((count for width, count in widths.items() if width > 1), default=0)
        return not self.error and 0 < count == len(self.records), count


def read_file(path: Any, encoding: str | None, separator: str | None, header: bool | None) -> list[list[Any]]:
    """The rows of a file, all of one length."""
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise invalid("invalid_argument", "", "separator must be one character")
    if separator in ('"', " ", "\r", "\n"):
        raise invalid("invalid_argument", "", "separator cannot be a quote, a space or a line break")
    text = _text_of(path, encoding)
    if hint := _EXCEL_HINT.match(text):
        separator = separator or (hint[1] if hint[1] not in '" ' else None)
        text = text[hint.end() :]
    parses = [
        _Parse(csv.reader(io.StringIO(text, newline=""), delimiter=mark, strict=True, skipinitialspace=True))
        for mark in separator or [mark for mark in _SEPARATORS if mark == "," or mark in text]
    ]
    even = [parse.dialect.delimiter for parse in parses if parse.evenness()[0]]
    if len(even) > 1:
        marks = " and ".join(map(_spelled, even))
        raise _refusal(1, f"{marks} each split every line evenly; pick one with separator=")
    rows = _checked(_likeliest(parses), header, doubted="" if separator else _SEPARATORS + "|")
    return [[cell.rstrip(" ") for cell in row] for row in rows]  # the reader has skipped the leading ones


def read_dict_reader(reader: Any, header: bool | None) -> list[list[Any]]:
    try:
        names = list(reader.fieldnames or ())  # reads the first line, unless it was given names
    except (csv.Error, ValueError) as error:
        refusal = _refusal(1, _reason(error))
    else:
        return read_reader(reader.reader, header or None, names)
    raise refusal


def read_reader(reader: Any, header: bool | None, names: list[Any] | None = None) -> list[list[Any]]:
    """The rows of a `csv.reader`, all of one length. `names` is a header that has been read already."""
    if names:
        names = [without_bom(names[0]), *names[1:]]
    parse = _Parse(reader, None if all(map(_is_blank, names or ())) else names)
    for line, end, cells in parse.records[bool(names) :]:
        if end > line and not any(_LINE_BREAK.search(str(cell)) for cell in cells):
            raise _refusal(
                line, "a quote runs on past this line, and the reader's lines have lost their breaks"
            )
    if not parse.dialect.strict and parse.dialect.quoting != csv.QUOTE_NONE:
        _refuse_open_quotes(parse)
    return _checked(parse, header, doubted=_SEPARATORS + "|")


def without_bom(name: Any) -> Any:
    if isinstance(name, str) and name.startswith(_BOM + '"'):
        raise _refusal(1, 'a byte order mark hides the first quote; open the file with encoding="utf-8-sig"')
    return name.removeprefix(_BOM) if isinstance(name, str) else name


def _text_of(path: Any, encoding: str | None) -> str:
    try:
        with open(os.fspath(path), "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(error) from None
    if len(data) > _MAX_FILE_BYTES:
        raise over_limit("too_large", "", "the file", None, _MAX_FILE_BYTES, "bytes", "pass a csv.reader")
    try:
        return data.decode(encoding or json.detect_encoding(data)).removeprefix(_BOM)
    except (LookupError, TypeError):
        raise invalid("invalid_argument", "", "encoding must name a text encoding") from None
    except UnicodeDecodeError as error:
        line, name = data.count(b"\n", 0, error.start) + 1, error.encoding.upper()
    raise _refusal(
        line, f'this is not {name} text; save it as CSV UTF-8, or pass encoding=, such as "cp1252"'
    )


def _likeliest(parses: list[_Parse]) -> _Parse:
    """The parse to use, or to report on. One that stopped at a bad quote still has its header to show."""
    return max(
        parses,
        key=lambda parse: (
            parse.evenness()[0],
            bool(parse.records) and len(parse.records[0].cells) > 1,
            parse.evenness()[1] * 2 > len(parse.records) and parse.evenness()[1],
        ),
    )


def _checked(parse: _Parse, header: bool | None, doubted: str) -> list[list[Any]]:
    """The rows, if they make one table. `doubted` has the separators that might be the true one."""
    records, separator = parse.records, parse.dialect.delimiter
    for line, _, cells in records:
        if any(isinstance(cell, str) and "\0" in cell for cell in cells):
            raise _refusal(
                line, "this holds a NUL; the file is not text, or is UTF-16 read as something else"
            )
    if records:
        first = str(records[0].cells[0]).lstrip()
        if first.startswith("```") or (len(first) < 6 and first.lower().startswith("sep=")):
            raise _refusal(records[0].line, 'this is a code fence or a "sep=" line, not a row; remove it')
        _refuse_other_separators(records, separator, doubted)
    if parse.error:
        raise parse.error
    if not records:
        return []
    # A separator that ends every line, or every line but the header, makes no column.
    width = max(_filled_width(record.cells) for record in records)
    if header is not False:
        _refuse_title(records)
    expected = len(records[0].cells)
    body = records[1:]
    if body and width <= min(expected, len(body[0].cells)) and len({len(row.cells) for row in body}) == 1:
        expected = len(body[0].cells)
    for line, _, cells in body:
        if len(cells) != expected:
            raise _refusal(line, _misfit(len(cells), expected, records[0].line, separator))
    rows = [record.cells[:width] for record in records]
    if header is None and _has_second_header(rows):
        reason = "this looks like a second line of the header, or a line of units"
        raise _refusal(
            body[0].line, f"{reason}; make the header one line, or pass header=True if this is a row"
        )
    return rows


def _refuse_title(records: list[_Record]) -> None:
    """A spreadsheet pads a title with separators, so it is the names that are counted, not the cells."""
    if len(records) < 2:
        return
    (line, _, names), second = records[:2]
    widths = Counter(_filled_width(record.cells) for record in records[1:])
    if _filled_width(names) == 1 and widths[1] * 2 < widths.total():
        reason = "this has one cell and the rows have more, so it looks like a title above the header"
        raise _refusal(line, f"{reason}; remove it, or quote each cell that holds the separator")
    words = all(isinstance(cell, str) and cell.strip()[:1].isalpha() for cell in second.cells)
    if words and sum(map(_is_blank, names[1 : len(second.cells)])) > 1:
        raise _refusal(line, "this has blank names above a row of words; make the header one full line")
    # In a lone column, only what sets a title apart can show it.
    gaps = [place for place, (row, after) in enumerate(pairwise(records)) if after.line > row.end + 1]
    if len(names) == 1 and (re.match("#.*:", str(names[0])) or (gaps == [0] and len(records) > 2)):
        raise _refusal(line, "this looks like a title or a comment; remove it, or the blank line under it")


def _has_second_header(rows: list[list[Any]]) -> bool:
    """Whether the first row has no figure, and has words under a repeated name or above figures."""
    if len(rows) < 3 or any(map(_is_figure, rows[1])):
        return False
    names, second, *body = rows
    labelled = [not _NO_VALUE.fullmatch(str(cell).strip()) for cell in second]
    if all(labelled) and any(
        left == right != "" for left, right in pairwise(names)
    ):  # a merged cell, filled in
        return True
    for place in compress(range(len(second)), labelled):
        below = (row[place] for row in body if not _is_blank(row[place]))
        if all(map(_is_figure, chain([next(below, ""), next(below, "")], below))):  # at least two
            return True
    return False


def _is_figure(cell: Any) -> bool:
    return bool(_FIGURE.fullmatch(str(cell).strip()))


def _refuse_other_separators(records: list[_Record], separator: str, doubted: str) -> None:
    """Another separator leaves one column, or is cut by commas into a few that happen to be even."""
    lone = len(records[0].cells) == 1
    for other in doubted.replace(separator, "") if lone or separator == "," else "":
        holding = [record.line for record in records if any(other in str(cell) for cell in record.cells)]
        in_header, in_most = holding[:1] == [records[0].line], len(holding) * 2 > len(records)
        if (in_header or in_most) if lone else (in_header and in_most):
            above = "" if in_header else ", under a title that must be removed"
            advice = "name it with separator= for a Path, or delimiter= in a csv.reader"
            raise _refusal(holding[0], f"the separator looks like {_spelled(other)}{above}; {advice}")


def _refuse_open_quotes(parse: _Parse) -> None:
    """A reader that is not strict takes all that follows an unclosed quote for one cell."""
    separator, quote = parse.dialect.delimiter, parse.dialect.quotechar
    for record in parse.records:
        breaks = 0
        for place, cell in enumerate(record.cells, 1):
            later = _LINE_BREAK.split(cell)[1:] if isinstance(cell, str) else []
            breaks += len(later)
            at_end = record is parse.records[-1] and place == len(record.cells)
            separators = len(parse.records[0].cells) - 1
            like_rows = any(later) and all(row.count(separator) == separators > 0 for row in later if row)
            # A closed cell has a line break fewer than it has lines.
            never_closed = at_end and breaks > record.end - record.line >= 0
            if later and (never_closed or (like_rows and (at_end or quote in cell))):
                reason = "a quote seems never to be closed, so later rows were read into its cell"
                raise _refusal(record.line, f"{reason}; close it, or give the reader strict=True to be sure")


def _misfit(found: int, expected: int, first_line: int, separator: str) -> str:
    cause = (
        f"quote any cell that holds a {_spelled(separator)}, such as a number, and remove any title"
        if found > expected
        else "add the missing separators, or remove the line if it is a note"
    )
    cells = "1 cell" if found == 1 else f"{found:,} cells"
    return f"this has {cells} and line {first_line:,} has {expected:,}; {cause}"


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "some text from here on is not in the encoding that the file was opened with"
    if "end of data" in str(error) or "expected after" in str(error):
        return 'a quote is not closed at the end of its cell; close it, and write a quote inside it as ""'
    if isinstance(error, ValueError):
        return "the file is closed, or a cell without quotes is not the number that its reader expects"
    if "field limit" in str(error):
        return f"a cell is over {csv.field_size_limit():,} characters, or a quote is never closed"
    return 'this cannot be read as CSV; open the file as text, with newline=""'


def _filled_width(cells: list[Any]) -> int:
    return next(place for place in range(len(cells), 0, -1) if not _is_blank(cells[place - 1]))


def _is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _spelled(separator: str) -> str:
    return json.dumps(separator)


def _refusal(line: int, reason: str) -> ValidationError:
    return invalid("invalid_csv", "", f"line {line:,}: {reason}")
