"""Cuts text to a size in JSON, between graphemes, and marks the cut."""

from bisect import bisect_right

from hashee_codec import dumps
from hashee_codec._artifact.oneline import grapheme_start
from hashee_codec._errors import invalid
from hashee_codec.authoring._arguments import count_argument

MARK = "…"
MARK_BYTES = len(MARK.encode())


def shorten(text: str, *, max_bytes: int) -> str:
    """`text` if it takes at most `max_bytes` between its quotes in JSON, or else its start and "…"."""
    if not isinstance(text, str):
        raise invalid("invalid_argument", "", "text must be a string")
    room = count_argument("max_bytes", max_bytes, MARK_BYTES) - MARK_BYTES
    if len(text) <= max_bytes and text_bytes(text) <= max_bytes:
        return text
    fitting = bisect_right(range(min(room, len(text)) + 1), room, key=lambda end: text_bytes(text[:end])) - 1
    return text[: grapheme_start(str.__str__(text), fitting)] + MARK


def text_bytes(text: str) -> int:
    return len(dumps(text)) - 2
