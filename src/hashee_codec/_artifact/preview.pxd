from hashee_codec._artifact.checker cimport Checker
from hashee_codec._artifact.markdown cimport copy_markdown
from hashee_codec._artifact.reader cimport Reader, code_point, copy_text, is_plain_line, new_reader
from hashee_codec._artifact.shape cimport Shape
from hashee_codec._json.buffer cimport Buffer, new_buffer, put, put_raw
from hashee_codec._json.tree cimport as_text

cdef enum:
    PREVIEW_BYTES = 240


cdef str preview_of(Checker checker, str title, str summary, Py_ssize_t max_bytes)
cdef str harmless_line(str text)
