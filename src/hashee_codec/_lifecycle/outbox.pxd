cimport cython

from hashee_codec._artifact.envelope cimport flag_argument, text_argument
from hashee_codec._lifecycle.keeper cimport Content, Keeper
from hashee_codec._lifecycle.life cimport (
    EXPIRED, LIVE, Life, enter, judge_beginning, judge_response, leave, live, record, refusal, remaining,
)
from hashee_codec._lifecycle.pacing cimport (
    Pacer, has_failed, new_pacer, next_frame, next_wait, owe, send_now, send_or_hold, settle,
)
from hashee_codec._lifecycle.responses cimport accept, new_responses
from hashee_codec._lifecycle.sent cimport (
    Sent, expiry_frame, frame_again, private_copy, restore_sent, sent_state, successor, whole_frame,
)
from hashee_codec._sealing.codec cimport expiry_of
from hashee_codec._sealing.frame cimport Frame, read_frame
from hashee_codec._sealing.ids cimport id_argument, is_id


@cython.final
cdef class Outbox(Keeper):
    cdef Pacer pacer
    cdef dict used_ids

    cdef list _begin(self, Sent card, str artifact_id, long long expires_at, Life replaced, double now)
    cdef Frame _end(self, Life life, double now)
