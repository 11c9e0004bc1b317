from hashee_codec._json.capi cimport Text

cdef enum:
    ULID_RANDOM_BYTES = 10


cdef bint is_id(object value) noexcept
cdef str id_argument(str name, object value)
cdef int check_own_id(object inner_id, str artifact_id) except -1
cdef bint is_count(object value) noexcept
cdef long long count_argument(str name, object value) except -1
cdef str ulid(double now, Text random)
