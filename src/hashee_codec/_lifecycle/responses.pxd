cimport cython

from hashee_codec._json.tree cimport same
from hashee_codec._lifecycle.answers cimport check_answer, question_of
from hashee_codec._lifecycle.life cimport refusal
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.ids cimport id_argument, is_count, is_id
from hashee_codec._sealing.message cimport Message


@cython.final
cdef class Responses:
    cdef str policy
    cdef frozenset responders
    cdef list past
    cdef dict senders


cdef Responses new_responses(object policy, object responders)
cdef int supersede(Responses responses, dict artifact, long long revision) except -1
cdef int accept(
    Responses responses, dict artifact, dict staged, long long revision, Message message, Limits limits
) except -1
cdef dict responses_state(Responses responses)
cdef Responses restore_responses(object state)
