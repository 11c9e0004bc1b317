# cython: annotation_typing=False
"""The public calls that need no key."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import cython

from hashee_codec._artifact.envelope import Decoded
from hashee_codec._errors import invalid
from hashee_codec._json.scan import Scan
from hashee_codec._limits import Limits

if not cython.compiled:
    from hashee_codec._artifact.change import change_kind, changed, check_change, compacted, make_change
    from hashee_codec._artifact.check import check_artifact, check_rules, write_artifact
    from hashee_codec._artifact.checker import READING, STRICT, WRITING
    from hashee_codec._artifact.envelope import flag_argument, read_envelope, text_argument, write_envelope
    from hashee_codec._artifact.preview import PREVIEW_BYTES, preview_of
    from hashee_codec._json.read import json_text, parse
    from hashee_codec._json.tree import clone
    from hashee_codec._json.write import make_plain
    from hashee_codec._limits import limits_of

Artifact = Mapping[str, Any]
"""A card, as a dict. The type is Mapping so that TypedDicts fit."""


def validate(artifact: object, *, strict: bool = False, limits: Limits | None = None) -> None:
    """Raises a ValidationError that lists everything wrong with `artifact`.

    Unknown fields pass unless they look like a slip for a known one, or `strict` is set.
    """
    check_artifact(artifact, limits_of(limits), STRICT if flag_argument("strict", strict) else WRITING)


def preview(
    artifact: Artifact,
    *,
    title: str | None = None,
    summary: str | None = None,
    max_bytes: int = 240,
    limits: Limits | None = None,
) -> str:
    """One line of plain text for a notification, at most `max_bytes` long in UTF-8."""
    bounds = limits_of(limits)
    if type(max_bytes) is not int or max_bytes < 0:
        raise invalid("invalid_argument", "", "max_bytes must be a whole number, 0 or more")
    title = text_argument("title", title, bounds)
    summary = text_argument("summary", summary, bounds)
    return preview_of(check_artifact(artifact, bounds, READING), title, summary, min(max_bytes, 1 << 40))


def encode(
    artifact: Artifact,
    *,
    title: str | None = None,
    summary: str | None = None,
    forwardable: bool = False,
    limits: Limits | None = None,
) -> bytes:
    """The artifact, its title, summary and preview as canonical JSON: checked, and not yet sealed."""
    bounds = limits_of(limits)
    title = text_argument("title", title, bounds)
    summary = text_argument("summary", summary, bounds)
    checker = check_rules(artifact, bounds, WRITING)
    data = write_artifact(checker)
    line = preview_of(checker, title, summary, PREVIEW_BYTES)
    return write_envelope(data, title, summary, flag_argument("forwardable", forwardable), line, bounds)


def decode(data: bytes | bytearray | memoryview | str, *, limits: Limits | None = None) -> Decoded:
    """Reads what `encode` wrote. Tags and subtypes of later versions are kept."""
    bounds = limits_of(limits)
    text = json_text(data, "the message", bounds.max_frame_bytes)
    decoded: Decoded = cython.declare(Decoded, Decoded.__new__(Decoded))
    read_envelope(decoded, parse(text), text, bounds)
    return decoded


def diff(
    old: Artifact, new: Artifact, *, compact: bool = False, limits: Limits | None = None
) -> dict[str, Any]:
    """The change that turns `old` into `new`; `{}` if their canonical bytes are equal.

    With `compact`, it is a JSON Patch wherever that is smaller.
    """
    bounds = limits_of(limits)
    small = flag_argument("compact", compact)
    before = check_artifact(old, bounds, READING)
    after = check_artifact(new, bounds, READING)
    if after.job is not None:  # the caller's code ran while `new` was converted, and may have edited `old`
        before = check_artifact(before.artifact, bounds, READING)
    change = make_change(before.artifact, after.artifact)
    return compacted(change, before.artifact, after.artifact) if small else change


def apply(old: Artifact, change: Mapping[str, Any], *, limits: Limits | None = None) -> dict[str, Any]:
    """A new, checked artifact: `old` with a change from `diff` or from an opened update."""
    bounds = limits_of(limits)
    before = clone(check_rules(old, bounds, READING).artifact)
    scan: Scan = cython.declare(Scan, Scan.__new__(Scan))
    plain = clone(
        make_plain(scan, change, None, "the change", 4 * bounds.max_frame_bytes, bounds.max_depth + 3)
    )
    if plain != {}:
        kind = change_kind(plain)
        check_change(kind, plain[kind], f"/{kind}")
    new: dict[str, Any] = changed(before, plain)
    check_artifact(new, bounds, READING)
    return new
