from hashee_codec._json.capi cimport Text
from hashee_codec._json.scan cimport PARSED, Scan, scan_value, start_scan
from hashee_codec._json.write cimport make_plain, too_large


cdef object json_text(object data, str what, Py_ssize_t limit)
cdef Text utf8_of(object text, Py_ssize_t* size) except NULL
cdef Py_ssize_t text_size(object text) except -1
cdef object parse(object text)
cdef int check_exactly(object text, Py_ssize_t max_depth) except -1
cdef object read(object data, str what, Py_ssize_t limit, Py_ssize_t max_depth)
