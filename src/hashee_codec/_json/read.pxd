from hashee_codec._json.scan cimport Scan, scan_value, start_scan
from hashee_codec._json.write cimport make_plain, too_large


cdef object json_text(object data, str what, Py_ssize_t limit)
cdef Py_ssize_t text_size(object text) except -1
cdef object parse(object text)
cdef int check_exactly(object text, Py_ssize_t max_depth) except -1
cdef object read(object data, str what, Py_ssize_t limit, Py_ssize_t max_depth)
