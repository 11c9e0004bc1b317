cimport cython

from hashee_codec._json.capi cimport Ref, Text

cpdef enum Kind:
    TEXT
    NAME  # a non-empty string
    IMAGE_URL
    CHOICE  # one of `choices`
    FLAG
    NUMBER  # from `low` to `high`
    TEXT_OR_NUMBER
    SCALAR  # a string, a number or a boolean
    ANY
    TEXTS  # an array of strings
    # The kinds from here on hold objects with rules of their own.
    LIST  # an array of objects of the shape `of`
    OPTIONS  # as LIST, but an item may also be a string
    ROWS
    BLOCKS
    PAYLOAD


@cython.final
cdef class Words:
    cdef readonly tuple words
    cdef signed char[128] table
    cdef Py_ssize_t[32] lengths
    cdef Text[32] texts


@cython.final
cdef class Field:
    cdef readonly str name, doc, limit
    cdef readonly Kind kind
    cdef readonly bint required, ours, unique
    cdef readonly tuple choices
    cdef readonly object low, high
    cdef readonly Shape of
    cdef Words words


@cython.final
cdef class Shape:
    cdef readonly str name, doc, label
    cdef readonly tuple fields, one_of, headings
    cdef readonly bint answered_once
    cdef Words words
    cdef unsigned int required_mask, one_of_mask


cdef int word_index(Words words, Ref text) noexcept
cdef bint is_slip(Ref key, Ref name) noexcept
