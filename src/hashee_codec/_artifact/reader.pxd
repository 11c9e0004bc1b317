cimport cython

from hashee_codec._json.buffer cimport Buffer, put_raw
from hashee_codec._json.capi cimport Text

cdef enum:
    SPACE = 1
    MARK = 2
    DOUBTFUL = 4


@cython.final
cdef class Reader:
    cdef Text text
    cdef Py_ssize_t end, fuel, enough
    cdef Buffer out
    cdef bint space, between_blocks, has_margin
    cdef int open_spans
    cdef Py_ssize_t[16] span_ends, span_resumes


cdef Reader new_reader(Buffer out, str text, Py_ssize_t enough)
cdef bint is_plain_line(str text, Py_ssize_t max_bytes) except -1
cdef Py_ssize_t copy_text(Reader reader, Py_ssize_t at, Py_ssize_t end) except -1
cdef Py_ssize_t copy_next(Reader reader, Py_ssize_t at, Py_ssize_t end, unsigned char stops) except -1
cdef unsigned int code_point(Text text) noexcept
cdef bint among(unsigned char byte, const char* marks) noexcept
cdef bint starts(Text text, const char* prefix) noexcept
cdef Py_ssize_t run_length(Text text, Py_ssize_t at, Py_ssize_t end) noexcept
cdef Py_ssize_t find(Reader reader, unsigned char byte, Py_ssize_t at, Py_ssize_t end) noexcept
cdef bint open_span(Reader reader, Py_ssize_t end, Py_ssize_t resume) noexcept
