from hashee_codec._artifact.check cimport check_from, check_size
from hashee_codec._artifact.checker cimport READING, Checker
from hashee_codec._artifact.oneline cimport harmless_line
from hashee_codec._artifact.preview cimport PREVIEW_BYTES, preview_of
from hashee_codec._json.buffer cimport Buffer, finish, new_buffer, put, put_bytes, put_string
from hashee_codec._json.read cimport check_exactly, text_size
from hashee_codec._json.scan cimport PARSED
from hashee_codec._json.write cimport too_large
from hashee_codec._limits cimport Limits


cdef class Decoded:
    cdef readonly object artifact
    cdef readonly str title, summary
    cdef readonly bint forwardable
    cdef str sent_preview


cdef str text_argument(str name, object value, Limits limits)
cdef bint flag_argument(str name, object value) except -1
cdef bytes write_envelope(
    bytes artifact, str title, str summary, bint forwardable, str preview, Limits limits
)
cdef Checker read_envelope(Decoded decoded, object envelope, object text, Limits limits)
