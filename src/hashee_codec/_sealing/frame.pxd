cimport cython

from hashee_codec._sealing.header cimport Header
from hashee_codec._sealing.key cimport FrameKey


@cython.final
cdef class Frame:
    cdef readonly bytes data
    cdef readonly str preview
    cdef readonly Header header


cpdef Frame seal_frame(Header header, FrameKey key, bytes plaintext, double now, Py_ssize_t limit)
cpdef bytes decrypt(Header header, FrameKey key)
cpdef bytes sha256(object data)
