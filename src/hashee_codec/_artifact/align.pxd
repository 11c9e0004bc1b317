from hashee_codec._json.tree cimport same
from hashee_codec._json.write cimport canonical_own


cdef list gaps(object old, object new)
