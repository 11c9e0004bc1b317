from hashee_codec._artifact.card cimport Checked
from hashee_codec._limits cimport Limits


cdef class Record:
    cdef public str key, owner, state
    cdef public long long expires_at, revision, updates
    cdef public bytes seen

    cdef bint _ends_before(self, Record other) except -1
    cpdef end(self, str state)
    cpdef dict places(self)


cdef class CardRecord(Record):
    cdef public Checked card
    cdef public str title, summary
    cdef public bint forwardable
    cdef str _shown
    cdef long long _shown_revision

    cpdef end(self, str state)
    cpdef drop_content(self)
    cpdef Checked content(self, Limits limits)
    cpdef dict artifact(self)
    cdef bytes canonical_bytes(self)
    cpdef str shown(self)
