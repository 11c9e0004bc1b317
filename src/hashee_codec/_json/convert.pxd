cdef object _MODULES, _SCALARS
cdef int _MAX_STEPS

cdef object _step(object value, object default, list faults)
cdef dict _object(list pairs, list faults)
cpdef object simplified(object value)
cpdef object exact_number(object value)
