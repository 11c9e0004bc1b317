cimport cython

from hashee_codec._artifact.card cimport Checked
from hashee_codec._lifecycle.record cimport CardRecord
from hashee_codec._lifecycle.responses cimport Responses
from hashee_codec._sealing.frame cimport Frame


cdef class SentCard(CardRecord):
    cdef public Responses responses
    cdef public str policy, first_id, successor, asked, pace, carrier
    cdef public long long ttl, whole_bytes
    cdef public double began_at, revised_at, sent_at, interval
    cdef public bint awaited, unsure, failed
    cdef public object due
    cdef public Checked staged
    cdef public Frame unsent

    cpdef drop_content(self)
    cpdef show(self, Checked card)
    cpdef dict places(self)


@cython.final
cdef class Draft:
    cdef readonly Checked card
    cdef readonly str artifact_id, title, summary
    cdef readonly bint forwardable
    cdef readonly Responses responses
