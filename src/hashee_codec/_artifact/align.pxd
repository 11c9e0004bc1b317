cimport cython

cdef Py_ssize_t _MAX_EDITS

cpdef list gaps(object old, object new)


@cython.locals(
    old_count=Py_ssize_t, new_count=Py_ssize_t, goal=Py_ssize_t, edits=Py_ssize_t, diagonal=Py_ssize_t, step=Py_ssize_t,
    width=Py_ssize_t, spare=Py_ssize_t, start=Py_ssize_t, at=Py_ssize_t, paths=list, earlier=list,
)
cdef object _fewest_edits(object old, object new)
