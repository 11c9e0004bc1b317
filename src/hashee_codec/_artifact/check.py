"""Checks a whole artifact: picks its shape, runs the passes, and holds it to the size limit."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref

from hashee_codec._artifact import rules
from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.shape import Shape, Words
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._artifact.checker import refuse
    from hashee_codec._artifact.fields import check_object
    from hashee_codec._artifact.shape import word_index
    from hashee_codec._json.convert import convert, report_of, start_conversion
    from hashee_codec._json.scan import most_bytes, scan_value, start_scan
    from hashee_codec._json.write import too_large, write

    Mode = int

_DECIDING = cython.declare(Words, Words(["subtype", "blocks", "payload"]))
_BLOCK_ARTIFACT = cython.declare(Shape, rules.BLOCK_ARTIFACT)
_PAYLOAD_ARTIFACT = cython.declare(Shape, rules.PAYLOAD_ARTIFACT)
_BLOCK_SUBTYPES = cython.declare(dict, rules.BLOCK_SUBTYPES)
_PAYLOADS = cython.declare(dict, rules.PAYLOADS)
_UNKNOWN_SUBTYPE = cython.declare(Shape, rules.UNKNOWN_SUBTYPE)


def check_artifact(artifact: Any, limits: Limits, mode: Mode) -> Checker:
    """Checks everything. The artifact is written only if its size cannot be settled without that."""
    checker: Checker = check_rules(artifact, limits, mode)
    if most_bytes(checker) > limits.max_artifact_bytes:
        write_artifact(checker)
    return checker


def write_artifact(checker: Checker) -> bytes:
    """The canonical bytes of the artifact that has just been checked, held to the size limit."""
    data: bytes = write(checker, checker.artifact)
    if len(data) > checker.limits.max_artifact_bytes:
        raise too_large("the artifact", len(data), checker.limits.max_artifact_bytes)
    return data


def check_rules(artifact: Any, limits: Limits, mode: Mode) -> Checker:
    """Checks everything but the exact size."""
    checker: Checker = Checker.__new__(Checker)
    checker.limits = limits
    checker.mode = mode
    # Some room past the limit, so that a card that is only somewhat too large is told its exact size.
    budget: cython.Py_ssize_t = 4 * limits.max_artifact_bytes
    start_scan(checker, budget, limits.max_depth, False)
    collecting: cython.bint = capi.pause_collector()  # a finalizer could free what the walk has borrowed
    try:
        if _artifact(checker, artifact, None) and checker.size <= budget:
            return checker
    finally:
        if collecting:
            capi.resume_collector()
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
    start_scan(checker, 4 * budget, checker.max_depth, True)
    if not checker.job.stopped and _artifact(checker, copy, "") and checker.job.report is None:
        return 0
    report = report_of(checker.job)
    # The size is reported with the other problems, so that one round of repairs is enough.
    if not report.full and scan_value(
        start_scan(checker, budget, checker.max_depth, True), capi.ref(copy), 0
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
    found = cython.declare(Ref[3])
    found[0] = found[1] = found[2] = cython.NULL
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
    checker.shape = _UNKNOWN_SUBTYPE
    if found[0] and capi.is_str(found[0]) and capi.str_length(found[0]) <= checker.budget:
        checker.subtype = cython.cast(object, found[0])
        subtypes: dict[str, Shape] = _BLOCK_SUBTYPES if found[1] else _PAYLOADS
        checker.shape = subtypes.get(checker.subtype, _UNKNOWN_SUBTYPE)
    shape: Shape = _BLOCK_ARTIFACT if found[1] else _PAYLOAD_ARTIFACT
    return check_object(checker, capi.ref(artifact), shape, True, 1, path)
