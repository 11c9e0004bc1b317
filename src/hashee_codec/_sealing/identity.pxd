cimport cython

from hashee_codec._json.write cimport canonical_own
from hashee_codec._sealing.frame cimport sha256
from hashee_codec._sealing.ids cimport id_argument
from hashee_codec._sealing.stored cimport key_member, member, pack, unpack


@cython.final
cdef class PublicIdentity:
    cdef readonly str id, device_id
    cdef readonly bytes x25519, ed25519
    cdef bytes digest
    cdef str x25519_text
    cdef object wrapping_key, verifying_key


@cython.final
cdef class Identity:
    cdef readonly PublicIdentity public
    cdef object unwrapping_key, signing_key


cdef dict public_state(PublicIdentity device)
cdef PublicIdentity public_from_state(object state)
cdef str readable(bytes digest)
