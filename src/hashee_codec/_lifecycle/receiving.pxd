cimport cython

from hashee_codec._lifecycle cimport pacing
from hashee_codec._lifecycle.replays cimport Replays
from hashee_codec._lifecycle.sent_card cimport SentCard
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.message cimport Message


@cython.locals(message=Message)
cpdef Message open_response(object codec, object data)


@cython.locals(answered=SentCard, record=SentCard, goes_on=SentCard, replays=Replays)
cpdef SentCard accept(object table, Message message, Limits limits)
cdef tuple _asked(SentCard record, long long revision, Replays replays, Message message)
cdef _check_shown(SentCard record, Message message, bint required, double now)
