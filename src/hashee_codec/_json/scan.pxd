from hashee_codec._json.capi cimport Ref
from hashee_codec._json.measure cimport measure

# Where the value under a scan comes from, which decides how much is left to check.
cdef enum Source:
    TO_WRITE  # the caller's, about to go to orjson
    TO_CHECK  # the caller's, and likely never to be written, so its text is not made into UTF-8
    PARSED  # from the parser, so its text is well-formed
    CONVERTED  # from `convert`, which has also checked its size and its large integers


cdef class Scan:
    cdef Py_ssize_t size, budget, max_depth, numbers, keys, whole_floats, stretch, shared_visits
    cdef Source source
    cdef bint irregular, beyond_64_bits


cdef Scan start_scan(Scan scan, Py_ssize_t budget, Py_ssize_t max_depth, Source source)
cdef Py_ssize_t most_bytes(Scan scan) noexcept
cdef int float_spelling(double number) noexcept
cdef bint is_moment(Ref value) noexcept
cdef bint scan_key(Scan scan, Ref key) noexcept
cdef bint scan_scalars(Scan scan, Ref* items, Py_ssize_t count) noexcept
cdef bint scan_value(Scan scan, Ref value, Py_ssize_t depth) noexcept

cdef enum:
    SAME, WHOLE, ODD, NOT_FINITE
    # orjson writes closing brackets without checking for room, and version 3.11.7 leaves room for as few
    # as 33 (github.com/ijl/orjson/issues/636). It also refuses a nesting of 255. So a deeper value is
    # written in pieces of this depth.
    ORJSON_DEPTH = 24
    # orjson sets aside some 250 bytes for each item of an array, and crashes if it cannot have them.
    # So an array longer than this is written in slices.
    LONG_ARRAY = 4096
    # From this length a string is measured, before its UTF-8 and escapes can take six times the memory.
    LONG_TEXT = 1048576
