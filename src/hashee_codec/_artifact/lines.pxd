from hashee_codec._artifact.reader cimport Reader, among, find, open_span, run_length, starts


cdef Py_ssize_t line_start(Reader reader, Py_ssize_t at) noexcept
cdef Py_ssize_t after_fence(Reader reader, Py_ssize_t at, Py_ssize_t marks) noexcept
