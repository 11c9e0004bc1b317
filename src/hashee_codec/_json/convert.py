# cython: nonecheck=False
"""Makes a private, plain copy of any value, and reports what has no JSON form.

All of the caller's code runs here: `default`, subclass methods, an Enum's `value`. It may raise, edit
the value or call the codec again; the copy is out of its reach, and only the copy goes on to orjson.
"""

from __future__ import annotations

import sys
from collections import OrderedDict, defaultdict
from contextvars import ContextVar
from enum import Enum
from itertools import islice
from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import At, Place, Ref
from cython.cimports.libc.math import isfinite

from hashee_codec._errors import Report, too_deep

if not cython.compiled:
    from hashee_codec._json.measure import measure
    from hashee_codec._json.scalars import (
        key_text,
        plain_decimal,
        plain_integer,
        quick_text,
        simplified,
        type_name,
    )
    from hashee_codec._json.scan import LONG_TEXT, is_moment
    from hashee_codec._json.tree import pointer

_MODULES = cython.declare(dict, sys.modules)
_LEVELS = cython.declare(object, ContextVar("hashee_codec_levels", default=0))
_FAILED = cython.declare(object, object())
_MAX_STEPS = cython.declare(cython.int, 32)
_WORTH_REMEMBERING = cython.declare(cython.Py_ssize_t, 1024)

LONE_SURROGATE = "text holds a lone surrogate, such as half an emoji; cut text between whole characters"
LOSES_DIGITS = "JavaScript would read this number as another; send it as a string, or round it"


class Conversion:
    """One conversion under way. A part that fails becomes None in the copy and a problem in `report`."""

    report: Any
    default: Any
    decimal: Any
    size: cython.Py_ssize_t
    budget: cython.Py_ssize_t
    max_depth: cython.Py_ssize_t
    over: cython.bint
    """The value is larger than the budget. The caller reports that, since it knows the limit's name."""
    stopped: cython.bint
    enums: dict[Any, Any] | None
    """The Enum members so far, by id: each one's value, and itself. A column repeats a few of them."""
    copies: dict[Any, Any] | None
    """The large containers so far, by id and depth: each one's copy, its size, and itself."""


def start_conversion(default: Any, budget: cython.Py_ssize_t, max_depth: cython.Py_ssize_t) -> Conversion:
    job: Conversion = Conversion.__new__(Conversion)
    job.default = default
    job.budget = budget
    job.max_depth = max_depth
    job.decimal = getattr(_MODULES.get("decimal"), "Decimal", None)
    return job


def report_of(job: Conversion) -> Any:
    if job.report is None:
        job.report = Report()
    return job.report


def convert(job: Conversion, value: Any) -> Any:
    # A callback may call the codec again, and Python's recursion limit does not count our C frames.
    levels: cython.Py_ssize_t = _LEVELS.get() + job.max_depth + 8
    if levels > 2500:
        return _refuse(
            job, "too_deep", "callbacks that call the codec again are nested too deeply", cython.NULL
        )
    token = _LEVELS.set(levels)
    try:
        return _convert(job, value, cython.NULL)
    finally:
        _LEVELS.reset(token)


@cython.cfunc
def _convert(job: Conversion, value: Any, at: At) -> Any:
    _: cython.int
    for _ in range(_MAX_STEPS):
        if type(value) is str:
            return _text(job, value, at)
        if value is None or value is True or value is False:
            _charge(job, 4)
            return value
        if type(value) is int:
            return _number(job, value if capi.is_safe_int(capi.ref(value)) else plain_integer(value), at)
        if type(value) is float:
            return _number(job, value, at)
        if _is_container(value):
            return _container(job, value, at)
        if type(value) is job.decimal:
            return _number(job, plain_decimal(value), at)
        if is_moment(capi.ref(value)):
            _charge(job, 12)
            return value
        known = None if job.enums is None else job.enums.get(id(value))
        value = known[0] if known is not None else quick_text(value) or _step(job, value, job.default, at)
        if value is _FAILED:
            return None
    return _refuse(job, "unsupported_type", "converting this value never gives a JSON type", at)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_container(value: object) -> cython.bint:
    return isinstance(value, (dict, list, tuple))


@cython.cfunc
def _step(job: Conversion, value: Any, default: Any, at: At) -> Any:
    """`value` one step nearer to plain, or _FAILED."""
    if isinstance(value, str) and capi.str_length(capi.ref(value)) > job.budget:
        _charge(job, job.budget + 1)
        return _FAILED
    try:
        result = simplified(value)
        if isinstance(value, Enum):
            job.enums = job.enums or {}
            job.enums[id(value)] = (result, value)
        if result is NotImplemented and default is not None:
            result = default(value)
    except Exception as error:  # its text may quote the value, so only its class is passed on
        advice = f"converting it raised {type_name(error)}"
    else:
        job.decimal = getattr(_MODULES.get("decimal"), "Decimal", None)  # it may have been imported just now
        if result is not NotImplemented:
            return result
        advice = "use a string, number, boolean, null, array or object"
    _refuse(job, "unsupported_type", f"a value of type {type_name(value)} has no JSON form; {advice}", at)
    return _FAILED


@cython.cfunc
def _number(job: Conversion, number: Any, at: At) -> Any:
    _charge(job, 1)
    if number is None:
        return _refuse(job, "inexact_number", LOSES_DIGITS, at)
    if type(number) is float and not isfinite(capi.float_value(capi.ref(number))):
        return _refuse(job, "not_finite", "JSON has no NaN or infinity; send null or a string", at)
    return number


@cython.cfunc
def _text(job: Conversion, text: Any, at: At) -> Any:
    size: cython.Py_ssize_t = capi.str_length(capi.ref(text))
    if not _charge(job, size + 2) or (
        size >= LONG_TEXT and not _fits(job, measure(capi.ref(text)) - size - 2)
    ):
        return None
    if not capi.str_is_ascii(capi.ref(text)):
        if not capi.str_utf8(capi.ref(text), cython.address(size)):
            capi.clear_error()
            return _refuse(job, "lone_surrogate", LONE_SURROGATE, at)
        _charge(job, size - capi.str_length(capi.ref(text)))
    return text


@cython.cfunc
def _container(job: Conversion, value: Any, at: At) -> Any:
    inside = cython.declare(Place)
    inside.outer, inside.container, inside.key, inside.index = at, capi.ref(value), cython.NULL, 0
    inside.depth = at.depth + 1 if at else 1
    before: cython.Py_ssize_t = job.size
    outer: At = at
    while outer and outer.container != inside.container:
        outer = outer.outer
    if outer or inside.depth > job.max_depth:
        return _stop(job, at, outer != cython.NULL)
    # A large container that is met again is charged again, but copied only once.
    if job.copies is not None:
        known = job.copies.get((id(value), inside.depth))
        if known is not None:
            _charge(job, known[1])
            return known[0]
    if isinstance(value, dict):
        copy = _object(job, value, cython.address(inside))
    else:
        copy = _array(job, value, cython.address(inside))
    if job.size - before >= _WORTH_REMEMBERING:
        job.copies = job.copies or {}
        job.copies[id(value), inside.depth] = (copy, job.size - before, value)
    return copy


@cython.cfunc
def _members(job: Conversion, value: Any, at: At) -> Any:
    """A snapshot of a container subclass, through its own methods as `json.dumps` reads it.

    For a dict it is flat: key, value, key, value.
    """
    try:
        if isinstance(value, dict):
            pairs = islice(value.items(), job.budget // 5 + 1)
            return [part for key, item in pairs for part in (key, item)]
        return list(islice(value, job.budget // 2 + 1))
    except Exception as error:
        advice = f"reading this {type_name(value)} raised {type_name(error)}"
    return _refuse(job, "unsupported_type", advice, at)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fits(job: Conversion, least: cython.Py_ssize_t) -> cython.bint:
    """Whether a container's stored length leaves it a chance, checked before anything is copied."""
    return job.size + least <= job.budget or _charge(job, least)


@cython.cfunc
def _array(job: Conversion, value: Any, inside: At) -> Any:
    if not _fits(job, 2 * capi.array_length(capi.ref(value))):
        return None
    copy: list[Any] = list(value) if capi.is_array(capi.ref(value)) else _members(job, value, inside.outer)
    index: cython.Py_ssize_t
    if copy is None or not _charge(job, len(copy) + 1):
        return None
    for index in range(len(copy)):
        inside.index = index
        copy[index] = _convert(job, copy[index], inside)
        if job.stopped:
            return None
    return copy


@cython.cfunc
def _stored_members(value: Any) -> list[Any]:
    members: list[Any] = []
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    while capi.dict_next(
        capi.ref(value), cython.address(position), cython.address(key), cython.address(item)
    ):
        members.append(cython.cast(object, key))
        members.append(cython.cast(object, item))
    return members


@cython.cfunc
def _object(job: Conversion, value: Any, inside: At) -> Any:
    if not _fits(job, 5 * capi.dict_length(capi.ref(value))):
        return None
    # These hold just what their methods show, and the order of keys does not matter here.
    stored: cython.bint = type(value) is dict or type(value) is OrderedDict or type(value) is defaultdict
    members: list[Any] = _stored_members(value) if stored else _members(job, value, inside.outer)
    if members is None:
        return None
    copy: dict[Any, Any] = {}
    index: cython.Py_ssize_t
    _charge(job, len(members) + 1)
    for index in range(0, len(members), 2):
        key, item = members[index], members[index + 1]
        key = _key(job, key, inside.outer)  # a key that fails is reported at its object
        if key is not None:
            inside.key = capi.ref(key)
            if key in copy:
                _refuse(
                    job, "duplicate_key", "two keys of this object are the same once written as text", inside
                )
            copy[key] = _convert(job, item, inside)
        if job.stopped:
            return None
    return copy


@cython.cfunc
def _key(job: Conversion, key: Any, at: At) -> Any:
    _: cython.int
    for _ in range(_MAX_STEPS):
        if type(key) is str:
            return _text(job, key, at)
        if key is None or type(key) is bool or type(key) is int or type(key) is float:
            key = key_text(key)
            if key is None:
                break
        elif _is_container(key) or type(key) is job.decimal:
            break
        else:
            key = _step(job, key, None, at)
            if key is _FAILED:
                return None
    return _refuse(job, "unsupported_type", "a key of this object has no JSON form; use a string", at)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _charge(job: Conversion, size: cython.Py_ssize_t) -> cython.bint:
    job.size += size
    if job.size > job.budget:
        job.over = job.stopped = True
    return not job.stopped


@cython.cfunc
def _path(at: At) -> str:
    steps: list[str] = []
    while at:
        steps.append(pointer("", cython.cast(object, at.key) if at.key else at.index))
        at = at.outer
    return "".join(steps[::-1])


@cython.cfunc
def _refuse(job: Conversion, code: str, message: str, at: At) -> Any:
    report = report_of(job)
    report.add(code, _path(at), message)
    job.stopped |= report.full
    return None


@cython.cfunc
def _stop(job: Conversion, at: At, cycle: cython.bint) -> Any:
    report = report_of(job)
    if cycle:
        report.add("cycle", _path(at), "this value contains itself; JSON cannot hold a cycle")
    else:
        report.add_limit(too_deep(_path(at), job.max_depth))
    job.stopped = report.full = True
    return None
