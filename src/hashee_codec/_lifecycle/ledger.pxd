cimport cython

from hashee_codec._lifecycle.life cimport (
    CLOCK_SKEW, Life, Lives, enter, judge, judge_response, leave, new_lives, record, remember,
)
from hashee_codec._lifecycle.saved cimport artifact_id_of, life_state, restore_life
from hashee_codec._limits cimport clock_of, limits_of
from hashee_codec._sealing.header cimport Header, header_argument
from hashee_codec._sealing.ids cimport id_argument, is_id


@cython.final
cdef class Ledger:
    cdef Lives lives
    cdef double spacing, slack
    cdef object paid_until

    cdef int _charge(self, Header frame, double now) except -1
