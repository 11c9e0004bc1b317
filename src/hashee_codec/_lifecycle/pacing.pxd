from hashee_codec._lifecycle cimport rules
from hashee_codec._lifecycle.sent_card cimport SentCard
from hashee_codec._limits cimport Limits

cdef long long _SLOWED_UPDATES
cdef double _SLOWING, _NEVER

cpdef schedule(object table, SentCard record, Limits limits)
cpdef object due(SentCard record, Limits limits, double now)
cpdef double wait(SentCard record, Limits limits, double now) except -1
cpdef double after(SentCard record, double gap, double now) except -1
cpdef double stretched(SentCard record, double interval, Limits limits) except -1
cdef double _gap(SentCard record, Limits limits) except -1
