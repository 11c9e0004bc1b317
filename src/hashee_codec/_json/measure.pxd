from hashee_codec._json.capi cimport Ref


cdef Py_ssize_t measure(Ref value) noexcept
