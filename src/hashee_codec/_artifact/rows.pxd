from hashee_codec._artifact.checker cimport Checker, below, refuse
from hashee_codec._json.capi cimport Ref
from hashee_codec._json.scan cimport LONG_ARRAY, scan_key, scan_scalars, scan_value
from hashee_codec._json.tree cimport as_text


cdef bint check_rows(Checker checker, Ref rows, Ref columns, Py_ssize_t depth, str path) except -1
