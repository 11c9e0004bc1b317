from hashee_codec._artifact.checker cimport READING, STRICT, Checker, below, refuse
from hashee_codec._artifact.rows cimport check_rows
from hashee_codec._artifact.shape cimport Field, Kind, Shape, Words, is_slip, word_index
from hashee_codec._json.capi cimport Ref
from hashee_codec._json.convert cimport report_of
from hashee_codec._json.scan cimport LONG_ARRAY, is_moment, scan_key, scan_value
from hashee_codec._json.tree cimport as_text


cdef bint check_object(
    Checker checker, Ref value, Shape shape, bint closed, Py_ssize_t depth, str path
) except -1
