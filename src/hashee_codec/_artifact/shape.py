# cython: nonecheck=False
"""The parts that the rule table is built from, laid out so that the checker can look them up quickly."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.hashee_codec._json.capi import Ref, Text
from cython.cimports.libc.string import memset

if not cython.compiled:
    # What a field holds. shape.pxd has the real enum, and says what each member means.
    Kind = IntEnum(
        "Kind",
        "TEXT NAME URL CHOICE FLAG NUMBER TEXT_OR_NUMBER SCALAR ANY TEXTS LIST OPTIONS ROWS BLOCKS PAYLOAD",
    )

    def first_slot(data: Text, length: int) -> Any:
        """Defined inline in shape.pxd."""

    def word_index(words: Words, text: Ref) -> Any:
        """Defined inline in shape.pxd."""


class Words:
    """A small set of ASCII words, searched without hashing the whole text or running Python code."""

    words: tuple[str, ...]
    table: Any
    texts: Any
    lengths: Any

    def __init__(self, words: Any) -> None:
        self.words = tuple(words)
        if len(self.words) > 31 or not all([word and word.isascii() for word in self.words]):
            raise ValueError("at most 31 ASCII words")
        memset(self.table, -1, 128)
        for index, word in enumerate(self.words):
            self.texts[index], self.lengths[index] = capi.str_data(capi.ref(word)), len(word)
            slot: cython.uint = first_slot(self.texts[index], self.lengths[index])
            while self.table[slot] >= 0:
                slot = (slot + 1) & 127
            self.table[slot] = index


def is_slip(key: Ref, name: Ref) -> cython.bint:
    """Whether the string `key` is `name` mistyped.

    That is: in another letter case, with two neighbours swapped, or, in a name of seven letters or
    more, with one letter added, missing or wrong.
    """
    if not capi.str_is_ascii(key):
        return False
    typed: Text = capi.str_data(key)
    meant: Text = capi.str_data(name)
    typed_end: cython.Py_ssize_t = capi.str_length(key)
    meant_end: cython.Py_ssize_t = capi.str_length(name)
    start: cython.Py_ssize_t = 0
    while start < min(typed_end, meant_end) and capi.lower(typed[start]) == meant[start]:
        start += 1
    while start < min(typed_end, meant_end) and capi.lower(typed[typed_end - 1]) == meant[meant_end - 1]:
        typed_end -= 1
        meant_end -= 1
    if typed_end - start == 2 and meant_end - start == 2:
        return bool(
            capi.lower(typed[start]) == meant[start + 1] and capi.lower(typed[start + 1]) == meant[start]
        )
    differing: cython.Py_ssize_t = max(typed_end, meant_end) - start
    return differing == 0 or (differing == 1 and capi.str_length(name) >= 7)


class Field:
    """One field of an object. An optional one may also be null, which counts as absent."""

    name: str
    kind: Kind
    doc: str
    required: bool
    ours: bool
    """Hashee's docs name the feature but no field for it, so the name is this project's."""
    unique: bool
    """No two objects of one array share this field's value."""
    choices: tuple[str, ...]
    starts: tuple[str, ...]
    low: Any
    high: Any
    limit: str | None
    """The attribute of `Limits` that bounds this field's length."""
    of: Shape | None
    words: Words

    def __init__(
        self,
        name: str,
        kind: Kind,
        doc: str,
        *,
        required: bool = False,
        ours: bool = False,
        unique: bool = False,
        choices: tuple[str, ...] = (),
        starts: tuple[str, ...] = (),
        low: Any = None,
        high: Any = None,
        limit: str | None = None,
        of: Shape | None = None,
    ) -> None:
        self.name, self.kind, self.doc = name, kind, doc
        self.required, self.ours, self.unique = required, ours, unique
        self.choices, self.low, self.high, self.limit, self.of = choices, low, high, limit, of
        self.starts, self.words = starts, Words(choices)


class Shape:
    """One kind of object: a block, a payload, or an item of one of their arrays."""

    name: str
    doc: str
    fields: tuple[Field, ...]
    one_of: tuple[str, ...]
    """At least one of these optional fields must be set."""
    headings: tuple[str, ...]
    """The fields whose text may stand in a preview, best first."""
    label: str
    """The preview of a card of this subtype that has no text of its own."""
    answered_once: bool
    """The subtype asks for a decision, so by default only one answer to the current revision counts."""
    words: Words
    required_mask: cython.uint
    one_of_mask: cython.uint

    def __init__(
        self,
        name: str,
        doc: str,
        *fields: Any,
        one_of: tuple[str, ...] = (),
        headings: tuple[str, ...] = (),
        label: str = "",
        answered_once: bool = False,
    ) -> None:
        self.name, self.doc, self.fields = name, doc, fields
        self.one_of, self.headings, self.label, self.answered_once = one_of, headings, label, answered_once
        self.words = Words([field.name for field in fields])
        for index, field in enumerate(fields):
            self.required_mask |= field.required << index
            self.one_of_mask |= (field.name in one_of) << index
