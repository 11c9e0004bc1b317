cimport cython

from hashee_codec._lifecycle cimport rules
from hashee_codec._lifecycle.record cimport Record
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header

cdef Py_ssize_t _FRAMES_REMEMBERED


@cython.final
cdef class Admission:
    cdef Limits _limits
    cdef double _spacing, _slack

    @cython.locals(header=Header)
    cpdef check_claims(self, object given, object sender_id, object conversation_id)
    cpdef admit(self, object table, Header header)

    @cython.locals(expires_at=cython.longlong, latest=double, ending=cython.int)
    cdef _admit_card(self, object table, Header header)
    cdef _admit_grant(self, object table, Header header)

    @cython.locals(until=double, now=double)
    cdef _charge(self, object table, Header header)
