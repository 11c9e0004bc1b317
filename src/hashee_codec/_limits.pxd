cimport cython


@cython.final
cdef class Limits:
    cdef readonly Py_ssize_t max_blocks, max_artifact_bytes, max_frame_bytes, max_ui_chars
    cdef readonly Py_ssize_t max_updates, max_live, max_lifetime, max_responders
    cdef readonly Py_ssize_t max_depth, max_json_bytes


cdef Limits _DEFAULTS

cpdef Limits limits_of(object limits)
cpdef object clock_of(object clock)
cpdef double read_clock(object clock) except -1
