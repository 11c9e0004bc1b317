cimport cython

from hashee_codec._artifact.card cimport Decoded
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header


@cython.final
cdef class Message(Decoded):
    cdef readonly Header header
    cdef readonly object change, values
    cdef readonly str ref_action
    cdef readonly long long sequence
    cdef str answered


cdef Message read_message(Header header, bytes plaintext, Limits limits)
cdef bytes change_plaintext(str kind, object value, Limits limits)
cdef bytes response_plaintext(str ref_action, long long sequence, object shown, object values, Limits limits)
cdef bytes padded(bytes plaintext)
cpdef str action_argument(object ref_action, Limits limits)
