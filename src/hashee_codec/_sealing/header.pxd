cimport cython

from hashee_codec._json.buffer cimport (
    Buffer, finish, new_buffer, put, put_bytes, put_integer, put_raw, put_string,
)
from hashee_codec._json.write cimport canonical_own


@cython.final
cdef class Header:
    cdef readonly str type, conversation_id, sender_id, artifact_id, key_id, subtype, signer
    cdef readonly long long revision
    cdef readonly object based_on_revision, expires_at, forwardable, epoch
    cdef readonly bytes nonce
    cdef readonly Py_ssize_t size
    cdef readonly dict wraps
    cdef readonly str signature
    cdef bytes encoded, ciphertext, written
    cdef Py_ssize_t payload_at, signature_at


cdef Header new_header(str type, str conversation_id, str sender_id, str artifact_id, long long revision)
cdef bytes write_header(Header header)
cdef Header header_argument(object header)
cdef object cannot_open()
cdef object malformed(str reason)
