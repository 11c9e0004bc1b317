cimport cython

from hashee_codec._sealing.header cimport Header, header_argument
from hashee_codec._sealing.identity cimport Identity, PublicIdentity, readable
from hashee_codec._sealing.ids cimport id_argument
from hashee_codec._sealing.roster cimport (
    Roster, identity_argument, make_roster, own_name, signed_key, unwrap, unwrapped_key, verify, wrap,
)
from hashee_codec._sealing.sealer cimport FrameKey, wrong_key


@cython.final
cdef class Recipients:
    cdef Identity me
    cdef Roster roster
    cdef tuple readers
