cimport cython

cdef object _ABSENT


@cython.final
cdef class Edit:
    cdef list operations
    cdef object value
    cdef tuple place
    cdef Py_ssize_t path_size, size, steps, whole_size


@cython.locals(edit=Edit)
cdef Edit _edit(object old, object new, tuple place, Py_ssize_t path_size)
cdef Py_ssize_t _whole_size(Edit edit) except -1


@cython.locals(inner=Edit)
cdef bint _step(Edit edit, object old, object new, object token) except -1
cdef bint _edit_object(Edit edit, dict old, dict new) except -1
cdef bint _edit_array(Edit edit, object old, object new) except -1
