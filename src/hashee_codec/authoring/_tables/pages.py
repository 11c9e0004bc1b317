"""Fits a table of any length into cards, counting the canonical bytes of each row once."""

import copy
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from hashee_codec import Limits, ValidationError, dumps, loads, validate
from hashee_codec._errors import Problem, invalid, over_limit
from hashee_codec._limits import limits_of
from hashee_codec.authoring import _shorten
from hashee_codec.authoring._arguments import count_argument
from hashee_codec.authoring._blocks import table_card, text
from hashee_codec.authoring._types import BlockArtifact

# A cell this short may be an id or a date, which is worthless when cut.
_KEPT_WHOLE = 40


def paginate(
    card: Mapping[str, Any],
    *,
    key: str | None = None,
    shorten: bool = False,
    reserve: int = 0,
    limits: Limits | None = None,
) -> list[BlockArtifact]:
    """Copies of `card` that share out its table's rows, in order, each as full as the size limit allows.

    `card` may also be a table block. `key` picks the table if there are several. `reserve` leaves that many
    bytes free in each page. A row too large for a page is refused, or with `shorten` has its longest
    text cut and marked.
    """
    pager = _Pager(card, key, limits)
    room = pager.room() - count_argument("reserve", reserve, 0)
    pages: list[list[Any]] = [[]]
    used = -1  # the first row has no comma before it
    for row, size in pager.sized_rows(room, shorten):
        if used + 1 + size > room:
            pages.append([])
            used = -1
        pages[-1].append(row)
        used += 1 + size
    starts = accumulate(map(len, pages), initial=0)
    return [pager.page(rows, start) for rows, start in zip(pages, starts, strict=False)]


def truncate(
    card: Mapping[str, Any],
    *,
    key: str | None = None,
    note: str = "Showing {shown:,} of {total:,} rows.",
    limits: Limits | None = None,
) -> BlockArtifact:
    """One card with as many of the table's first rows as fit, and under it a `note` if any were left out."""
    pager = _Pager(card, key, limits)
    room, total = pager.room(), len(pager.rows)

    def noted(shown: int) -> Any:
        try:
            return text(content=note.format(shown=shown, total=total))
        except (AttributeError, LookupError, ValueError):
            raise invalid("invalid_argument", "", "note may hold only {shown} and {total}") from None

    rows: list[Any] = []
    sizes: list[int] = []
    for row, size in pager.sized_rows(None, False):
        room -= size + bool(sizes)
        if room < 0:
            break
        rows.append(row)
        sizes.append(size + bool(sizes))
    else:
        return pager.page(rows, 0)
    room = pager.room() - sum(sizes)
    while rows and len(dumps(noted(len(rows)))) + 1 > room:
        rows.pop()
        room += sizes.pop()
    pager.empty["blocks"].insert(pager.place + 1, noted(len(rows)))
    return pager.page(rows, 0)


class _Pager:
    """A card split into its table's rows and all the rest."""

    def __init__(self, card: Any, key: str | None, limits: Limits | None) -> None:
        self.limits = limits_of(limits)
        self.bare = isinstance(card, Mapping) and "tag" in card
        if self.bare:
            card = table_card(blocks=[card])
        blocks = card.get("blocks") if isinstance(card, Mapping) else None
        if not isinstance(blocks, (list, tuple)):
            raise invalid("invalid_argument", "", "expected a card with blocks, or a table block")
        places = [
            place
            for place, block in enumerate(blocks)
            if isinstance(block, Mapping) and block.get("tag") == "table" and key in (None, block.get("key"))
        ]
        if len(places) != 1:
            advice = "; pick one with key=" if places else "" if key is None else " with that key"
            raise invalid("invalid_argument", "", f"the card has {len(places)} tables{advice}")
        self.place = places[0]
        self.rows = blocks[self.place].get("rows")
        self.path = "/rows" if self.bare else f"/blocks/{self.place}/rows"
        empty = {**card, "blocks": list(blocks)}
        if isinstance(self.rows, (list, tuple)):
            empty["blocks"][self.place] = {**blocks[self.place], "rows": []}
        self._check(empty, 0)
        self.empty = loads(dumps(empty, limits=self.limits), limits=self.limits)

    def room(self) -> int:
        return self.limits.max_artifact_bytes - len(dumps(self.empty, limits=self.limits))

    def sized_rows(self, room: int | None, shorten: bool) -> Iterator[tuple[Any, int]]:
        """A plain copy of each row and its size, which is at most `room`."""
        if room is not None and room < 0:
            raise invalid("invalid_argument", "", f"reserve is {-room:,} bytes more than the card has free")
        for number, row in enumerate(self.rows):
            try:
                data = dumps(row)
            except ValidationError as error:
                raise _moved(error, [f"{self.path}/{number}{p.path}" for p in error.problems]) from None
            row, size = loads(data), len(data)
            if room is not None and size > room and shorten and isinstance(row, (list, dict)):
                _cut(row, size - room)
                size = len(dumps(row))
            if room is not None and size > room:
                advice = "leave out some columns" + ("" if shorten else ", or pass shorten=True")
                path = f"{self.path}/{number}"
                raise over_limit("row_too_large", path, "this row", size, room, "bytes", advice)
            yield row, size

    def page(self, rows: list[Any], start: int) -> BlockArtifact:
        page: Any = copy.deepcopy(self.empty)
        page["blocks"][self.place]["rows"] = rows
        self._check(page, start)
        return page  # type: ignore[no-any-return]

    def _check(self, page: object, start: int) -> None:
        try:
            validate(page, limits=self.limits)
        except ValidationError as error:
            raise _moved(error, [self._source_path(p.path, start) for p in error.problems]) from None

    def _source_path(self, path: str, start: int) -> str:
        """Where a place in the page that begins with row `start` lies in what the caller passed."""
        rows = f"/blocks/{self.place}/rows/"
        if path.startswith(rows):
            number, slash, rest = path.removeprefix(rows).partition("/")
            path = f"{rows}{int(number) + start}{slash}{rest}" if start else path
        return path.removeprefix("/blocks/0") if self.bare else path


def _moved(error: ValidationError, paths: list[str]) -> ValidationError:
    problems = [Problem(old.code, path, old.message) for old, path in zip(error.problems, paths, strict=True)]
    ValidationError.__init__(error, problems)
    return error


def _cut(row: Any, excess: int) -> None:
    """Cuts the longest texts of `row` to one length: the greatest that saves `excess` bytes."""
    cells = row.items() if isinstance(row, dict) else enumerate(row)
    sizes = {place: _shorten.text_bytes(cell) for place, cell in cells if isinstance(cell, str)}
    caps = range(_KEPT_WHOLE, max(sizes.values(), default=0))
    enough = bisect_right(caps, -excess, key=lambda cap: sum(min(0, cap - size) for size in sizes.values()))
    cap = _KEPT_WHOLE + max(enough - 1, 0)
    for place in sizes:
        row[place] = _shorten.shorten(row[place], max_bytes=cap)
