from cpython.mem cimport PyMem_Free

from hashee_codec._json.capi cimport Byte, Ref, array_items, array_length, references
from hashee_codec._json.output cimport Level, Output, inspect_level, release, reserve
from hashee_codec._json.text cimport spell_brief_str

cdef enum:
    FEW_MEMBERS = 16

cdef enum JsonType:
    FOREIGN = 0  # `convert` will tell
    NULL_TYPE = 1
    BOOLEAN = 2
    NUMBER_TYPE = 4
    STRING = 8
    ARRAY_TYPE = 16
    OBJECT = 32


cdef struct Members:
    # An open object.
    Level level
    Py_ssize_t* order  # for each place in canonical order, the member's index
    Py_ssize_t stamp  # objects with the same stamp, unless it is 0, have the same keys
    Ref[3 * FEW_MEMBERS] room


cdef JsonType json_type(Output* out, Ref value) noexcept
cdef Byte* write_any(Output* out, Byte* at, Ref value) except NULL
cdef Byte* write_row(Output* out, Byte* at, Ref array) except NULL
cdef Byte* write_long_str(Output* out, Byte* at, Ref text) except NULL
cdef Byte* write_count(Output* out, Byte* at, long long count) except NULL
cdef int open_unordered(Output* out, Members* members, Ref value, Ref origin) except -1
cdef int order_members(Output* out, Members* members, Ref value) except -1
cdef int open_object(Output* out, Members* members, Ref value, Ref origin) except -1
cdef Byte* write_members(Output* out, Byte* at, Members* members) except NULL
cdef bytes written(object value, object default, str what, Py_ssize_t limit, Py_ssize_t max_depth)
cpdef bytes canonical(object value)


cdef inline Byte* write_str(Output* out, Byte* at, Ref text) except NULL:
    at = reserve(out, at, 0)
    cdef Byte* after = spell_brief_str(at, text)
    return after if after else write_long_str(out, at, text)


cdef inline int enter(Output* out, Level* level, Ref origin, Py_ssize_t count, bint is_object) except -1:
    level.depth = out.level.depth + 1 if out.level else 1
    if references(origin) > 1 or level.depth > out.max_depth or level.depth == out.cell_depth or count > 1024:
        inspect_level(out, origin, is_object, (5 if is_object else 2) * count)
    level.outer, level.origin, level.count, level.index, level.owned = out.level, origin, count, -1, False
    return 0


cdef inline int open_array(Output* out, Level* level, Ref value, Ref origin) except -1:
    """`close_array` must follow."""
    cdef Py_ssize_t count = array_length(value)
    enter(out, level, origin, count, False)
    level.count, level.values, level.keys = array_length(value), array_items(value), NULL
    out.level = level
    return 0


cdef inline void close_array(Output* out, Level* level) noexcept:
    out.level = level.outer
    if level.owned:
        release(level)


cdef inline void close_object(Output* out, Members* members) noexcept:
    close_array(out, &members.level)
    if members.level.keys != members.room:
        PyMem_Free(members.level.keys)


cdef inline Byte* write_key(Output* out, Byte* at, Level* level, Ref key, Py_ssize_t index, bint first) except NULL:
    """Takes in hand the member with this key and index, and writes what goes before its value."""
    at = reserve(out, at, 0)
    cdef Byte* after = spell_brief_str(at + 1, key)
    at[0] = c'{' if first else c','
    if not after:
        level.index = -1  # a key's problem is its object's
        after = reserve(out, write_long_str(out, at + 1, key), 0)
    level.index = index
    after[0] = c':'
    return after + 1


cdef inline Byte* write_item_start(Output* out, Byte* at, Level* level, Py_ssize_t index) except NULL:
    """Takes in hand an array's item, and writes what goes before it."""
    level.index = index
    at = reserve(out, at, 0)
    at[0] = c',' if index else c'['
    return at + 1


cdef inline Byte* write_close(Output* out, Byte* at, Py_ssize_t count, Byte bracket) except NULL:
    at = reserve(out, at, 0)
    at[0] = bracket - 2  # an empty container has not been opened yet; "[" and "{" are two before their pairs
    at += not count
    at[0] = bracket
    return at + 1
