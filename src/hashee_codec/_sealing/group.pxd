cimport cython

from hashee_codec._limits cimport Limits, clock_of, limits_of, read_clock
from hashee_codec._sealing.frame cimport decrypt, read_frame, seal_frame
from hashee_codec._sealing.header cimport Header, cannot_open, header_argument, new_header
from hashee_codec._sealing.identity cimport (
    Identity, PublicIdentity, public_from_state, public_state, readable,
)
from hashee_codec._sealing.ids cimport id_argument
from hashee_codec._sealing.roster cimport (
    Roster, identity_argument, make_roster, signed_key, unwrap, unwrapped_key, verify, wrap,
)
from hashee_codec._sealing.sealer cimport FrameKey, wrong_key
from hashee_codec._sealing.stored cimport key_member, member, pack, unpack


@cython.final
cdef class Epoch:
    cdef object number
    cdef bytes secret, roster_digest
    cdef FrameKey key


@cython.final
cdef class Group:
    cdef readonly str conversation_id
    cdef Identity me
    cdef object admin, clock, lock
    cdef Limits limits
    cdef Roster roster
    cdef dict epochs
    cdef Epoch newest

    cdef str _conversation(self)
    cdef bint _is_admin(self, PublicIdentity device) except -1
    cdef Roster _checked_roster(self, object members, PublicIdentity also)
    cdef Epoch _epoch(self, object number, bytes secret, bytes roster_digest)
    cdef int _keep(self, Epoch epoch) except -1
    cdef Epoch _current(self)
    cdef list _grants(self, Epoch epoch, Roster roster)
