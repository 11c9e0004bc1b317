cimport cython

from hashee_codec._json.buffer cimport Buffer, put_raw
from hashee_codec._json.capi cimport Text


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Reader:
    cdef Text text
    cdef Py_ssize_t end, fuel, enough
    cdef Buffer out
    cdef bint space
    cdef int open_spans
    cdef Py_ssize_t[16] span_ends, span_resumes


cdef int put_plain_text(Buffer out, str text, bint markdown, Py_ssize_t enough) except -1
