cimport cython

from hashee_codec._json.write cimport canonical_own
from hashee_codec._sealing.frame cimport from_base64, sha256, signed_bytes
from hashee_codec._sealing.header cimport Header, cannot_open
from hashee_codec._sealing.identity cimport Identity, PublicIdentity
from hashee_codec._sealing.sealer cimport FrameKey, derive, wrong_key


@cython.final
cdef class Roster:
    cdef dict devices
    cdef bytes digest


cdef Identity identity_argument(object me)
cdef int own_name(Identity me, object sender_id) except -1
cdef Roster make_roster(object members, PublicIdentity also, Py_ssize_t max_devices)
cdef PublicIdentity verify(Roster roster, Header header)
cdef FrameKey signed_key(Identity me, bytes secret, str conversation_id, object epoch)
cdef dict wrap(bytes secret, object devices, str conversation_id, str sender_id, FrameKey key)
cdef bytes unwrap(Identity me, Header header)
cdef FrameKey unwrapped_key(Identity me, bytes secret, Header header)
