cimport cython

from hashee_codec._json.measure cimport measure
from hashee_codec._json.scalars cimport key_text, plain_decimal, plain_integer, quick_text, simplified, type_name
from hashee_codec._json.scan cimport LONG_TEXT, is_moment
from hashee_codec._json.tree cimport pointer


@cython.final
cdef class Conversion:
    cdef object report, default, decimal
    cdef Py_ssize_t size, budget, max_depth
    cdef bint over, stopped
    cdef dict copies, enums


cdef Conversion start_conversion(object default, Py_ssize_t budget, Py_ssize_t max_depth)
cdef object convert(Conversion job, object value)
cdef object report_of(Conversion job)
