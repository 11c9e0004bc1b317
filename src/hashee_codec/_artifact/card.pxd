cimport cython

from hashee_codec._artifact.check cimport Checker, Mode
from hashee_codec._limits cimport Limits


@cython.final
cdef class Checked(Checker):
    cdef str line  # the preview that `envelope` wrote


cdef class Decoded:
    cdef readonly object artifact
    cdef readonly str title, summary
    cdef readonly bint forwardable
    cdef str sent_preview


cpdef str text_argument(str name, object value, Limits limits)
cpdef bint flag_argument(str name, object value) except -1
cdef Checked new_check(Limits limits, Mode mode)
cdef bytes envelope(Checked card, object artifact, str title, str summary, bint forwardable)
cdef Checked read_envelope(Decoded decoded, object content, object text, Limits limits)
