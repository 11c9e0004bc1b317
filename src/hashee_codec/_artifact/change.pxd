from hashee_codec._artifact.compact cimport make_patch
from hashee_codec._artifact.patch cimport apply_patch, check_patch
from hashee_codec._json.tree cimport as_text, clone, pointer, same
from hashee_codec._json.write cimport canonical_own


cdef dict make_change(dict old, dict new)
cdef dict compacted(dict change, dict old, dict new)
cdef bint is_whole(dict change) except -1
cdef int check_change(str kind, object value, str path) except -1
cdef str change_kind(object change)
cdef dict changed(dict old, dict change)
