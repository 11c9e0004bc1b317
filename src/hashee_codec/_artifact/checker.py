# cython: nonecheck=False
"""The state of one check of an artifact, and how it reports a broken rule.

The same rules run in one of two passes. The *quick* pass walks the caller's own objects, runs no
Python code, and gives up at the first thing that is not plain and right. The *reporting* pass then
walks a private copy and lists every problem. Paths are None in the quick pass.
"""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._artifact import wording as _wording
from hashee_codec._artifact.shape import Shape
from hashee_codec._json.convert import Conversion
from hashee_codec._json.scan import Scan
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._json.convert import report_of
    from hashee_codec._json.tree import as_text, pointer

    # READING keeps unknown tags, subtypes and variants. WRITING refuses them, and slips in field
    # names. STRICT refuses every unknown field as well.
    READING, WRITING, STRICT = range(3)
    Mode = int


class Checker(Scan):
    limits: Limits
    mode: int
    job: Conversion
    """The conversion that made the private copy, whose report this pass adds to."""
    identity: Any
    """The value of the unique field in the object last checked, or NULL."""

    # What a check that passed has found.
    artifact: Any
    """The artifact, plain: the caller's own object or a copy."""
    subtype: Any
    shape: Shape
    """The subtype's row in the rule table."""
    body: Any
    """The blocks or the payload."""
    inner_id: Any
    inner_title: Any


def new_checker(limits: Limits, mode: Mode) -> Checker:
    checker: Checker = Checker.__new__(Checker)
    checker.limits, checker.mode = limits, mode
    return checker


def own_id(checker: Checker) -> Any:
    """The id that stands inside a checked payload artifact, or None."""
    return None if checker.inner_id is None else as_text(checker.inner_id)


def below(path: str | None, token: object) -> str | None:
    return None if path is None else pointer(path, token)


def refuse(
    checker: Checker, path: str | None, token: object, wording: str, rule: object, found: object
) -> cython.bint:
    """Reports a problem at `token` below `path` in the words of `wording.py`. Returns whether to go on."""
    if path is None:
        return False
    report = report_of(checker.job)
    code, message = getattr(_wording, wording)(rule, found)
    report.add(code, path if token is None else pointer(path, token), message)
    return not report.full
