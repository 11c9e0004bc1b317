"""Checks and writes what a partial update and a response hold. `message` reads them back."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._errors import invalid
from hashee_codec._json.buffer import Buffer
from hashee_codec._json.scan import Scan
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._artifact.change import check_change
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_integer, put_string
    from hashee_codec._json.write import make_plain, too_large, write


def is_whole_artifact(value: Any) -> cython.bint:
    """Whether a caller's `artifact=` has a subtype. It runs none of their code."""
    if isinstance(value, dict):
        for name in dict.keys(value):
            if isinstance(name, str) and str.__eq__(name, "subtype"):
                return True
    return False


def write_change(kind: str, value: Any, limits: Limits) -> bytes:
    """The canonical bytes of a caller's `updates`, `patch` or payload."""
    # No change but a patch can be larger than the card that it gives. A patch wraps values two deeper.
    limit: cython.Py_ssize_t = limits.max_frame_bytes if kind == "patch" else limits.max_artifact_bytes
    scan: Scan = Scan.__new__(Scan)
    value = make_plain(
        scan, value, None, "the change", limit, limits.max_depth + (2 if kind == "patch" else 0)
    )
    written: bytes = write(scan, value)
    if len(written) > limit:
        raise too_large("the change", len(written), limit)
    if kind == "artifact" and is_whole_artifact(value):  # its key became "subtype" only by conversion
        raise invalid("invalid_change", "/subtype", "this key must be a string")
    check_change(kind, value, "")
    return written


def change_plaintext(kind: str, written: bytes) -> bytes:
    out: Buffer = new_buffer(len(written) + len(kind) + 5)
    put(out, b"{")
    put_string(out, kind)
    put(out, b":")
    put_bytes(out, written, 0, len(written))
    put(out, b"}")
    return finish(out)


def plain_values(scan: Scan, values: Any, limits: Limits) -> Any:
    """A caller's `values=` as a plain object, which `scan` has walked."""
    given = {} if values is None else values
    plain = make_plain(scan, given, None, "values", limits.max_frame_bytes, limits.max_depth)
    if type(plain) is not dict:
        raise invalid("wrong_type", "", "values must be an object")
    return plain


def write_response(
    ref_action: str, sequence: cython.longlong, shown: str | None, values: Any, limits: Limits
) -> bytes:
    scan: Scan = Scan.__new__(Scan)
    written: bytes = write(scan, plain_values(scan, values, limits))
    out: Buffer = new_buffer(len(written) + len(ref_action) + 64)
    put(out, b'{"ref_action":')
    put_string(out, ref_action)
    put(out, b',"sequence":')
    put_integer(out, sequence)
    if shown is not None:
        put(out, b',"shown":')
        put_string(out, shown)
    put(out, b',"values":')
    put_bytes(out, written, 0, len(written))
    put(out, b"}")
    return finish(out)
