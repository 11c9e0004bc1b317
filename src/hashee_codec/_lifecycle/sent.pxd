cimport cython

from hashee_codec._artifact.change cimport change_kind, changed, compacted, is_whole, make_change
from hashee_codec._artifact.check cimport check_artifact, check_rules, write_artifact
from hashee_codec._artifact.checker cimport READING, WRITING, Checker
from hashee_codec._json.scan cimport most_bytes
from hashee_codec._json.tree cimport clone
from hashee_codec._json.write cimport canonical_own
from hashee_codec._lifecycle.answers cimport question_of
from hashee_codec._lifecycle.keeper cimport Content, stored_artifact
from hashee_codec._lifecycle.life cimport EXPIRED, LIVE, Life, Lives, record, refusal, remaining
from hashee_codec._lifecycle.responses cimport (
    Responses, new_responses, responses_state, restore_responses, supersede,
)
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.codec cimport Codec
from hashee_codec._sealing.frame cimport Frame
from hashee_codec._sealing.header cimport Header
from hashee_codec._sealing.ids cimport check_own_id


@cython.final
cdef class Sent(Content):
    cdef Responses responses
    cdef Py_ssize_t most_bytes, whole_bytes
    cdef long long ttl
    cdef bint awaited
    cdef dict staged
    cdef double sent_at, interval


cdef dict private_copy(Limits limits, object artifact)
cdef Frame whole_frame(
    Codec codec, Sent card, dict artifact, str artifact_id, long long revision,
    long long expires_at, double now
)
cdef Frame expiry_frame(Codec codec, Life life, long long revision)
cdef Frame frame_again(Codec codec, Life life)
cdef int check_sendable(Codec codec, Life life, dict artifact, Py_ssize_t most) except -1
cdef Sent successor(Life life, dict artifact)
cdef dict sent_state(Sent card)
cdef Sent restore_sent(Codec codec, Life life, dict state)
cdef Frame send_update(
    Codec codec, Lives lives, Life life, object artifact, bint compact, bint final, double now
)
