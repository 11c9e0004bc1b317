cimport cython

from hashee_codec._json.capi cimport Ref


@cython.no_gc
@cython.freelist(4)
cdef class Scan:
    cdef Py_ssize_t size, budget, max_depth, numbers, keys, whole_floats, extreme_floats, shared_visits
    cdef bint converted, irregular, beyond_64_bits


cdef Scan start_scan(Scan scan, Py_ssize_t budget, Py_ssize_t max_depth, bint converted)
cdef Py_ssize_t most_bytes(Scan scan) noexcept
cdef int float_spelling(double number) noexcept
cdef bint is_moment(Ref value) noexcept
cdef bint scan_key(Scan scan, Ref key) noexcept
cdef bint scan_scalars(Scan scan, Ref* items, Py_ssize_t count) noexcept
cdef bint scan_value(Scan scan, Ref value, Py_ssize_t depth) noexcept

cdef enum:
    SAME, WHOLE, ODD, NOT_FINITE
    # orjson refuses to write at a nesting of 255.
    ORJSON_DEPTH = 200
