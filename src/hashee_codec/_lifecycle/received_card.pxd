cimport cython

from hashee_codec._artifact.card cimport Checked
from hashee_codec._lifecycle cimport rules
from hashee_codec._lifecycle.record cimport CardRecord
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.message cimport Message

cdef Py_ssize_t _LIVE_FRAMES, _ENDED_FRAMES


cdef class ReceivedCard(CardRecord):
    cdef public bint changed
    cdef public dict opened
    cdef public bytes packed

    cpdef drop_content(self)
    cpdef Checked content(self, Limits limits)
    cpdef dict artifact(self)
    cdef bytes canonical_bytes(self)
    cpdef dict places(self)


@cython.locals(record=ReceivedCard, card=Checked)
cpdef dict receive(object table, Message message, Limits limits)


@cython.locals(record=ReceivedCard)
cpdef tuple answerable(object table, str artifact_id, object revision)


@cython.locals(card=Checked)
cdef Checked _patched(ReceivedCard record, Message message, Limits limits)
