# CPython's API over borrowed references, which cost no reference counting. A `Ref` is valid only
# while nothing can change its container: no Python code runs and the garbage collector is off.

from cpython.object cimport PyObject

ctypedef PyObject* Ref
ctypedef const unsigned char* Text

cdef extern from "Python.h":
    bint is_str "PyUnicode_CheckExact"(Ref)
    bint is_int "PyLong_CheckExact"(Ref)
    bint is_float "PyFloat_CheckExact"(Ref)
    bint is_bool "PyBool_Check"(Ref)
    bint is_none "Py_IsNone"(Ref)
    bint is_dict "PyDict_CheckExact"(Ref)
    bint is_list "PyList_CheckExact"(Ref)
    bint is_tuple "PyTuple_CheckExact"(Ref)
    Py_ssize_t references "Py_REFCNT"(Ref)

    long long int_value "PyLong_AsLongLongAndOverflow"(Ref, int*)
    double float_value "PyFloat_AS_DOUBLE"(Ref)

    bint str_is_ascii "PyUnicode_IS_COMPACT_ASCII"(Ref)
    Py_ssize_t str_length "PyUnicode_GET_LENGTH"(Ref)
    int str_kind "PyUnicode_KIND"(Ref)
    void* str_storage "PyUnicode_DATA"(Ref)
    str decode_utf8 "PyUnicode_DecodeUTF8"(const char*, Py_ssize_t, const char*)
    str new_str "PyUnicode_New"(Py_ssize_t, unsigned int)
    bint is_alnum "Py_UNICODE_ISALNUM"(unsigned int)
    unsigned char lower "Py_TOLOWER"(unsigned char)
    const char* str_as_utf8 "PyUnicode_AsUTF8AndSize"(Ref, Py_ssize_t*)

    Py_ssize_t array_length "Py_SIZE"(Ref)
    Ref* array_items "PySequence_Fast_ITEMS"(Ref)
    Ref tuple_item "PyTuple_GET_ITEM"(Ref, Py_ssize_t)
    Py_ssize_t dict_length "PyDict_GET_SIZE"(Ref)
    Ref dict_get "PyDict_GetItem"(Ref, Ref)
    bint dict_next "PyDict_Next"(Ref, Py_ssize_t*, Ref*, Ref*)

    Ref bytes_new "PyBytes_FromStringAndSize"(const char*, Py_ssize_t) except NULL
    int bytes_resize "_PyBytes_Resize"(Ref*, Py_ssize_t) except -1
    char* bytes_storage "PyBytes_AS_STRING"(Ref)
    void release "Py_XDECREF"(Ref)

    void clear_error "PyErr_Clear"()
    bint pause_collector "PyGC_Disable"()
    bint resume_collector "PyGC_Enable"()


cdef inline Ref ref(object value) noexcept:
    return <Ref>value


cdef inline bint is_array(Ref value) noexcept:
    return is_list(value) or is_tuple(value)


cdef inline Text str_data(Ref text) noexcept:
    return <Text>str_storage(text)


cdef inline Text str_utf8(Ref text, Py_ssize_t* size) noexcept:
    """NULL, with an error set, for a lone surrogate."""
    return <Text>str_as_utf8(text, size)


cdef inline unsigned char* bytes_data(Ref data) noexcept:
    return <unsigned char*>bytes_storage(data)
