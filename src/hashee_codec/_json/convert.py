# cython: nonecheck=False
"""Makes a private, plain copy of any value, and reports what has no JSON form.

All of the caller's code runs here: `default`, subclass methods, an Enum's `value`. It may raise, edit
the value or call the codec again; the copy is out of its reach, and only the copy goes on to orjson.
"""

from __future__ import annotations

import sys
from itertools import islice
from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.libc.math import isfinite

from hashee_codec._errors import Report, too_deep

if not cython.compiled:
    from hashee_codec._json.scalars import key_text, plain_decimal, plain_integer, simplified, type_name
    from hashee_codec._json.scan import is_moment
    from hashee_codec._json.tree import pointer

_MODULES = cython.declare(dict, sys.modules)
_FAILED = cython.declare(object, object())
_MAX_STEPS = cython.declare(cython.int, 32)
_WORTH_REMEMBERING = cython.declare(cython.Py_ssize_t, 1024)

LONE_SURROGATE = "text holds a lone surrogate, such as half an emoji; cut text between whole characters"
LOSES_DIGITS = "JavaScript would read this number as another; send it as a string, or round it"


class Conversion:
    """One conversion under way. A part that fails becomes None in the copy and a problem in `report`."""

    report: Any
    default: Any
    size: cython.Py_ssize_t
    budget: cython.Py_ssize_t
    max_depth: cython.Py_ssize_t
    over: cython.bint
    """The value is larger than the budget. The caller reports that, since it knows the limit's name."""
    stopped: cython.bint
    containers: list[Any]
    """The containers around the current value, outermost first; `tokens` or `indexes` say where in each."""
    tokens: list[Any]
    indexes: Any
    copies: dict[Any, Any]


def start_conversion(default: Any, budget: cython.Py_ssize_t, max_depth: cython.Py_ssize_t) -> Conversion:
    job: Conversion = Conversion.__new__(Conversion)
    job.default = default
    job.budget = budget
    job.max_depth = max_depth
    job.containers = []
    job.tokens = []
    job.copies = {}
    return job


def report_of(job: Conversion) -> Any:
    if job.report is None:
        job.report = Report()
    return job.report


def convert(job: Conversion, value: Any) -> Any:
    step: cython.int
    for step in range(_MAX_STEPS):  # noqa: B007
        if type(value) is str:
            return _text(job, value)
        if value is None or value is True or value is False:
            _charge(job, 4)
            return value
        if type(value) is int:
            overflow: cython.int = 0
            whole: cython.longlong = capi.int_value(capi.ref(value), cython.address(overflow))
            if overflow or whole > 9007199254740992 or whole < -9007199254740992:
                value = plain_integer(value)
            return _number(job, value)
        if type(value) is float:
            return _number(job, value)
        if _is_container(value):
            return _container(job, value)
        if is_moment(capi.ref(value)):
            _charge(job, 12)
            return value
        if type(value) is getattr(_MODULES.get("decimal"), "Decimal", None):
            return _number(job, plain_decimal(value))
        value = _step(job, value, job.default)
        if value is _FAILED:
            return None
    return _refuse(job, "unsupported_type", "converting this value never gives a JSON type")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_container(value: object) -> cython.bint:
    return isinstance(value, (dict, list, tuple))


@cython.cfunc
def _step(job: Conversion, value: Any, default: Any) -> Any:
    """`value` one step nearer to plain, or _FAILED."""
    if isinstance(value, str) and capi.str_length(capi.ref(value)) > job.budget:
        _charge(job, job.budget + 1)
        return _FAILED
    try:
        result = simplified(value)
        if result is NotImplemented and default is not None:
            result = default(value)
    except Exception as error:  # its text may quote the value, so only its class is passed on
        advice = f"converting it raised {type_name(error)}"
    else:
        if result is not NotImplemented:
            return result
        advice = "use a string, number, boolean, null, array or object"
    _refuse(job, "unsupported_type", f"a value of type {type_name(value)} has no JSON form; {advice}")
    return _FAILED


@cython.cfunc
def _number(job: Conversion, number: Any) -> Any:
    _charge(job, 1)
    if number is None:
        return _refuse(job, "inexact_number", LOSES_DIGITS)
    if type(number) is float and not isfinite(capi.float_value(capi.ref(number))):
        return _refuse(job, "not_finite", "JSON has no NaN or infinity; send null or a string")
    return number


@cython.cfunc
def _text(job: Conversion, text: Any) -> Any:
    size: cython.Py_ssize_t = capi.str_length(capi.ref(text))
    if not _charge(job, size + 2):
        return None
    if not capi.str_is_ascii(capi.ref(text)):
        if not capi.str_utf8(capi.ref(text), cython.address(size)):
            capi.clear_error()
            return _refuse(job, "lone_surrogate", LONE_SURROGATE)
        _charge(job, size - capi.str_length(capi.ref(text)))
    return text


@cython.cfunc
def _container(job: Conversion, value: Any) -> Any:
    depth: cython.Py_ssize_t = len(job.containers)
    before: cython.Py_ssize_t = job.size
    if depth == job.max_depth:
        return _too_deep(job, value)
    # A large container that is met again is charged again, but copied only once.
    if job.copies:
        known = job.copies.get((id(value), depth))
        if known is not None:
            _charge(job, known[1])
            return known[0]
    job.containers.append(value)
    job.tokens.append(None)
    copy = _object(job, value, depth) if isinstance(value, dict) else _array(job, value, depth)
    job.containers.pop()
    job.tokens.pop()
    if job.size - before >= _WORTH_REMEMBERING:
        job.copies[id(value), depth] = (copy, job.size - before, value)
    return copy


@cython.cfunc
def _members(job: Conversion, value: Any) -> Any:
    """A snapshot of a container subclass, through its own methods as `json.dumps` reads it."""
    try:
        if isinstance(value, dict):
            pairs = islice(value.items(), job.budget // 5 + 1)
            return [(key, item) for key, item in pairs]
        return list(islice(value, job.budget // 2 + 1))
    except Exception as error:
        advice = f"reading this {type_name(value)} raised {type_name(error)}"
    job.containers.pop()
    _refuse(job, "unsupported_type", advice)
    job.containers.append(value)
    return None


@cython.cfunc
@cython.exceptval(-1)
def _fits(job: Conversion, value: Any, each: cython.Py_ssize_t) -> cython.int:
    """Whether a container's stored length leaves it a chance, checked before anything is copied."""
    count: cython.Py_ssize_t = (
        capi.dict_length(capi.ref(value)) if isinstance(value, dict) else capi.array_length(capi.ref(value))
    )
    return job.size + count * each <= job.budget or _charge(job, count * each)


@cython.cfunc
def _array(job: Conversion, value: Any, depth: cython.Py_ssize_t) -> Any:
    if not _fits(job, value, 2):
        return None
    copy: list[Any] = list(value) if capi.is_array(capi.ref(value)) else _members(job, value)
    index: cython.Py_ssize_t
    if copy is None or not _charge(job, len(copy) + 1):
        return None
    for index in range(len(copy)):
        job.indexes[depth] = index
        copy[index] = convert(job, copy[index])
        if job.stopped:
            return None
    return copy


@cython.cfunc
def _object(job: Conversion, value: Any, depth: cython.Py_ssize_t) -> Any:
    if not _fits(job, value, 5):
        return None
    members: list[Any] = list(value.items()) if type(value) is dict else _members(job, value)
    if members is None:
        return None
    copy: dict[Any, Any] = {}
    _charge(job, 2 * len(members) + 1)
    for key, item in members:
        job.containers.pop()  # a key that fails is reported at its object
        key = _key(job, key)
        job.containers.append(value)
        if key is not None:
            job.tokens[depth] = key
            if key in copy:
                _refuse(job, "duplicate_key", "two keys of this object are the same once written as text")
            copy[key] = convert(job, item)
        if job.stopped:
            return None
    return copy


@cython.cfunc
def _key(job: Conversion, key: Any) -> Any:
    step: cython.int
    for step in range(_MAX_STEPS):  # noqa: B007
        if type(key) is str:
            return _text(job, key)
        if key is None or type(key) is bool or type(key) is int or type(key) is float:
            key = key_text(key)
            if key is None:
                break
        elif _is_container(key):
            break
        else:
            key = _step(job, key, None)
            if key is _FAILED:
                return None
    return _refuse(job, "unsupported_type", "a key of this object has no JSON form; use a string")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _charge(job: Conversion, size: cython.Py_ssize_t) -> cython.bint:
    job.size += size
    if job.size > job.budget:
        job.over = job.stopped = True
    return not job.stopped


@cython.cfunc
def _path(job: Conversion, depth: cython.Py_ssize_t) -> str:
    path: str = ""
    level: cython.Py_ssize_t
    for level in range(depth):
        token = job.tokens[level]
        path = pointer(path, job.indexes[level] if token is None else token)
    return path


@cython.cfunc
def _refuse(job: Conversion, code: str, message: str) -> Any:
    report = report_of(job)
    report.add(code, _path(job, len(job.containers)), message)
    job.stopped |= report.full
    return None


@cython.cfunc
def _too_deep(job: Conversion, value: Any) -> Any:
    report = report_of(job)
    seen = set()
    for depth, container in enumerate([*job.containers, value]):
        if id(container) in seen:
            report.add("cycle", _path(job, depth), "this value contains itself; JSON cannot hold a cycle")
            break
        seen.add(id(container))
    else:
        report.add_limit(too_deep(_path(job, job.max_depth), job.max_depth))
    job.stopped = report.full = True
    return None
