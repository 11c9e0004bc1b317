from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header

cdef enum:
    MAX_PUSH_BYTES = 3000

cpdef Header read_frame(object data, Limits limits)
cpdef bytes from_base64(object text)
