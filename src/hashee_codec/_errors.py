"""Every error that the package raises. None of them holds a key or a value from a card."""

import json
import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

MAX_PROBLEMS = 100
_NO_JSON_FORM = ("unsupported_type", "not_finite", "inexact_number", "lone_surrogate", "cycle")
_SURROGATE = re.compile("[\ud800-\udfff]")
_PROBLEMS_IN_MESSAGE = 10
_PATH_CHARS_IN_MESSAGE = 120


class Problem(NamedTuple):
    """One thing that is wrong with a value."""

    code: str
    path: str
    """A JSON Pointer into the value that was passed; "" is the value itself."""
    message: str

    def __str__(self) -> str:
        path = self.path
        if len(path) > _PATH_CHARS_IN_MESSAGE:
            path = f"{path[: _PATH_CHARS_IN_MESSAGE // 2]}...{path[-_PATH_CHARS_IN_MESSAGE // 2 :]}"
        if not path.isprintable():  # keys come from users and must not drive a terminal or forge a log line
            path = ascii(path)[1:-1]
        return f"{path}: {self.message}" if path else self.message


class CodecError(ValueError):
    """The base of every error. `code` is stable; the wording is not."""

    code: str

    def __init__(self, code: str, message: str) -> None:
        self.args = (message,)
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses take different arguments, so an error crosses a process boundary without __init__.
        return _unpickle, (type(self), self.args), self.__dict__


def _unpickle(kind: type[CodecError], args: tuple[str]) -> CodecError:
    return kind.__new__(kind, *args)


class ValidationError(CodecError):
    """A value or an argument breaks the rules. `code` and `path` are those of the first problem."""

    problems: list[Problem]

    def __init__(self, problems: list[Problem]) -> None:
        if len(problems) == 1:
            message = str(problems[0])
        else:
            lines = [f"{len(problems)} problems:", *map(str, problems[:_PROBLEMS_IN_MESSAGE])]
            if len(problems) > _PROBLEMS_IN_MESSAGE:
                lines.append(f"and {len(problems) - _PROBLEMS_IN_MESSAGE} more in .problems")
            message = "\n  ".join(lines)
        self.args = (message,)
        self.code = problems[0].code
        self.problems = problems

    @property
    def path(self) -> str:
        return self.problems[0].path

    def _move_below(self, path: str) -> None:
        """For an error in a part of the caller's value, which lies at `path`."""
        ValidationError.__init__(self, [each._replace(path=path + each.path) for each in self.problems])


class LimitError(ValidationError):
    """Something is over `limit`, counted in `unit`. `excess` is None where counting stopped early."""

    def __init__(self, problems: list[Problem], limit: int, unit: str, excess: int | None) -> None:
        super().__init__(problems)
        self.limit = limit
        self.unit = unit
        self.excess = excess


class UnsupportedTypeError(ValidationError, TypeError):
    """A value has no JSON form. Caught by code that expects the TypeError of `json.dumps`."""


class JSONSyntaxError(ValidationError, json.JSONDecodeError):
    """Text is not JSON. `doc` is empty, because the text may be secret."""

    def __init__(self, reason: str, pos: int, lineno: int, colno: int) -> None:
        message = f"not valid JSON at line {lineno}, column {colno}: {reason}"
        ValidationError.__init__(self, [Problem("invalid_json", "", message)])
        self.msg, self.doc, self.pos, self.lineno, self.colno = reason, "", pos, lineno, colno


class OpenError(CodecError):
    """A frame, a grant or an exported key cannot be read."""


class LifecycleError(CodecError):
    """A frame or a call does not fit the card's life so far."""

    retry_after: float | None
    """Seconds to wait, where `code` is "rate_limited"."""
    artifact_id: str | None
    """The card in question, so that a reader can ask for it again."""

    def __init__(
        self, code: str, message: str, artifact_id: str | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(code, message)
        self.artifact_id = artifact_id
        self.retry_after = retry_after


def invalid(code: str, path: str, message: str) -> ValidationError:
    """The error for a single problem."""
    return ValidationError([Problem(code, path, message)])


def pointer(path: str, token: object) -> str:
    """The JSON Pointer one key or index below `path`."""
    return f"{path}/{str(token).replace('~', '~0').replace('/', '~1')}"


class Report:
    """Collects the problems of one value, and picks the error that fits them.

    A problem's `place` is the indexes that lead to it, by which they are put in the order they were written.
    """

    def __init__(self) -> None:
        self.full = False
        """The search is over: there are 100 problems, or one of depth."""
        self._found: list[tuple[Sequence[int], Problem]] = []
        self._indexes: dict[str, int] = {}
        self._effort = 0
        self._limit: LimitError | None = None

    @property
    def problems(self) -> list[Problem]:
        return [problem for _, problem in sorted(self._found, key=itemgetter(0))][:MAX_PROBLEMS]

    def add(self, code: str, path: str, message: str, place: Sequence[int] = ()) -> None:
        """Records a problem. A path keeps one: its first, or the one that says why it has no JSON form."""
        found = (0, *place), Problem(code, path, message)
        if path in self._indexes:
            if code in _NO_JSON_FORM and self._found[self._indexes[path]][1].code not in _NO_JSON_FORM:
                self._found[self._indexes[path]] = found
        elif not self.full and (path.isascii() or not _SURROGATE.search(path)):  # such a key is its object's
            self._indexes[path] = len(self._found)
            self._found.append(found)
        self._effort += 1000 + len(path)  # so that neither echoes nor huge keys make the search slow
        self.full |= len(self._found) >= MAX_PROBLEMS or self._effort >= 1_000_000

    def add_limit(self, error: LimitError, place: Sequence[int] = ()) -> None:
        """Records that a limit was passed. The first such problem leads the list."""
        self._found.append(((0, *place) if self._limit else (), error.problems[0]))
        self._limit = self._limit or error
        self.full |= len(self._found) >= MAX_PROBLEMS

    def error(self) -> ValidationError:
        problems = self.problems
        if self._limit:
            return LimitError(problems, self._limit.limit, self._limit.unit, self._limit.excess)
        if any(problem.code == "unsupported_type" for problem in problems):
            return UnsupportedTypeError(problems)
        return ValidationError(problems)


def over_limit(
    code: str, path: str, what: str, found: int | None, limit: int, unit: str, advice: str
) -> LimitError:
    """The error for `what` being over a limit. `found` is None where counting stopped early."""
    if found is None:
        message = f"{what} is over the limit of {limit:,} {unit}; {advice}"
    else:
        message = f"{what} has {found:,} {unit}, {found - limit:,} over the limit of {limit:,}; {advice}"
    return LimitError([Problem(code, path, message)], limit, unit, None if found is None else found - limit)


def too_deep(limit: int) -> LimitError:
    return over_limit("too_deep", "", "nesting", None, limit, "levels", "flatten the value")


def too_large(what: str, found: int | None, limit: int) -> LimitError:
    return over_limit("too_large", "", what, found, limit, "bytes", "shorten it or send it in parts")


def cannot_open() -> OpenError:
    """One error for every failed proof, so that a forger learns nothing from it."""
    return OpenError("cannot_open", "this frame cannot be opened: it is damaged or forged")


def malformed(reason: str) -> OpenError:
    return OpenError("malformed_frame", f"this is not a well-formed frame: {reason}")


def wrong_key(reason: str) -> OpenError:
    return OpenError("wrong_key", f"this frame is not for this key: {reason}")
