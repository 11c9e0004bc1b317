cdef bint _is_pointer(object path) except -1
cdef bint _apply(object parent, dict operation, dict copies, object ropes) except -1
cdef object _place(object parent, str token, bint adding)
