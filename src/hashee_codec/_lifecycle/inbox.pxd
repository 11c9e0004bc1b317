cimport cython

from hashee_codec._artifact.change cimport changed
from hashee_codec._artifact.check cimport check_artifact
from hashee_codec._artifact.checker cimport READING, own_id
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.tree cimport clone, same
from hashee_codec._lifecycle.answers cimport check_answer, question_of
from hashee_codec._lifecycle.keeper cimport Content, Keeper
from hashee_codec._lifecycle.life cimport Life, enter, judge, leave, live, record, refusal
from hashee_codec._sealing.frame cimport read_frame
from hashee_codec._sealing.ids cimport check_own_id, count_argument, id_argument
from hashee_codec._sealing.message cimport Message, action_argument
from hashee_codec._sealing.plaintext cimport plain_values


@cython.final
cdef class Inbox(Keeper):
    cdef Content _next(self, Life life, Message message)
