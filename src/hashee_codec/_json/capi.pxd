# CPython's API over borrowed references, which cost no reference counting. A `Ref` is valid only
# while nothing can change its container: no Python code runs and the garbage collector is off.

from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

ctypedef PyObject* Ref
ctypedef const unsigned char* Text

# A step into a container. A walk chains these on the C stack, and makes a path of them only on failure.
cdef struct Place:
    Place* outer
    Ref container, key
    Py_ssize_t index, depth

ctypedef Place* At

cdef extern from "Python.h":
    """
    #if PY_VERSION_HEX < 0x030C0000
    #define PyUnstable_Long_IsCompact(n) (Py_SIZE(n) >= -1 && Py_SIZE(n) <= 1)
    #define PyUnstable_Long_CompactValue(n) (Py_SIZE(n) ? Py_SIZE(n) * (Py_ssize_t)(n)->ob_digit[0] : 0)
    #endif
    """
    ctypedef struct PyLongObject
    bint long_is_compact "PyUnstable_Long_IsCompact"(PyLongObject*)
    Py_ssize_t long_compact_value "PyUnstable_Long_CompactValue"(PyLongObject*)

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

    bytes new_bytes "PyBytes_FromStringAndSize"(const char*, Py_ssize_t)
    ctypedef struct PyVarObject
    void set_var_size "Py_SET_SIZE"(PyVarObject*, Py_ssize_t)
    char* bytes_storage "PyBytes_AS_STRING"(Ref)

    void clear_error "PyErr_Clear"()
    bint pause_collector "PyGC_Disable"()
    bint resume_collector "PyGC_Enable"()


cdef inline Ref ref(object value) noexcept:
    return <Ref>value


cdef inline void restore_collector(bint was_collecting) noexcept:
    if was_collecting:
        resume_collector()


cdef inline void set_size(Ref data, Py_ssize_t size) noexcept:
    set_var_size(<PyVarObject*>data, size)


cdef inline bint is_array(Ref value) noexcept:
    return is_list(value) or is_tuple(value)


cdef inline Text str_data(Ref text) noexcept:
    return <Text>str_storage(text)


cdef inline Text str_utf8(Ref text, Py_ssize_t* size) noexcept:
    """NULL, with an error set, for a lone surrogate."""
    if str_is_ascii(text):
        size[0] = str_length(text)
        return str_data(text)
    return <Text>str_as_utf8(text, size)


cdef inline unsigned char* bytes_data(Ref data) noexcept:
    return <unsigned char*>bytes_storage(data)


cdef inline bint is_small_int(Ref number) noexcept:
    """Whether an int is below 2**30 in size, which costs no call to find out."""
    return long_is_compact(<PyLongObject*>number)


cdef inline Py_ssize_t small_int_value(Ref number) noexcept:
    return long_compact_value(<PyLongObject*>number)


cdef inline bint is_safe_int(Ref number) noexcept:
    """Whether an int is at most 2**53 in size, so that a double holds it."""
    cdef int overflow = 0
    cdef long long value = int_value(number, &overflow)
    return not overflow and -9007199254740992LL <= value <= 9007199254740992LL


cdef inline bint needs_escapes(Text data, Py_ssize_t size) noexcept:
    """Whether UTF-8 has a control character, a quote or a backslash. It looks at eight bytes at a time."""
    cdef uint64_t word, found = 0, ones = 0x0101010101010101ULL
    cdef Py_ssize_t index = 0
    if size < 8:
        for index in range(size):
            found |= (data[index] < 32) | (data[index] == 34) | (data[index] == 92)
        return found != 0
    while index < size and not found:
        memcpy(&word, data + min(index, size - 8), 8)
        # Taking n from an ASCII byte sets its top bit only if it was below n.
        found = ((word - ones * 32) | ((word ^ ones * 34) - ones) | ((word ^ ones * 92) - ones)) & ~word
        found &= ones * 128
        index += 8
    return found != 0


cdef inline bint same_bytes(Text left, Text right, Py_ssize_t size) noexcept:
    """As memcmp, without a call for short text: two loads from each side overlap to cover it."""
    cdef uint64_t[4] long_words
    cdef uint32_t[4] words
    if size > 16:
        return memcmp(left, right, size) == 0
    if size >= 8:
        memcpy(long_words, left, 8)
        memcpy(long_words + 1, right, 8)
        memcpy(long_words + 2, left + size - 8, 8)
        memcpy(long_words + 3, right + size - 8, 8)
        return (long_words[0] ^ long_words[1]) | (long_words[2] ^ long_words[3]) == 0
    if size >= 4:
        memcpy(words, left, 4)
        memcpy(words + 1, right, 4)
        memcpy(words + 2, left + size - 4, 4)
        memcpy(words + 3, right + size - 4, 4)
        return (words[0] ^ words[1]) | (words[2] ^ words[3]) == 0
    return not size or (
        (left[0] == right[0]) & (left[size >> 1] == right[size >> 1]) & (left[size - 1] == right[size - 1])
    )


cdef inline Py_ssize_t string_end(Text json, Py_ssize_t at, Py_ssize_t size) noexcept:
    """Where the string whose text starts at `at` has its closing quote, or `size` if it has none."""
    cdef Py_ssize_t start = at, slashes
    cdef Text quote
    while at < size:
        quote = <Text>memchr(json + at, 34, size - at)
        if not quote:
            break
        at, slashes = quote - json, 0
        while at - slashes > start and json[at - slashes - 1] == 92:
            slashes += 1
        if not slashes & 1:
            return at
        at += 1
    return size
