cimport cython

from hashee_codec._artifact.check cimport check_rules, write_artifact
from hashee_codec._artifact.checker cimport READING, WRITING, Checker, own_id
from hashee_codec._artifact.envelope cimport flag_argument, text_argument, write_envelope
from hashee_codec._artifact.oneline cimport harmless_line
from hashee_codec._artifact.preview cimport PREVIEW_BYTES, preview_of
from hashee_codec._json.write cimport canonical_own
from hashee_codec._limits cimport Limits, clock_of, limits_of, read_clock
from hashee_codec._sealing.frame cimport Frame, decrypt, padded, read_frame, seal_frame
from hashee_codec._sealing.header cimport Header, new_header
from hashee_codec._sealing.ids cimport check_own_id, count_argument, id_argument, is_id
from hashee_codec._sealing.key cimport Key, named_key
from hashee_codec._sealing.message cimport Message, action_argument, read_message
from hashee_codec._sealing.plaintext cimport change_plaintext, is_whole_artifact, write_change, write_response
from hashee_codec._sealing.sealer cimport FrameKey, derive


@cython.final
cdef class Codec:
    cdef readonly str conversation_id, sender_id
    cdef readonly Limits limits
    cdef readonly object sealer, clock
    cdef FrameKey fixed_key
    cdef long long sequence

    cdef Header _header(self, str type, str artifact_id, long long revision)
    cpdef int _same_conversation(self, object conversation_id) except -1
    cdef Frame _seal(self, Header header, bytes plaintext, double now)
    cdef Frame _seal_card(
        self, Header header, Checker checker, str title, str summary, bint forwardable, double now
    )
    cdef Frame _seal_change(self, Header header, str kind, bytes written)
    cpdef Message _open(self, Header header)


cdef object expiry_of(object ttl, object expires_at, double now, Limits limits)
