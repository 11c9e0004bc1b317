from hashee_codec._artifact.check cimport check_artifact
from hashee_codec._artifact.checker cimport READING, own_id
from hashee_codec._artifact.preview cimport PREVIEW_BYTES, preview_of
from hashee_codec._json.tree cimport clone
from hashee_codec._lifecycle.life cimport EXPIRED, LIVE, Life, Lives, enter, known, leave, new_lives
from hashee_codec._lifecycle.saved cimport life_state, restore_life
from hashee_codec._sealing.codec cimport Codec
from hashee_codec._sealing.ids cimport id_argument


cdef class Content:
    cdef dict artifact
    cdef str title, summary
    cdef bint forwardable


cdef class Keeper:
    cdef readonly Codec codec
    cdef Lives lives
    cdef str kind

    cdef int _start(self, object codec, str kind, Py_ssize_t window) except -1
    cdef Life _known(self, object artifact_id)
    cdef dict _own_state(self, bint whole)
    cdef dict _more_state(self, Life life)
    cdef Content _restored_content(self, Life life, dict state)
    cdef dict _load(self, object data)


cdef dict stored_artifact(Codec codec, Life life, object state, str name)
