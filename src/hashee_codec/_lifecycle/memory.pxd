cimport cython

from hashee_codec._lifecycle.record cimport Record

cdef Py_ssize_t _OWNERS_SHARED


@cython.final
cdef class MemoryTable:
    cdef object __weakref__
    cdef public object now, get, _lock
    cdef public dict _records
    cdef object _lock_in_use, _clock, _rates, _aged, _trusted, _doubted, _trusted_at
    cdef dict _live_counts, _live, _ended, _trimmed, _owners, _indexes, _places, _notes, _lapsed
    cdef list _by_expiry
    cdef Py_ssize_t _removed
    cdef double _swept_at, _sweep_at

    cpdef add(self, Record record)
    cpdef end(self, Record record, str state)
    cpdef reindex(self, Record record)
    cdef _list_ended(self, Record record)
    cdef _unlist_live(self, Record record)
    cdef _unindex(self, str key)
