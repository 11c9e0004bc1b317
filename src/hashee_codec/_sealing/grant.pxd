cimport cython

from hashee_codec._limits cimport Limits
from hashee_codec._sealing.frame cimport decrypt, read_frame, seal_frame
from hashee_codec._sealing.header cimport Header, cannot_open, malformed, new_header
from hashee_codec._sealing.identity cimport Identity
from hashee_codec._sealing.roster cimport Roster, signed_key, unwrap, unwrapped_key, wrap
from hashee_codec._sealing.sealer cimport FrameKey
from hashee_codec._sealing.stored cimport key_member, member


@cython.final
cdef class Epoch:
    cdef object number
    cdef bytes secret, roster_digest
    cdef str granted_by
    cdef FrameKey key


cdef Epoch new_epoch(FrameKey key, bytes secret, bytes roster_digest, str granted_by)
cdef list seal_grant(Identity me, Epoch epoch, Roster roster, str conversation_id, double now, Limits limits)
cdef Header read_grant(object data, str conversation_id, Limits limits)
cdef Epoch open_grant(Identity me, Header header)
cdef dict epoch_state(Epoch epoch)
cdef Epoch epoch_from_state(Identity me, str conversation_id, object state)
