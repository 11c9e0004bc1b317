cimport cython

from hashee_codec._lifecycle.record cimport Record
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header

cdef Py_ssize_t _TAG_BYTES

cpdef Record known(object table, str artifact_id, str scope=*)
cpdef Record known_live(object table, str artifact_id)
cpdef long long updates_left(Record record, Limits limits) except -1


@cython.locals(record=Record, code=str)
cpdef Record judge(object table, str key, Header header, Limits limits)


@cython.locals(expires_at=cython.longlong, now=double, aged=cython.longlong, trimmed=cython.longlong)
cdef str _why_not_begin(object table, str scope, Header header, Limits limits)
cdef str _why_not_again(Record record, Header header)
cpdef Record judge_response(object table, str scope, Header header)
cdef bint _has_seen(Record record, Header header) except -1


@cython.locals(seen=bytes)
cpdef remember(Record record, Header header, Py_ssize_t frames)


@cython.locals(record=Record)
cpdef Record begin(object table, object kind, str key, Header header, Limits limits)
cpdef advance(object table, Record record, Header header, Limits limits)
