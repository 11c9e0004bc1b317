"""Reads files and standard input, and ties each failure to the file that caused it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import hashee_codec as hc

STDIN = "-"
MAX_FILE_BYTES = 16 * 1024 * 1024
"""Far above any card or frame, which leaves room for indentation and UTF-16."""


class UsageError(Exception):
    """The arguments do not make a whole command."""


class InputError(Exception):
    """What is wrong with one input."""

    def __init__(self, name: str, problems: list[hc.Problem], position: dict[str, int] | None = None) -> None:
        self.name = label(name)
        self.problems = problems
        self.position = position or {}
        """The line and column of a syntax error."""

    def lines(self) -> list[str]:
        return [f"{self.name}: {problem}" for problem in self.problems]

    def as_json(self) -> dict[str, Any]:
        problems = [problem._asdict() | self.position for problem in self.problems]
        return {"file": self.name, "ok": False, "problems": problems}


def label(name: str) -> str:
    return "<stdin>" if name == STDIN else name


def or_stdin(name: str | None) -> str:
    """A FILE argument that may be left out, though not so as to wait in silence at a terminal."""
    if name is None and os.isatty(0):
        raise UsageError("name a FILE, or pipe one in")
    return STDIN if name is None else name


def stdin_once(*names: str | None) -> None:
    if names.count(STDIN) > 1:
        raise UsageError("standard input can be read only once")


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turns the library's errors and the system's into an InputError that names the input."""
    try:
        yield
    except hc.ValidationError as error:
        if isinstance(error, json.JSONDecodeError):
            raise InputError(name, error.problems, {"line": error.lineno, "column": error.colno}) from None
        raise InputError(name, error.problems) from None
    except hc.CodecError as error:
        raise InputError(name, [hc.Problem(error.code, "", str(error))]) from None
    except OSError as error:
        raise InputError(name, [hc.Problem("io_error", "", error.strerror or str(error))]) from None


@contextmanager
def bad_usage() -> Iterator[None]:
    """For a call that is given only arguments, so that its refusal is about them."""
    try:
        yield
    except hc.CodecError as error:
        raise UsageError(str(error)) from None


def read(name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """The bytes of a file or of standard input. Reading stops at the limit, since a stream may never end."""
    with open(0 if name == STDIN else name, "rb", closefd=name != STDIN) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise hc.CodecError("too_large", f"the file is over the limit of {limit:,} bytes")
    return data


def text_of(data: bytes) -> str | bytes:
    """A file's text. Bytes that do not decode are returned for the parser to refuse, as it says where."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data
