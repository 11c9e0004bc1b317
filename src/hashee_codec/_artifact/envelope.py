# cython: nonecheck=False
"""An artifact with what travels beside it, as the bytes that get sealed."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi

from hashee_codec._artifact.checker import Checker
from hashee_codec._errors import ValidationError, invalid
from hashee_codec._json.buffer import Buffer
from hashee_codec._json.convert import LONE_SURROGATE
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._artifact.check import check_from, check_size
    from hashee_codec._artifact.checker import READING
    from hashee_codec._artifact.oneline import harmless_line
    from hashee_codec._artifact.preview import PREVIEW_BYTES, preview_of
    from hashee_codec._json.buffer import finish, new_buffer, put, put_bytes, put_string
    from hashee_codec._json.read import check_exactly, text_size
    from hashee_codec._json.scan import PARSED
    from hashee_codec._json.write import too_large


class Decoded:
    """A checked artifact, and what travelled beside it."""

    artifact: Any
    title: str | None
    summary: str | None
    forwardable: bool
    sent_preview: str | None

    @property
    def preview(self) -> str | None:
        """The notification text: one line of at most 240 bytes, whatever the sender put there."""
        return None if self.sent_preview is None else harmless_line(self.sent_preview)


def text_argument(name: str, value: Any, limits: Limits) -> str | None:
    """An optional argument as an exact, well-formed str."""
    if value is None:
        return None
    if not isinstance(value, str):
        raise invalid("invalid_argument", "", f"{name} must be a string")
    size: cython.Py_ssize_t = capi.str_length(capi.ref(value))
    if size > limits.max_frame_bytes:
        raise too_large(f"the {name}", None, limits.max_frame_bytes)
    text: str = value if type(value) is str else str.__str__(value)
    if not capi.str_is_ascii(capi.ref(text)) and not capi.str_utf8(capi.ref(text), cython.address(size)):
        capi.clear_error()
        raise invalid("lone_surrogate", "", f"{name}: {LONE_SURROGATE}")
    return text


def flag_argument(name: str, value: Any) -> cython.bint:
    if value is not True and value is not False:
        raise invalid("invalid_argument", "", f"{name} must be True or False")
    return bool(value is True)


def write_envelope(
    artifact: bytes,
    title: str | None,
    summary: str | None,
    forwardable: cython.bint,
    preview: str,
    limits: Limits,
) -> bytes:
    """Joins checked parts, in the canonical order of their names, without writing the artifact again."""
    room: cython.Py_ssize_t = (
        len(preview) + (0 if title is None else len(title)) + (0 if summary is None else len(summary))
    )
    out: Buffer = new_buffer(len(artifact) + room + 80)
    put(out, b'{"artifact":')
    put_bytes(out, artifact, 0, len(artifact))
    if forwardable:
        put(out, b',"forwardable":true,"preview":')
    else:
        put(out, b',"forwardable":false,"preview":')
    put_string(out, preview)
    if summary is not None:
        put(out, b',"summary":')
        put_string(out, summary)
    if title is not None:
        put(out, b',"title":')
        put_string(out, title)
    put(out, b"}")
    if out.length > limits.max_frame_bytes:
        raise too_large("the message", out.length, limits.max_frame_bytes)
    return finish(out)


def read_envelope(decoded: Decoded, envelope: Any, text: Any, limits: Limits) -> Checker:
    """Checks the `envelope` that was parsed from `text`, and fills in `decoded`."""
    members: dict[str, Any] = envelope if type(envelope) is dict else {}
    artifact = members.get("artifact")
    if artifact is None:
        raise invalid("missing_field", "/artifact", 'expected an object that holds "artifact"')
    try:
        checker: Checker = check_from(artifact, limits, READING, PARSED)
    except ValidationError as error:
        error._move_below("/artifact")
        raise
    # Canonical bytes are longer than the text they came from only where it spelled a float shorter, as
    # 1e15 is by 12 bytes. So text that is short enough settles the size without writing anything.
    most: cython.Py_ssize_t = text_size(text) + 12 * checker.whole_floats + checker.stretch
    if most > limits.max_artifact_bytes:
        check_size(checker)
    if checker.beyond_64_bits:
        check_exactly(text, limits.max_depth + 1)
    decoded.artifact = artifact
    decoded.title = _text_member(members, "title")
    decoded.summary = _text_member(members, "summary")
    forwardable = members.get("forwardable", False)
    if type(forwardable) is not bool:
        raise invalid("wrong_type", "/forwardable", "expected true or false")
    decoded.forwardable = forwardable
    decoded.sent_preview = _text_member(members, "preview")
    if decoded.sent_preview is None:
        decoded.sent_preview = preview_of(checker, decoded.title, decoded.summary, PREVIEW_BYTES)
    return checker


@cython.cfunc
def _text_member(members: dict[str, Any], name: str) -> Any:
    value = members.get(name)
    if value is not None and type(value) is not str:
        raise invalid("wrong_type", f"/{name}", "expected a string")
    return value
