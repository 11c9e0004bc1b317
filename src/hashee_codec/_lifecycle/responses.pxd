cimport cython

from hashee_codec._sealing.message cimport Message

cdef dict _ANSWER


@cython.final
cdef class Responses:
    cdef public str policy, carried
    cdef public frozenset responders, actions
    cdef public list past, answers
    cdef public dict hashes, senders
    cdef public bint decided
    cdef public object deadline

    @cython.locals(earlier=dict, room=Py_ssize_t)
    cpdef keep(self, dict answer)

    @cython.locals(run=dict)
    cpdef keep_answerable(self, object revision, dict artifact, str shown)
    cpdef start_timer(self, dict old, dict new, object now)

    @cython.locals(responses=Responses)
    cpdef Responses successor(self, str carried, object revision)


cpdef object timeout_of(dict artifact)
cpdef dict answer_state(Message message, str first_id)
cdef Py_ssize_t _size(dict answer) except -1
cpdef dict load_answer(object state)
