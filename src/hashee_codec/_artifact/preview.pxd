from hashee_codec._artifact.checker cimport Checker
from hashee_codec._artifact.oneline cimport joined_line, line_of
from hashee_codec._artifact.shape cimport Shape
from hashee_codec._json.tree cimport as_text

cdef enum:
    PREVIEW_BYTES = 240


cdef str preview_of(Checker checker, str title, str summary, Py_ssize_t max_bytes)
