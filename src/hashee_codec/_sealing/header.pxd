cimport cython

from hashee_codec._json.capi cimport Byte


@cython.final
cdef class Header:
    cdef readonly str type, conversation_id, sender_id, artifact_id, key_id, subtype, signer, signature
    cdef readonly long long revision
    cdef readonly object based_on_revision, expires_at, forwardable, epoch
    cdef readonly dict wraps
    cdef readonly bytes nonce
    cdef readonly Py_ssize_t size
    cdef bytes ciphertext
    # The canonical header, with the places where the payload and the signature go in the frame.
    cdef bytes written
    cdef Py_ssize_t payload_at, signature_at


cpdef Header new_header(str type, str conversation_id, str sender_id, str artifact_id, long long revision)
cdef int write_header(Header header) except -1
cpdef Header header_argument(object header)
cpdef bint is_id(object value) noexcept
cpdef str id_argument(str name, object value)
cpdef check_own_id(object own_id, object artifact_id)
cpdef bint is_count(object value) noexcept
cpdef long long count_argument(str name, object value) except -1
cdef str ulid(double now, const Byte* random)
