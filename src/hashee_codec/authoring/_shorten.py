"""Cuts text to a size in JSON, between graphemes, and marks the cut."""

from bisect import bisect_right

from hashee_codec import dumps
from hashee_codec._errors import invalid
from hashee_codec.authoring._arguments import count_argument

MARK = "…"
MARK_BYTES = len(MARK.encode())
_WINDOW = 256


def shorten(text: str, *, max_bytes: int) -> str:
    """`text` if it takes at most `max_bytes` between its quotes in JSON, or else its start and "…"."""
    if not isinstance(text, str):
        raise invalid("invalid_argument", "", "text must be a string")
    room = count_argument("max_bytes", max_bytes, MARK_BYTES) - MARK_BYTES
    if len(text) <= max_bytes and text_bytes(text) <= max_bytes:
        return text
    fitting = bisect_right(range(min(room, len(text)) + 1), room, key=lambda end: text_bytes(text[:end])) - 1
    return text[: _grapheme_start(text, fitting)] + MARK


def text_bytes(text: str) -> int:
    return len(dumps(text)) - 2


def _grapheme_start(text: str, place: int) -> int:
    """Where the grapheme that holds `text[place]` begins."""
    import regex  # takes about 10 ms, which most programs never need to spend

    graphemes = regex.compile(r"(\X)+").match
    start, window = 0, _WINDOW
    while True:  # a window at a time, because \X is quadratic on a run of flags
        end = min(start + window, place + 1)
        found = graphemes(text[start:end])
        last = found.start(1) if found else 0
        start += last
        if end > place:
            return start
        window = _WINDOW if last else 2 * window
