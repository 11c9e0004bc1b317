# cython: nonecheck=False
cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp

from hashee_codec._json.capi cimport Byte, Ref, ascii_data, is_ascii, is_str, last_bytes, str_length

cpdef enum Kind:
    TEXT
    NAME  # a non-empty string
    URL  # starts with one of `starts`, in any letter case, and goes on
    CHOICE  # one of `choices`
    FLAG
    NUMBER  # from `low` to `high`
    TEXT_OR_NUMBER
    SCALAR  # a string, a number or a boolean
    ANY
    # An input's value and bounds. Each may also be "", which counts as absent.
    NUMERAL  # a number, or a string that spells one
    DATE  # YYYY-MM-DD
    NO_BOUND  # nothing else, as it would be ignored
    ARRAY
    # The kinds from here on hold values with rules of their own.
    TEXTS  # an array of strings
    LIST  # an array of objects of the shape `of`
    OPTIONS  # as LIST, but an item may also be a string
    ROWS
    BLOCKS
    PAYLOAD


@cython.final
cdef class Words:
    cdef readonly tuple words
    cdef signed char[256] table
    cdef Ref[64] texts
    cdef uint64_t[64] endings


@cython.final
cdef class Field:
    cdef readonly str name, doc, limit, at_most
    cdef readonly Kind kind
    cdef readonly bint required, ours, unique, filled
    cdef readonly tuple choices, starts
    cdef readonly object low, high
    cdef readonly Shape of
    cdef Words words
    cdef int types
    cdef int name_index, at_most_name  # in the rule table's `NAMES`


@cython.final
cdef class Shape:
    cdef readonly str name, doc, label, switch
    cdef readonly tuple fields, one_of, headings
    cdef readonly bint answered_once, asks
    cdef readonly dict cases
    cdef Words case_words
    cdef tuple case_shapes
    # By index in the rule table's `NAMES`.
    cdef Ref[64] field_named
    cdef uint64_t known, required, needs_one
    cdef int switch_name, heading_count
    cdef int[4] heading_names


cpdef Words index_names(list shapes)
cdef bint is_slip(Ref key, Ref name) noexcept
cdef bint has_allowed_start(Field field, str url) except -1
cdef object comparable(Field field, object value)


cdef inline Byte first_slot(uint64_t ending) noexcept:
    return (ending * 0x9E3779B97F4A7C15ULL) >> 56


cdef inline int word_index(Words words, Ref text) noexcept:
    """Where `text` stands among the words, or -1."""
    if not is_str(text) or not is_ascii(text) or not str_length(text):
        return -1
    cdef uint64_t ending = last_bytes(text)
    cdef Byte slot = first_slot(ending)
    cdef int index = words.table[slot]
    while index >= 0:
        if words.endings[index] == ending and str_length(words.texts[index]) == str_length(text):
            if str_length(text) <= 8 or not memcmp(ascii_data(text), ascii_data(words.texts[index]), str_length(text)):
                break
        slot += 1
        index = words.table[slot]
    return index
