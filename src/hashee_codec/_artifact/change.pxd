cimport cython

cdef object _ABSENT

cpdef dict make_change(dict old, dict new, unsigned int unchanged)
cdef bint _same_but(dict old, dict new, str body) except -1


@cython.locals(index=Py_ssize_t, added=Py_ssize_t, old=dict, new=dict)
cdef dict _block_updates(object olds, object news, unsigned int unchanged)
cpdef str change_kind(object change)
cpdef bint is_whole(dict change) except -1
cpdef check_change(str kind, object value, str path)
cdef _check_update(object fields, str path, str key)
cpdef dict changed(dict old, dict change)


@cython.locals(index=Py_ssize_t, left=Py_ssize_t, block=dict)
cdef list _updated_blocks(object olds, dict updates)
