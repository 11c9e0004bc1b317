cimport cython

from hashee_codec._lifecycle.life cimport LIVE, Life, Lives, remaining
from hashee_codec._lifecycle.sent cimport Sent, check_sendable, frame_again, send_update
from hashee_codec._sealing.codec cimport Codec
from hashee_codec._sealing.frame cimport Frame


@cython.final
cdef class Pacer:
    cdef Codec codec
    cdef Lives lives
    cdef bint compact
    cdef dict waiting


cdef Pacer new_pacer(Codec codec, Lives lives, bint compact)
cdef int owe(Pacer pacer, Life life, bint failed) except -1
cdef bint has_failed(Pacer pacer, Life life) except -1
cdef int settle(Pacer pacer, Life life) except -1
cdef Frame send_now(Pacer pacer, Life life, object artifact, bint final, double now)
cdef Frame send_or_hold(Pacer pacer, Life life, dict artifact, double interval, double now)
cdef Frame next_frame(Pacer pacer, bint final, double now)
cdef object next_wait(Pacer pacer, double now)
