cimport cython

from hashee_codec._limits cimport Limits, clock_of, limits_of, read_clock
from hashee_codec._sealing.grant cimport (
    Epoch, epoch_from_state, epoch_state, new_epoch, open_grant, read_grant, seal_grant,
)
from hashee_codec._sealing.header cimport Header, header_argument
from hashee_codec._sealing.identity cimport (
    Identity, PublicIdentity, public_from_state, public_state, readable,
)
from hashee_codec._sealing.ids cimport count_argument, id_argument
from hashee_codec._sealing.roster cimport Roster, identity_argument, make_roster, own_name, signed_key, verify
from hashee_codec._sealing.sealer cimport FrameKey, wrong_key
from hashee_codec._sealing.stored cimport member, pack, unpack


@cython.final
cdef class Group:
    cdef readonly str conversation_id
    cdef readonly object admin
    cdef Identity me
    cdef object clock, lock
    cdef Limits limits
    cdef Roster roster
    cdef frozenset admins
    cdef dict epochs
    cdef Epoch newest

    cdef str _conversation(self)
    cdef int _take_roster(self, Roster roster, object admin) except -1
    cdef bint _keep(self, Epoch epoch) except -1
    cdef Epoch _current(self)
    cdef int _as_admin(self) except -1
    cdef list _grant(self, Epoch epoch, Roster roster)


cdef Roster _group_roster(object members, PublicIdentity also, object admin)
cdef frozenset _admins(Roster roster, object admin)
