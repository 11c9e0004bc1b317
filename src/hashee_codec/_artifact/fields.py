# cython: nonecheck=False
"""Applies the rule table to an object, and scans each value in the same walk.

Every function returns whether to go on; see `checker` for the two passes. `depth` is the nesting of
the container in hand, the artifact itself being 1.
"""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref
from cython.cimports.libc.string import memset

from hashee_codec._artifact import rules
from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.shape import Field, Shape, Words
from hashee_codec._errors import over_limit

if not cython.compiled:
    from hashee_codec._artifact.checker import READING, STRICT, below, refuse
    from hashee_codec._artifact.rows import check_rows
    from hashee_codec._artifact.shape import Kind, is_slip, word_index
    from hashee_codec._json.convert import report_of
    from hashee_codec._json.scan import LONG_ARRAY, is_moment, scan_key, scan_value
    from hashee_codec._json.tree import as_text

_TAGS = cython.declare(Words, Words(rules.BLOCKS))
_BLOCKS = cython.declare(tuple, tuple(rules.BLOCKS.values()))
_UNKNOWN_BLOCK = cython.declare(Shape, rules.UNKNOWN_BLOCK)
_TAG = cython.declare(Words, Words(["tag"]))
_COLUMNS = cython.declare(Words, Words(["columns"]))


def check_object(
    checker: Checker,
    value: Ref,
    shape: Shape,
    closed: cython.bint,
    depth: cython.Py_ssize_t,
    path: str | None,
) -> cython.bint:
    """Checks the dict `value`. Unknown fields are looked at only if it is `closed`, as a payload is not."""
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    identity: Ref = cython.NULL
    present: cython.uint = 0
    nulls: cython.uint = 0
    unknown: cython.bint = False
    _: cython.Py_ssize_t
    if depth > checker.max_depth:
        return False
    checker.size += 1
    for _ in range(capi.dict_length(value)):
        capi.dict_next(value, cython.address(position), cython.address(key), cython.address(item))
        index: cython.int = word_index(shape.words, key)
        if index < 0:
            unknown = True
            if not scan_key(checker, key) or not scan_value(checker, item, depth):
                return False
            continue
        field: Field = cython.cast(Field, capi.tuple_item(capi.ref(shape.fields), index))
        present |= 1 << index
        checker.size += capi.str_length(key) + 4
        if field.kind <= Kind.NAME and field.limit is None and _is_brief_ascii(item):  # most fields
            checker.size += capi.str_length(item) + 2
            identity = item if field.unique else identity
        elif capi.is_none(item) and not field.required:
            nulls |= 1 << index
            checker.size += 4
        elif field.kind >= Kind.LIST:
            if not _nested(checker, item, field, value, closed, depth + 1, path):
                return False
        elif not scan_value(checker, item, depth) or not _simple(checker, item, field, path):
            return False
        elif field.unique:
            identity = item
    checker.identity = identity
    if unknown and closed and checker.mode != READING:
        if not _unknown_fields(checker, value, shape, cython.address(present), path):
            return False
    if shape.required_mask & ~present and not _missing(checker, shape, present, path):
        return False
    if shape.one_of_mask and not shape.one_of_mask & present & ~nulls:
        return refuse(checker, path, None, "missing_one_of", None, shape)
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_brief_ascii(value: Ref) -> cython.bint:
    return bool(capi.is_str(value) and capi.str_is_ascii(value) and 0 < capi.str_length(value) < 256)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_text(value: Ref) -> cython.bint:
    return bool(capi.is_str(value) or is_moment(value))


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _simple(checker: Checker, value: Ref, field: Field, path: str | None) -> cython.bint:
    """Checks a scanned value of a kind that holds no object with rules of its own."""
    number: cython.bint = capi.is_int(value) or capi.is_float(value)
    right: cython.bint = True
    if field.kind == Kind.TEXT:
        right = _is_text(value)
    elif field.kind == Kind.NAME:
        right = capi.str_length(value) > 0 if capi.is_str(value) else is_moment(value)
        if right and field.limit is not None:
            return _within_limit(checker, len(as_text(cython.cast(object, value))), field, path)
    elif field.kind == Kind.CHOICE:
        right = capi.is_str(value)
        if right and checker.mode != READING and word_index(field.words, value) < 0:
            return refuse(checker, path, field.name, "unknown_choice", field, cython.cast(object, value))
    elif field.kind == Kind.FLAG:
        right = capi.is_bool(value)
    elif field.kind == Kind.NUMBER:
        right = number
        if right and not _in_range(cython.cast(object, value), field):
            return refuse(checker, path, field.name, "out_of_range", field, None)
    elif field.kind == Kind.TEXT_OR_NUMBER:
        right = number or _is_text(value)
    elif field.kind == Kind.SCALAR:
        right = number or capi.is_bool(value) or _is_text(value)
    elif field.kind == Kind.URL:
        right = capi.is_str(value)
        if right and not _is_allowed(cython.cast(str, value), field):
            return refuse(checker, path, field.name, "bad_url", field, None)
    elif field.kind == Kind.TEXTS:
        right = capi.is_array(value)
        if right:
            return _texts(checker, value, below(path, field.name))
    return right or refuse(checker, path, field.name, "wrong_kind", field, cython.cast(object, value))


@cython.cfunc
@cython.exceptval(-1)
def _in_range(number: cython.double, field: Field) -> cython.bint:
    low: cython.double = field.low
    high: cython.double = number if field.high is None else field.high
    return low <= number <= high


@cython.cfunc
@cython.exceptval(-1)
def _is_allowed(url: str, field: Field) -> cython.bint:
    start: str = url[:24].lower()
    for prefix in field.starts:
        if start.startswith(prefix):
            return len(url) > len(prefix) and url[: len(prefix)].isascii()
    return False


@cython.cfunc
@cython.exceptval(-1)
def _texts(checker: Checker, value: Ref, path: str | None) -> cython.bint:
    index: cython.Py_ssize_t
    for index in range(capi.array_length(value)):
        item: Ref = capi.array_items(value)[index]
        if not _is_text(item):
            if not refuse(checker, path, index, "wrong_type", "a string", cython.cast(object, item)):
                return False
    return True


@cython.cfunc
@cython.exceptval(-1)
def _within_limit(checker: Checker, length: cython.Py_ssize_t, field: Field, path: str | None) -> cython.bint:
    limit: cython.Py_ssize_t = (
        checker.limits.max_blocks if field.kind == Kind.BLOCKS else checker.limits.max_ui_chars
    )
    if length <= limit or path is None:
        return length <= limit
    path = below(path, field.name)
    if field.kind == Kind.BLOCKS:
        advice = "merge some, or send several cards"
        error = over_limit(
            "too_many_blocks", cython.cast(str, path), "the artifact", length, limit, "blocks", advice
        )
    else:
        error = over_limit(
            "too_long", cython.cast(str, path), "this string", length, limit, "characters", "shorten it"
        )
    report_of(checker.job).add_limit(error)
    return True


@cython.cfunc
@cython.exceptval(-1)
def _nested(
    checker: Checker,
    value: Ref,
    field: Field,
    parent: Ref,
    closed: cython.bint,
    depth: cython.Py_ssize_t,
    path: str | None,
) -> cython.bint:
    if not (capi.is_dict(value) if field.kind == Kind.PAYLOAD else capi.is_array(value)):
        return refuse(checker, path, field.name, "wrong_kind", field, cython.cast(object, value))
    if depth > checker.max_depth:
        return False
    if field.kind == Kind.PAYLOAD:
        return check_object(checker, value, checker.shape, False, depth, below(path, field.name))
    if field.kind == Kind.ROWS:
        return check_rows(checker, value, _member(parent, _COLUMNS), depth, below(path, field.name))
    if field.limit is not None and not _within_limit(checker, capi.array_length(value), field, path):
        return False
    return _items(checker, value, field, closed, depth, below(path, field.name))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _member(value: Ref, name: Words) -> Ref:
    """Finds a field without a hash look-up, which could call `__eq__` of a key not yet checked."""
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    while capi.dict_next(value, cython.address(position), cython.address(key), cython.address(item)):
        if word_index(name, key) == 0:
            return item
    return cython.NULL


@cython.cfunc
@cython.exceptval(-1)
def _items(
    checker: Checker,
    value: Ref,
    field: Field,
    closed: cython.bint,
    depth: cython.Py_ssize_t,
    path: str | None,
) -> cython.bint:
    # One bit for each key's hash. Only if two keys share a bit are the keys themselves compared.
    hashes = cython.declare("unsigned char[256]")
    memset(hashes, 0, 256)
    suspect: cython.bint = False
    index: cython.Py_ssize_t
    checker.size += capi.array_length(value) + 1
    checker.irregular |= capi.array_length(value) > LONG_ARRAY
    for index in range(capi.array_length(value)):
        item: Ref = capi.array_items(value)[index]
        checker.identity = cython.NULL
        if capi.is_dict(item):
            item_path = None if path is None else below(path, index)
            if field.kind == Kind.BLOCKS:
                going: cython.bint = _block(checker, item, depth + 1, item_path)
            else:
                going = check_object(
                    checker, item, cython.cast(Shape, field.of), closed, depth + 1, item_path
                )
        elif field.kind == Kind.OPTIONS and _is_text(item):
            going = scan_value(checker, item, depth)
        else:
            expected = "a string or an object" if field.kind == Kind.OPTIONS else "an object"
            going = refuse(checker, path, index, "wrong_type", expected, cython.cast(object, item))
        if not going or checker.size > checker.budget:
            return False
        if checker.identity and capi.is_str(checker.identity):
            code: cython.uint = _rough_hash(checker.identity) & 2047
            suspect |= (hashes[code >> 3] >> (code & 7)) & 1
            hashes[code >> 3] |= 1 << (code & 7)
        elif checker.identity:  # a date, which may be written as another item's string
            suspect = True
    shape: Shape = _UNKNOWN_BLOCK if field.of is None else field.of
    return not suspect or _unique(checker, cython.cast(object, value), shape, path)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rough_hash(text: Ref) -> cython.uint:
    code: cython.uint = 0
    index: cython.Py_ssize_t
    for index in range(capi.str_length(text)):
        code = code * 37 + capi.str_data(text)[index]
    return code


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _block(checker: Checker, block: Ref, depth: cython.Py_ssize_t, path: str | None) -> cython.bint:
    tag: Ref = _member(block, _TAG)
    index: cython.int = word_index(_TAGS, tag) if tag else -1
    if index >= 0:
        shape: Shape = cython.cast(Shape, capi.tuple_item(capi.ref(_BLOCKS), index))
        return check_object(checker, block, shape, True, depth, path)
    if tag and _is_text(tag) and checker.mode != READING:
        if not refuse(checker, path, "tag", "unknown_tag", None, cython.cast(object, tag)):
            return False
    # With no tag, the one slip worth naming is in "tag" itself; with an unknown one, no field is known.
    return check_object(checker, block, _UNKNOWN_BLOCK, not tag and checker.mode != STRICT, depth, path)


@cython.cfunc
@cython.exceptval(-1)
def _unique(checker: Checker, items: Any, shape: Shape, path: str | None) -> cython.bint:
    field: Field
    first: dict[str, int] = {}
    for field in shape.fields:
        if not field.unique:
            continue
        for index, item in enumerate(items):
            name = as_text(item.get(field.name)) if type(item) is dict else None
            if name and first.setdefault(name, index) != index:
                if not refuse(
                    checker, below(path, index), field.name, "repeated", field, below(path, first[name])
                ):
                    return False
    return True


@cython.cfunc
@cython.exceptval(-1)
def _unknown_fields(
    checker: Checker, value: Ref, shape: Shape, present: cython.pointer[cython.uint], path: str | None
) -> cython.bint:
    """Refuses slips, and marks the field that was meant as present so that it is reported once."""
    index: cython.Py_ssize_t
    for key in cython.cast(dict, value):
        if word_index(shape.words, capi.ref(key)) >= 0:
            continue
        going: cython.bint = True
        for index in range(len(shape.fields)):
            field: Field = shape.fields[index]
            if not (present[0] >> index) & 1 and is_slip(capi.ref(key), capi.ref(field.name)):
                present[0] |= 1 << index
                going = refuse(checker, path, key, "misspelled", field, None)
                break
        else:
            going = checker.mode != STRICT or refuse(checker, path, key, "unknown_field", shape, key)
        if not going:
            return False
    return True


@cython.cfunc
@cython.exceptval(-1)
def _missing(checker: Checker, shape: Shape, present: cython.uint, path: str | None) -> cython.bint:
    index: cython.Py_ssize_t
    for index in range(len(shape.fields)):
        field: Field = shape.fields[index]
        if field.required and not (present >> index) & 1:
            if not refuse(checker, path, field.name, "missing", field, shape):
                return False
    return True
