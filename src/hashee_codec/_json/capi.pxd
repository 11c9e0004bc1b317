# CPython's API on borrowed references. None of these calls runs a caller's code.

from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from hashee_codec._json.vector cimport load8

ctypedef PyObject* Ref
ctypedef unsigned char Byte


cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030C0000
    #define PyUnstable_Long_IsCompact(n) ((size_t)(Py_SIZE(n) + 1) <= 2)
    #define PyUnstable_Long_CompactValue(n) (Py_SIZE(n) * (Py_ssize_t)(n)->ob_digit[0])
    #define hc_int_size(n) (PyLong_SHIFT == 30 ? Py_SIZE(n) : -1)
    #define hc_int_digits(n) ((const uint32_t*)((PyLongObject*)(n))->ob_digit)
    #else
    #define hc_int_size(n) (PyLong_SHIFT != 30 || (((PyLongObject*)(n))->long_value.lv_tag & 3) == 2 ? -1 \\
        : (Py_ssize_t)(((PyLongObject*)(n))->long_value.lv_tag >> 3))
    #define hc_int_digits(n) ((const uint32_t*)((PyLongObject*)(n))->long_value.ob_digit)
    #endif
    /* The writer's speed rests on `cdef inline` meaning what it says. */
    #if defined(__GNUC__) && defined(__OPTIMIZE__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #endif
    #define hc_is_small_int(n) PyUnstable_Long_IsCompact((PyLongObject*)(n))
    #define hc_small_int_value(n) PyUnstable_Long_CompactValue((PyLongObject*)(n))
    #define hc_iterates_as_tuple(value) (PyTuple_Check(value) && Py_TYPE(value)->tp_iter == PyTuple_Type.tp_iter)
    #define hc_ascii_data(text) ((const unsigned char*)((PyASCIIObject*)(text) + 1))
    """
    Ref TRUE "Py_True"
    Ref FALSE "Py_False"
    Ref NONE "Py_None"
    PyTypeObject* type_of "Py_TYPE"(Ref)
    Py_ssize_t references "Py_REFCNT"(Ref)
    void own "Py_INCREF"(Ref)
    void disown "Py_XDECREF"(Ref)

    bint is_str "PyUnicode_CheckExact"(Ref)
    bint is_int "PyLong_CheckExact"(Ref)
    bint is_float "PyFloat_CheckExact"(Ref)
    bint is_dict "PyDict_CheckExact"(Ref)
    bint is_list "PyList_CheckExact"(Ref)
    bint is_tuple "PyTuple_CheckExact"(Ref)
    bint is_any_str "PyUnicode_Check"(Ref)
    bint is_any_dict "PyDict_Check"(Ref)
    bint is_any_list "PyList_Check"(Ref)
    bint is_any_tuple "PyTuple_Check"(Ref)
    bint iterates_as_tuple "hc_iterates_as_tuple"(Ref)

    # Below 2**30 in size, which costs no call to find out.
    bint is_small_int "hc_is_small_int"(Ref)
    Py_ssize_t small_int_value "hc_small_int_value"(Ref)
    # How many digits of 30 bits an int has, or below 0 if it is negative.
    Py_ssize_t int_size "hc_int_size"(Ref)
    const uint32_t* int_digits "hc_int_digits"(Ref)
    long long int_value "PyLong_AsLongLongAndOverflow"(Ref, int*)
    double int_as_double "PyLong_AsDouble"(Ref)
    int are_equal "PyObject_RichCompareBool"(Ref, Ref, int)
    double float_value "PyFloat_AS_DOUBLE"(Ref)

    bint is_ascii "PyUnicode_IS_COMPACT_ASCII"(Ref)
    const Byte* ascii_data "hc_ascii_data"(Ref)
    Py_ssize_t str_length "PyUnicode_GET_LENGTH"(Ref)
    int str_width "PyUnicode_KIND"(Ref)
    void* str_data "PyUnicode_DATA"(Ref)
    unsigned int char_at "PyUnicode_READ"(int, const void*, Py_ssize_t)
    const char* str_utf8 "PyUnicode_AsUTF8AndSize"(Ref, Py_ssize_t*)

    Py_ssize_t array_length "Py_SIZE"(Ref)
    Ref* array_items "PySequence_Fast_ITEMS"(Ref)
    Py_ssize_t dict_length "PyDict_GET_SIZE"(Ref)
    Ref dict_get "PyDict_GetItem"(Ref, Ref)
    bint dict_next "PyDict_Next"(Ref, Py_ssize_t*, Ref*, Ref*)

    str new_str "PyUnicode_New"(Py_ssize_t, unsigned int)
    bytes new_bytes "PyBytes_FromStringAndSize"(const char*, Py_ssize_t)
    char* bytes_data "PyBytes_AS_STRING"(Ref)
    int resize_bytes "_PyBytes_Resize"(Ref*, Py_ssize_t) except -1

    void clear_error "PyErr_Clear"()
    bint pause_collector "PyGC_Disable"()
    bint resume_collector "PyGC_Enable"()


cdef inline void restore_collector(bint was_collecting) noexcept:
    if was_collecting:
        resume_collector()


cdef inline char* copy_long(char* to, const char* data, Py_ssize_t size) noexcept:
    """Returns the end of the copy. On AMD, glibc's way with over 2 KB is 20 times as slow at some offsets."""
    cdef Py_ssize_t done
    for done in range(0, size, 2048):
        memcpy(to + done, data + done, min(size - done, 2048))
    return to + size


cdef inline bint is_array(Ref value) noexcept:
    return is_list(value) or is_tuple(value)


cdef inline bint is_safe_int(Ref number, long long* value) noexcept:
    """Reads an int, and says whether it is at most 2**53 in size, so that a double holds it."""
    cdef int overflow = 0
    if int_size(number) == 2:  # such as a time in milliseconds
        value[0] = int_digits(number)[0] | <long long>int_digits(number)[1] << 30
    else:
        value[0] = int_value(number, &overflow)
    return not overflow and -9007199254740992LL <= value[0] <= 9007199254740992LL


cdef inline uint64_t last_bytes(Ref text) noexcept:
    """Up to 8 from the end of an ASCII str that is not empty. The load may start in the str's own header."""
    return load8(ascii_data(text) + str_length(text) - 8) >> (8 * max(8 - str_length(text), 0))


cdef inline bint same_text(Ref left, Ref right) noexcept:
    cdef Py_ssize_t length = str_length(left)
    if left == right or length != str_length(right):
        return left == right
    if 0 < length <= 16 and is_ascii(left) and is_ascii(right):
        return last_bytes(left) == last_bytes(right) and (
            length <= 8 or memcmp(ascii_data(left), ascii_data(right), 8) == 0
        )
    return str_width(left) == str_width(right) and not memcmp(str_data(left), str_data(right), length * str_width(left))


cdef inline bint is_text(str left, str right) noexcept:
    """`left == right` without a call, where only `left` may be None."""
    return left is not None and same_text(<Ref>left, <Ref>right)


cdef inline bint is_well_formed(Ref text) noexcept:
    """Whether a str has no lone surrogate."""
    cdef Py_ssize_t index
    cdef uint16_t narrow = 0  # a flag as wide as a character lets the compiler use vectors
    cdef uint32_t wide = 0
    if str_width(text) == 2:
        for index in range(str_length(text)):
            narrow |= -<uint16_t>((<uint16_t*>str_data(text))[index] & 0xF800 == 0xD800)
    elif str_width(text) == 4:
        for index in range(str_length(text)):
            wide |= -<uint32_t>((<uint32_t*>str_data(text))[index] >> 11 == 0x1B)
    return not (narrow or wide)
