cimport cython


@cython.final
cdef class Replays:
    cdef public dict latest, dropped

    cpdef bint has_answered(self, object revision) except -1
    cpdef bint may_have_dropped(self, object revision, object sequence) except -1

    @cython.locals(place=list)
    cpdef add(self, str nonce, object revision, object sequence)


cdef bint _are_pairs(object value) except -1
