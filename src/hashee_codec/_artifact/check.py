# cython: nonecheck=False
"""Checks a whole artifact: picks its shape, runs the passes, and holds it to the size limit."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref
from cython.cimports.libc.string import memset

from hashee_codec._artifact import rules
from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.shape import Shape, Words
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._artifact.checker import new_checker, refuse
    from hashee_codec._artifact.fields import check_object
    from hashee_codec._artifact.shape import word_index
    from hashee_codec._json.convert import convert, report_of, start_conversion
    from hashee_codec._json.measure import measure
    from hashee_codec._json.scan import CONVERTED, TO_CHECK, TO_WRITE, most_bytes, scan_value, start_scan
    from hashee_codec._json.write import too_large, write

    Mode = int
    Source = int

_DECIDING = cython.declare(Words, Words(["subtype", "blocks", "payload", "artifact_id", "title"]))
_BLOCK_ARTIFACT = cython.declare(Shape, rules.BLOCK_ARTIFACT)
_PAYLOAD_ARTIFACT = cython.declare(Shape, rules.PAYLOAD_ARTIFACT)
_BLOCK_SUBTYPES = cython.declare(Words, Words(rules.BLOCK_SUBTYPES))
_BLOCK_SHAPES = cython.declare(tuple, tuple(rules.BLOCK_SUBTYPES.values()))
_PAYLOAD_SUBTYPES = cython.declare(Words, Words(rules.PAYLOADS))
_PAYLOAD_SHAPES = cython.declare(tuple, tuple(rules.PAYLOADS.values()))
_UNKNOWN_SUBTYPE = cython.declare(Shape, rules.UNKNOWN_SUBTYPE)


def check_artifact(artifact: Any, limits: Limits, mode: Mode) -> Checker:
    """Checks everything. The artifact is written only if its size cannot be settled without that."""
    checker: Checker = check_from(artifact, limits, mode, TO_CHECK)
    check_size(checker)
    return checker


def check_size(checker: Checker) -> cython.int:
    """Holds an artifact that has just been checked to the size limit, writing it only if need be."""
    limit: cython.Py_ssize_t = checker.limits.max_artifact_bytes
    if most_bytes(checker) > limit and measure(capi.ref(checker.artifact)) > limit:
        write_artifact(checker)
    return 0


def write_artifact(checker: Checker) -> bytes:
    """The canonical bytes of the artifact that has just been checked, held to the size limit."""
    data: bytes = write(checker, checker.artifact)
    if len(data) > checker.limits.max_artifact_bytes:
        raise too_large("the artifact", len(data), checker.limits.max_artifact_bytes)
    return data


def check_rules(artifact: Any, limits: Limits, mode: Mode) -> Checker:
    """Checks everything but the exact size, for an artifact that is about to be written."""
    return check_from(artifact, limits, mode, TO_WRITE)


def check_from(artifact: Any, limits: Limits, mode: Mode, source: Source) -> Checker:
    checker: Checker = new_checker(limits, mode)
    # Some room past the limit, so that a card that is only somewhat too large is told its exact size.
    budget: cython.Py_ssize_t = 4 * limits.max_artifact_bytes
    start_scan(checker, budget, limits.max_depth, source)
    collecting: cython.bint = capi.pause_collector()  # a finalizer could free what the walk has borrowed
    try:
        if _artifact(checker, artifact, None) and checker.size <= budget:
            return checker
    finally:
        capi.restore_collector(collecting)
    _reporting_pass(checker, artifact, budget)
    return checker


@cython.cfunc
@cython.exceptval(-1)
def _reporting_pass(checker: Checker, artifact: Any, budget: cython.Py_ssize_t) -> cython.int:
    limit: cython.Py_ssize_t = checker.limits.max_artifact_bytes
    checker.job = start_conversion(None, budget, checker.max_depth)
    copy = convert(checker.job, artifact)
    if checker.job.over:
        raise too_large("the artifact", None, limit)
    start_scan(checker, 4 * budget, checker.max_depth, CONVERTED)
    if not checker.job.stopped and _artifact(checker, copy, "") and checker.job.report is None:
        return 0
    report = report_of(checker.job)
    # The size is reported with the other problems, so that one round of repairs is enough.
    if not report.full and scan_value(
        start_scan(checker, budget, checker.max_depth, CONVERTED), capi.ref(copy), 0
    ):
        size: cython.Py_ssize_t = len(write(checker, copy)) if most_bytes(checker) > limit else 0
        if size > limit:
            report.add_limit(too_large("the artifact", size, limit))
    raise report.error()


@cython.cfunc
@cython.exceptval(-1)
def _artifact(checker: Checker, artifact: Any, path: str | None) -> cython.bint:
    if type(artifact) is not dict:
        return refuse(checker, path, None, "wrong_type", "an object", artifact)
    found = cython.declare(Ref[5])
    memset(found, 0, cython.sizeof(found))
    position: cython.Py_ssize_t = 0
    key: Ref = cython.NULL
    item: Ref = cython.NULL
    if capi.dict_length(capi.ref(artifact)) > checker.budget:
        return False
    while capi.dict_next(
        capi.ref(artifact), cython.address(position), cython.address(key), cython.address(item)
    ):
        index: cython.int = word_index(_DECIDING, key)
        if index >= 0:
            found[index] = item
    if (not found[1]) == (not found[2]):
        return refuse(checker, path, None, "no_body", None, artifact)
    checker.artifact = artifact
    checker.body = cython.cast(object, found[1] if found[1] else found[2])
    checker.subtype = cython.cast(object, found[0]) if found[0] else None
    checker.inner_id = cython.cast(object, found[3]) if found[2] and found[3] else None
    checker.inner_title = cython.cast(object, found[4]) if found[2] and found[4] else None
    index = word_index(_BLOCK_SUBTYPES if found[1] else _PAYLOAD_SUBTYPES, capi.ref(checker.subtype))
    shapes: tuple[Shape, ...] = _BLOCK_SHAPES if found[1] else _PAYLOAD_SHAPES
    checker.shape = _UNKNOWN_SUBTYPE if index < 0 else shapes[index]
    shape: Shape = _BLOCK_ARTIFACT if found[1] else _PAYLOAD_ARTIFACT
    return check_object(checker, capi.ref(artifact), shape, True, 1, path)
