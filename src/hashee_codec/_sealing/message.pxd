cimport cython

from hashee_codec._artifact.change cimport change_kind, check_change
from hashee_codec._artifact.checker cimport Checker, own_id
from hashee_codec._artifact.envelope cimport Decoded, read_envelope, text_argument
from hashee_codec._json.read cimport check_exactly, parse
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.write cimport canonical_own, make_plain
from hashee_codec._limits cimport Limits
from hashee_codec._sealing.header cimport Header
from hashee_codec._sealing.ids cimport count_argument, id_argument


@cython.final
cdef class Message(Decoded):
    cdef readonly Header header
    cdef readonly object change, values
    cdef readonly str ref_action
    cdef readonly long long sequence
    cdef object answered


cdef Message read_message(Header header, bytes plaintext, Limits limits)
cdef str action_argument(object ref_action, Limits limits)
