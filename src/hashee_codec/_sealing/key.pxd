cimport cython

from hashee_codec._sealing.header cimport Header, header_argument
from hashee_codec._sealing.ids cimport id_argument
from hashee_codec._sealing.sealer cimport FrameKey, derive, wrong_key


@cython.final
cdef class Key:
    cdef bytes secret


cdef FrameKey named_key(FrameKey key, Header header)
