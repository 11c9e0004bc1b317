cimport cython

from hashee_codec._json.buffer cimport Buffer, finish, new_buffer, put, put_bytes, put_spaces
from hashee_codec._json.read cimport json_text, text_size
from hashee_codec._json.write cimport too_large
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header, cannot_open, malformed, write_header
from hashee_codec._sealing.ids cimport ULID_RANDOM_BYTES, ulid
from hashee_codec._sealing.sealer cimport FrameKey
from hashee_codec._sealing.wire cimport read_header


@cython.final
cdef class Frame:
    cdef readonly bytes data
    cdef readonly str preview
    cdef readonly Header header


cdef Frame seal_frame(Header header, FrameKey key, bytes plaintext, double now, Py_ssize_t limit)
cdef bytes padded(bytes plaintext)
cdef Header read_frame(object data, Limits limits)
cdef bytes signed_bytes(Header header)
cdef bytes decrypt(Header header, FrameKey key)
cdef bytes from_base64(object text)
cdef bytes sha256(object data)
