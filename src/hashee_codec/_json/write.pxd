from hashee_codec._json.convert cimport Conversion, convert, start_conversion
from hashee_codec._json.floats cimport odd_float, without_point_zeros
from hashee_codec._json.scan cimport (
    CONVERTED, LONG_ARRAY, ODD, ORJSON_DEPTH, TO_WRITE, Scan, float_spelling, scan_value, start_scan,
)


cdef bytes write(Scan scan, object value)
cdef object make_plain(
    Scan scan, object value, object default, str what, Py_ssize_t limit, Py_ssize_t max_depth
)
cdef bytes canonical(object value, object default, str what, Py_ssize_t limit, Py_ssize_t max_depth)
cdef bytes canonical_own(object value)
cdef bytes trimmed(bytes data)
cdef object too_large(str what, object found, Py_ssize_t limit)
