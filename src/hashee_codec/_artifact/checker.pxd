cimport cython

from hashee_codec._artifact.shape cimport Shape
from hashee_codec._json.capi cimport Ref
from hashee_codec._json.convert cimport Conversion, report_of
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.tree cimport as_text, pointer
from hashee_codec._limits cimport Limits

cdef enum Mode:
    READING, WRITING, STRICT


@cython.final
cdef class Checker(Scan):
    cdef Limits limits
    cdef Mode mode
    cdef Conversion job
    cdef Ref identity
    cdef object artifact, subtype, body, inner_id, inner_title
    cdef Shape shape


cdef Checker new_checker(Limits limits, Mode mode)
cdef object own_id(Checker checker)
cdef str below(str path, object token)
cdef bint refuse(Checker checker, str path, object token, str wording, object rule, object found) except -1
