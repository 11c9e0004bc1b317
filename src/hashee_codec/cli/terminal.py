"""Writes output so that nothing in a card, a frame or a file's name can drive the terminal."""

import codecs
import json
import re
import sys

# Controls, line separators, bidi embeddings, overrides and isolates, and the surrogates that stand for
# undecodable bytes in a file's name. Joiners and direction marks are part of ordinary text, and stay.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` as one harmless line. The escapes are JSON's, so a line of JSON keeps its value."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(line: str, *, error: bool = False) -> None:
    """Writes one line to standard output, or to standard error."""
    stream = sys.stderr if error else sys.stdout
    if stream is not None:  # `print` would take a closed standard error to mean standard output
        print(printable(line), file=stream, flush=True)


def say_json(value: object, *, indent: bool, error: bool = False) -> None:
    """Writes JSON that any reader can take for UTF-8: in ASCII, if the stream has another encoding."""
    text = json.dumps(
        value,
        ensure_ascii=codecs.lookup(sys.stdout.encoding or "utf-8").name != "utf-8",
        indent=2 if indent else None,
        separators=(",", ": " if indent else ":"),
    )
    for line in text.split("\n"):
        say(line, error=error)


def say_exactly(data: bytes) -> None:
    """Writes canonical JSON: byte for byte to a file or a pipe, and as a harmless line to a terminal."""
    if sys.stdout.isatty():
        say(data.decode())
    else:
        left = memoryview(data)
        while left:  # with PYTHONUNBUFFERED, a write to a disk that fills takes only a part
            left = left[sys.stdout.buffer.write(left) :]
        sys.stdout.buffer.flush()
