cimport cython

from hashee_codec._artifact.align cimport gaps
from hashee_codec._json.tree cimport clone, pointer, same
from hashee_codec._json.write cimport canonical_own


@cython.final
cdef class Edit:
    cdef list operations
    cdef object value
    cdef tuple place
    cdef Py_ssize_t path_size, size, steps, whole_size


cdef list make_patch(dict old, dict new)
