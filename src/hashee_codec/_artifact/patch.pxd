from hashee_codec._json.tree cimport clone


cdef int check_patch(object patch, str path) except -1
cdef dict apply_patch(dict old, object patch)
