cimport cython
from libc.string cimport memcpy, strlen


@cython.final
cdef class Buffer:
    cdef bytes owner
    cdef unsigned char* data
    cdef Py_ssize_t length, capacity
    cdef unsigned char[1024] small


cdef Buffer new_buffer(Py_ssize_t capacity)
cdef int grow(Buffer out, Py_ssize_t more) except -1
cdef int put_bytes(Buffer out, bytes data, Py_ssize_t start, Py_ssize_t end) except -1
cdef int put_integer(Buffer out, unsigned long long number) except -1
cdef int put_string(Buffer out, str text) except -1
cdef int put_spaces(Buffer out, Py_ssize_t count) except -1
cdef bytes finish(Buffer out)


# Inline, so that the compiler turns a short literal into a few stores.

cdef inline int put_raw(Buffer out, const void* data, Py_ssize_t size) except -1:
    if size > out.capacity - out.length:
        grow(out, size)
    memcpy(out.data + out.length, data, size)
    out.length += size
    return 0


cdef inline int put(Buffer out, const char* literal) except -1:
    return put_raw(out, literal, strlen(literal))
