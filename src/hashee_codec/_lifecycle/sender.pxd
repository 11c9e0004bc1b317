cimport cython

from hashee_codec._artifact.card cimport Checked
from hashee_codec._lifecycle cimport pacing, rules
from hashee_codec._lifecycle.sent_card cimport Draft, SentCard
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.frame cimport Frame


@cython.final
cdef class Sender:
    cdef object codec
    cdef Limits limits
    cdef str _name
    cdef public bint compact, stored, confirms
    cdef public dict used_ids

    cpdef Frame send(self, object table, Draft draft, object ttl, object expires_at)

    @cython.locals(frame=Frame, record=SentCard)
    cdef list begin(self, object table, Draft draft, object expires_at, SentCard replaced)

    @cython.locals(record=SentCard)
    cpdef Frame update(self, object table, str artifact_id, object artifact, bint final)

    @cython.locals(record=SentCard)
    cpdef Frame stage(self, object table, str artifact_id, object artifact, double interval)

    @cython.locals(frame=Frame)
    cdef Frame _step(self, object table, SentCard record, Checked new, dict change, bint final)
    cdef check_sendable(self, SentCard record, Checked card)
    cpdef hold(self, object table, SentCard record, Checked card, double interval, str pace)

    @cython.locals(frame=Frame)
    cpdef Frame expire(self, object table, SentCard record, bint goes_on=*)
    cpdef Frame again(self, SentCard record)
    cpdef list rollover(self, object table, SentCard old, Checked card)
    cpdef Checked without_id(self, Checked card, tuple left_behind)

    @cython.locals(record=SentCard)
    cpdef list next_frames(self, object table, bint final)
    cpdef list owed(self, object table, SentCard record, bint final)
    cdef _hand_out(self, object table, SentCard record, Frame frame)
    cdef Frame _whole(self, SentCard record, Checked card, long long revision)
    cdef _keep_last_revision(self, SentCard record, Checked card)
