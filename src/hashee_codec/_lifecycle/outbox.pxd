cimport cython

from hashee_codec._artifact.envelope cimport flag_argument, text_argument
from hashee_codec._lifecycle.answers cimport question_of
from hashee_codec._lifecycle.keeper cimport Content, Keeper
from hashee_codec._lifecycle.life cimport (
    EXPIRED, LIVE, Life, enter, judge, judge_response, leave, live, record, refusal,
)
from hashee_codec._lifecycle.responses cimport accept, new_responses, responses_state, restore_responses
from hashee_codec._lifecycle.sent cimport (
    Sent, expiry_frame, frame_again, private_copy, send_update, whole_frame,
)
from hashee_codec._sealing.codec cimport expiry_of
from hashee_codec._sealing.frame cimport Frame, read_frame
from hashee_codec._sealing.ids cimport id_argument
from hashee_codec._sealing.stored cimport damaged, member


@cython.final
cdef class Outbox(Keeper):
    cdef bint compact
    cdef dict waiting

    cdef Life _live(self, object artifact_id)
    cdef Frame _first_frame(self, Sent card, str artifact_id, long long expires_at, double now)
    cdef int _begin(self, Sent card, Frame frame, double now) except -1
    cdef Frame _update(self, Life life, object artifact, bint final, double now)
    cdef double _turn(self, Life life) except? -1
    cdef Frame _send_waiting(self, Life life, bint final, double now)
    cdef list _waiting(self)
