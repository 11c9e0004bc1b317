cimport cython

from hashee_codec._limits cimport Limits, read_clock
from hashee_codec._sealing.header cimport Header

cdef enum State:
    LIVE, SPENT, EXPIRED

cdef enum:
    CLOCK_SKEW = 300


@cython.final
@cython.no_gc
cdef class Conversation:
    cdef str id, owner
    cdef Py_ssize_t cards, live


@cython.final
@cython.no_gc
cdef class Life:
    cdef str key, owner
    cdef Conversation conversation
    cdef long long revision, expires_at
    cdef int updates
    cdef unsigned char state, unsure
    cdef bytes seen
    cdef object content


@cython.final
cdef class Lives:
    cdef dict cards, conversations, owners
    cdef list by_end
    cdef Limits limits
    cdef object clock, acquire, release
    cdef bint shared, busy
    cdef Py_ssize_t window
    cdef double horizon


cdef Lives new_lives(Limits limits, object clock, bint shared, Py_ssize_t window)
cdef double enter(Lives lives) except -1
cdef int leave(Lives lives) except -1
cdef str key_of(Lives lives, str conversation_id, str artifact_id)
cdef Life known(Lives lives, str conversation_id, str artifact_id)
cdef Life live(Lives lives, str conversation_id, str artifact_id)
cdef Life judge(Lives lives, Header header, double now)
cdef int judge_beginning(Lives lives, Header header, double now, bint replacing) except -1
cdef long long remaining(Lives lives, Life life) except -1
cdef Life judge_response(Lives lives, Header header)
cdef Life record(Lives lives, Life life, Header header, double now)
cdef Life add(Lives lives, str key, str conversation_id, str owner, long long expires_at, State state)
cdef int remember(Lives lives, Life life, Header header) except -1
cdef object refusal(str code, str artifact_id)
