cimport cython

from hashee_codec._sealing.ids cimport id_argument


@cython.final
cdef class FrameKey:
    cdef readonly str key_id
    cdef object encrypt, decrypt
    cdef public object epoch, sign
    cdef public str signer
    cdef public dict wraps


cdef FrameKey derive(bytes secret, str conversation_id)
cdef object wrong_key(str reason)
