from hashee_codec._json.buffer cimport Buffer, finish, new_buffer, put, put_raw


cdef bytes without_point_zeros(bytes data, Py_ssize_t whole_floats)
cdef object odd_float(object number)
