from hashee_codec._json.capi cimport Byte, Ref
from hashee_codec._json.output cimport Output


cdef object json_text(object data, str what, Py_ssize_t limit)
cdef const Byte* utf8_of(object text, Py_ssize_t* size) except NULL
cdef object parse(object text)
cdef int check_parsed(object value, object text, Py_ssize_t max_depth, Py_ssize_t members) except -1
cdef bint skim(Output* out, Ref value, Py_ssize_t depth) noexcept
cdef int check_long_integers(object text, Py_ssize_t max_depth) except -1
cdef Py_ssize_t string_end(const Byte* text, Py_ssize_t at, Py_ssize_t size) noexcept

cpdef bint same(object left, object right) noexcept
cdef bint is_surely_same(Ref checked, Ref value) noexcept
cdef object private_copy(object value, str what, Py_ssize_t limit, Py_ssize_t max_depth)
cpdef object clone(object value)
