from hashee_codec._json.scan cimport is_moment


cdef str pointer(str path, object token)
cdef object as_text(object value)
cdef bint same(object left, object right) except -1
cdef object clone(object value)
