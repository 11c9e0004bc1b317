"""Parses JSON with orjson, and refuses what it would let through changed: repeated keys, long integers."""

from __future__ import annotations

import json
from typing import Any

import cython
import orjson
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Text

from hashee_codec._errors import JSONSyntaxError, Problem, UnsupportedTypeError, too_deep
from hashee_codec._json.scan import Scan

if not cython.compiled:
    from hashee_codec._json.scan import PARSED, scan_value, start_scan
    from hashee_codec._json.write import make_plain, too_large

_loads = cython.declare(object, orjson.loads)

_COMMON_FAULTS = {
    ("NaN", "Infinity"): "JSON has no NaN or infinity; write null or a string",
    ("```",): "this is a Markdown code fence; keep only the JSON inside it",
    ("//", "/*", "#"): "JSON has no comments",
    ("'",): "JSON strings take double quotes",
}


def read(data: Any, what: str, limit: cython.Py_ssize_t, max_depth: cython.Py_ssize_t) -> Any:
    text = json_text(data, what, limit)
    members: cython.Py_ssize_t = _count_members(text, max_depth)
    value = parse(text)
    scan: Scan = start_scan(Scan.__new__(Scan), 4 * limit, max_depth, PARSED)
    if not scan_value(scan, capi.ref(value), 0) or scan.keys != members or scan.beyond_64_bits:
        check_exactly(text, max_depth)
    return value


def json_text(data: Any, what: str, limit: cython.Py_ssize_t) -> Any:
    """`data` as exact bytes or an exact str with a UTF-8 form, refused first if it is over `limit` bytes."""
    size: cython.Py_ssize_t
    if isinstance(data, str):
        if capi.str_length(capi.ref(data)) > limit:
            raise too_large(what, None, limit)
        data = data if type(data) is str else str.__str__(data)
    elif type(data) is not bytes:
        view = _view(data, what)
        if view.nbytes > limit:
            raise too_large(what, view.nbytes, limit)
        data = view.tobytes()
    size = text_size(data)
    if size > limit:
        raise too_large(what, size, limit)
    return data


@cython.cfunc
def _view(data: Any, what: str) -> Any:
    try:
        return memoryview(data)
    except (TypeError, ValueError):
        problem = Problem("unsupported_type", "", f"{what} must be given as bytes or str")
    raise UnsupportedTypeError([problem])


def utf8_of(text: Any, size: cython.pointer[cython.Py_ssize_t]) -> Text:
    """The bytes of exact bytes or an exact str, with a NUL after them. Sets their `size`."""
    size[0] = len(text)
    data: Text = capi.str_utf8(capi.ref(text), size) if type(text) is str else capi.bytes_data(capi.ref(text))
    if not data:
        capi.clear_error()
        raise JSONSyntaxError("the text holds a lone surrogate", 0, 1, 1)
    return data


def text_size(text: Any) -> cython.Py_ssize_t:
    size: cython.Py_ssize_t = 0
    utf8_of(text, cython.address(size))
    return size


def parse(text: Any) -> Any:
    """Parses what `json_text` returned, as `JSON.parse` would."""
    try:
        return _loads(text)
    except orjson.JSONDecodeError as error:  # it holds the whole text, so it must not be chained
        found = (_reason(error), error.pos, error.lineno, error.colno)
    raise _encoding_error(text) or JSONSyntaxError(*found)


@cython.cfunc
def _reason(error: Any) -> str:
    """orjson's words, or better ones for what people and language models often leave in JSON."""
    reason: str = error.msg
    if reason.startswith("unexpected character"):
        for start, better in _COMMON_FAULTS.items():
            if error.doc.startswith(start, error.pos):
                return better
    return reason


@cython.cfunc
def _encoding_error(text: Any) -> Any:
    """Names the cause where it is the encoding, which orjson reports as surrogates or stray characters."""
    if text.startswith(b"\xef\xbb\xbf" if type(text) is bytes else "\ufeff"):
        return JSONSyntaxError("the text starts with a byte order mark (BOM); save it without one", 0, 1, 1)
    if type(text) is bytes:
        encoding = json.detect_encoding(text)
        if not encoding.startswith("utf-8"):
            return JSONSyntaxError(f"the text looks like {encoding.upper()}; save it as UTF-8", 0, 1, 1)
        try:
            text.decode()
        except UnicodeDecodeError as error:
            before: str = text[: error.start].decode()
            column = len(before) - before.rfind("\n")
            return JSONSyntaxError("the text is not UTF-8", len(before), before.count("\n") + 1, column)
    return None


@cython.cfunc
@cython.exceptval(-1)
def _count_members(text: Any, max_depth: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Counts the colons outside strings, and refuses deep nesting before anything is built."""
    size: cython.Py_ssize_t = 0
    data: Text = utf8_of(text, cython.address(size))
    members: cython.Py_ssize_t = 0
    depth: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t = 0
    while index < size:
        byte: cython.uchar = data[index]
        index += 1
        if byte == 34:
            index = capi.string_end(data, index, size) + 1
        members += byte == 58
        depth += ((byte | 32) == 123) - ((byte | 32) == 125)  # both kinds of bracket
        if depth > max_depth:
            raise too_deep("", max_depth)
    return members


class _Members(dict[str, Any]):
    """An object as it was written, repeated keys and all."""

    def __init__(self, pairs: Any) -> None:
        self.pairs = pairs

    def items(self) -> Any:
        return self.pairs


def check_exactly(text: Any, max_depth: cython.Py_ssize_t) -> cython.int:
    """Parses valid JSON again, losing nothing, so that `convert` can say where the fault is, if any."""
    try:
        value = json.loads(text, object_pairs_hook=_Members)
    except RecursionError:
        pass
    else:
        make_plain(Scan.__new__(Scan), value, None, "the JSON", 8 * len(text), max_depth)
        return 0
    raise too_deep("", max_depth)
