# cython: nonecheck=False
"""Checks a table's rows, which is where most of a large card's values are."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref
from cython.cimports.libc.string import memset

from hashee_codec._artifact.checker import Checker

if not cython.compiled:
    from hashee_codec._artifact.checker import below, refuse
    from hashee_codec._json.scan import LONG_ARRAY, scan_key, scan_scalars, scan_value
    from hashee_codec._json.tree import as_text


def check_rows(
    checker: Checker, rows: Ref, columns: Ref, depth: cython.Py_ssize_t, path: str | None
) -> cython.bint:
    """Checks the array `rows`, at nesting `depth`, against `columns`. Returns whether to go on."""
    if not columns or not capi.is_array(columns):
        return scan_value(checker, rows, depth - 1)  # the fault in "columns" is reported where it lies
    if path is None and capi.array_length(rows) > (0 if depth >= checker.max_depth else checker.budget):
        return False
    width: cython.Py_ssize_t = capi.array_length(columns)
    items: cython.pointer[Ref] = capi.array_items(rows)
    names: set[Any] | None = None
    known = cython.declare(Ref[128])
    known_sizes = cython.declare("Py_ssize_t[128]")
    index: cython.Py_ssize_t
    checker.size += capi.array_length(rows) + 1
    checker.irregular |= max(capi.array_length(rows), width) > LONG_ARRAY
    for index in range(capi.array_length(rows)):
        row: Ref = items[index]
        if capi.is_array(row):
            checker.size += width + 1
            if capi.array_length(row) == width and scan_scalars(checker, capi.array_items(row), width):
                continue
        elif capi.is_dict(row):
            if names is None:
                names = _names(checker, columns)
                memset(known, 0, cython.sizeof(known))
            if _keyed_row(checker, row, names, known, known_sizes):
                continue
        if path is None or not _explain(checker, cython.cast(object, row), width, names, below(path, index)):
            return False
    return True


@cython.cfunc
def _names(checker: Checker, columns: Ref) -> set[Any]:
    """The columns may not have been scanned yet, so their number and lengths are bounded here."""
    names: set[Any] = set()
    size: cython.Py_ssize_t = 0
    for column in cython.cast(object, columns):
        name = as_text(column)
        size += 1 if name is None else len(name) + 1
        if size > checker.budget:
            break
        names.add(name)
    return names


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _keyed_row(
    checker: Checker,
    row: Ref,
    names: set[Any],
    known: cython.pointer[Ref],
    known_sizes: cython.pointer[cython.Py_ssize_t],
) -> cython.bint:
    """Rows nearly always share their key objects, so `known` keeps the one last checked at each place."""
    cells = cython.declare(Ref[32])
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    count: cython.Py_ssize_t = capi.dict_length(row)
    index: cython.Py_ssize_t
    checker.size += 1
    for index in range(count):
        slot: cython.Py_ssize_t = index & 31
        capi.dict_next(row, cython.address(position), cython.address(key), cython.address(cells[slot]))
        if key == known[index & 127]:
            checker.size += known_sizes[index & 127]
        else:
            before: cython.Py_ssize_t = checker.size
            if not scan_key(checker, key) or cython.cast(object, key) not in names:
                return False
            known[index & 127] = key
            known_sizes[index & 127] = checker.size - before
        if (slot == 31 or index == count - 1) and not scan_scalars(checker, cells, slot + 1):
            return False
    return True


@cython.cfunc
@cython.exceptval(-1)
def _explain(
    checker: Checker, row: Any, width: cython.Py_ssize_t, names: Any, path: str | None
) -> cython.bint:
    """Reports what is wrong with a row that was refused."""
    if type(row) is not dict and not capi.is_array(capi.ref(row)):
        return refuse(checker, path, None, "wrong_type", "an array or an object", row)
    if type(row) is not dict and len(row) != width:
        return refuse(checker, path, None, "row_length", width, len(row))
    for token, cell in row.items() if type(row) is dict else enumerate(row):
        if type(row) is dict and token not in names:
            if not refuse(checker, path, token, "unknown_column", None, None):
                return False
        elif type(cell) is dict or capi.is_array(capi.ref(cell)):
            if not refuse(checker, path, token, "wrong_type", "a string, a number, a boolean or null", cell):
                return False
    return True
