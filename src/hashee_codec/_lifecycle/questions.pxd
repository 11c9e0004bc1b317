cimport cython

cdef tuple _ASKING, _DECISIONS
cdef frozenset _SHOWING, _ANSWERED_ONCE

cpdef dict question_of(dict artifact)
cpdef str default_policy(dict artifact)


@cython.locals(block=dict, offered=bint, backing_out=bint)
cpdef check_answer(dict card, str ref_action, dict values, object actions=*)
cdef tuple _fault(dict block, object value, bint backing_out)
