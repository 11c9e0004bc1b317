cimport cython


@cython.final
cdef class FrameKey:
    cdef readonly str key_id
    cdef object encrypt, decrypt
    cdef object encrypt_into  # of the built-in cipher
    # Set by the signed sealers.
    cdef public object epoch, sign
    cdef public str signer
    cdef public dict wraps


@cython.final
cdef class Key:
    cdef bytes secret


cpdef FrameKey derive(bytes secret, str conversation_id)
cdef FrameKey named_key(FrameKey key, str key_id)
