# cython: nonecheck=False
"""Writes a value as RFC 8785 in one pass. Each function returns the place after what it wrote."""

from cpython cimport datetime as dt
from cpython.mem cimport PyMem_Malloc
from cpython.object cimport PyTypeObject
from libc.math cimport isfinite
from libc.string cimport memcpy

from hashee_codec._json.capi cimport (
    FALSE, NONE, TRUE, ascii_data, dict_length, dict_next, float_value, is_any_dict, is_any_list,
    is_any_tuple, is_array, is_dict, is_float, is_int, is_safe_int, is_small_int, is_str, iterates_as_tuple,
    small_int_value, str_data, str_length, str_width, type_of,
)
from hashee_codec._json.numbers cimport prepare_numbers, spell_decimal_text, spell_integer, spell_short_decimal
from hashee_codec._json.order cimport find_order
from hashee_codec._json.output cimport (
    begin, convert, end, fill_gaps, finish, grow, known_value, leave_gap, overflow, refuse, step_out, take, unlikely,
    write_series,
)
from hashee_codec._json.stamps cimport spell_clock, spell_date, spell_offset, spell_uuid
from hashee_codec._json.text cimport prepare_text, spell_chars, spell_few_chars
from hashee_codec._json.vector cimport VECTORS
from hashee_codec._limits cimport Limits, limits_of

import sys
from collections import OrderedDict, defaultdict
from datetime import UTC, timezone
from uuid import UUID

from hashee_codec._errors import invalid
from hashee_codec._json import convert as conversion


vectors = VECTORS.decode()
dt.import_datetime()
prepare_text()
prepare_numbers()

cdef object utc = UTC, fixed_zone = timezone, fixed_offset = timezone.utcoffset
cdef object uuid_type = UUID, uuid_number = UUID.int
cdef object ordered_dict = OrderedDict, default_dict = defaultdict
# These two are slow to import, so they are looked up once a value that may be theirs has been converted.
cdef object decimal_type = None, named_zone = None, named_offset = None


def dumps(value, *, default=None, limits=None):
    """`value` as RFC 8785 canonical JSON: the bytes that JavaScript would produce.

    `default` is called with any value of an unknown type, and returns one that can be written.
    """
    cdef Limits bounds = limits_of(limits)
    if default is not None and not callable(default):
        raise invalid("invalid_argument", "", "default must be a function")
    return written(value, default, "the JSON", bounds.max_json_bytes, bounds.max_depth)


def dump(value, file, *, default=None, limits=None):
    """Writes what `dumps` returns to a binary file. Nothing is written if the value is refused."""
    file.write(dumps(value, default=default, limits=limits))


cpdef bytes canonical(object value):
    """Writes a value that the package has put together from parts whose sizes it has checked."""
    return written(value, None, "the JSON", 1LL << 40, 1020)


cdef bytes written(object value, object default, str what, Py_ssize_t limit, Py_ssize_t max_depth):
    cdef Output out
    cdef Byte* at = begin(&out, what, limit, max_depth)
    try:
        out.default = <Ref>default
        return take(&out, finish(&out, write_any(&out, at, <Ref>value), 0))
    finally:
        end(&out)


cdef Byte* write_any(Output* out, Byte* at, Ref value) except NULL:
    return _write(out, reserve(out, at, 0), value)


cdef Byte* write_row(Output* out, Byte* at, Ref array) except NULL:
    """As `write_any`, for an array that has room to open."""
    return _write_array(out, at, array)


cdef Byte* write_count(Output* out, Byte* at, long long count) except NULL:
    return spell_integer(reserve(out, at, 0), count)


cdef inline Byte* _write(Output* out, Byte* at, Ref value) except NULL:
    """The caller has checked for room."""
    cdef Byte* after = _spell_brief(out, at, value)
    return after if after else _write_rest(out, at, value)


cdef inline Byte* _spell_brief(Output* out, Byte* at, Ref value) noexcept:
    """Writes the scalars that make up most of any card. Returns NULL for anything else."""
    cdef Byte* after
    if is_str(value):
        return spell_brief_str(at, value)
    if is_int(value):
        return spell_integer(at, small_int_value(value)) if is_small_int(value) else NULL
    if is_float(value):
        after = spell_short_decimal(at, float_value(value))
        return after if after else leave_gap(out, at, value)
    if value == TRUE or value == FALSE or value == NONE:
        memcpy(at, <const char*>b"true    false   null    " + 8 * (value == FALSE) + 16 * (value == NONE), 8)
        return at + 4 + (value == FALSE)
    return NULL


cdef inline Byte* _spell_rarer(Byte* at, Ref value) noexcept:
    """As `_spell_brief`, for the other scalars that need no more room and cannot be refused."""
    return _spell_short_str(at, value) if is_str(value) else _spell_large_int(at, value) if is_int(value) else NULL


cdef Byte* _spell_short_str(Byte* at, Ref text) noexcept:
    if str_length(text) >= 16:
        return NULL
    return spell_few_chars(at, text, 2) if str_width(text) == 2 else spell_few_chars(at, text, str_width(text))


cdef Byte* _spell_large_int(Byte* at, Ref value) noexcept:
    cdef long long number
    return spell_integer(at, number) if is_safe_int(value, &number) else NULL


cdef Byte* _write_rest(Output* out, Byte* at, Ref value) except NULL:
    if is_dict(value):
        return _write_object(out, at, value, value)
    if is_array(value):
        return _write_array(out, at, value)
    cdef Byte* after = _spell_rarer(at, value)
    if after:
        return after
    if is_str(value):
        return _write_stretches(out, at, value)
    if not is_float(value):
        return _write_other(out, at, value)
    if isfinite(float_value(value)):
        return leave_gap(out, fill_gaps(out, at), value)
    refuse(out, None, conversion.not_finite, ())
    return at


cdef Byte* write_long_str(Output* out, Byte* at, Ref text) except NULL:
    """For any str that is not brief ASCII. The caller has checked for room."""
    cdef Byte* after = _spell_short_str(at, text)
    return after if after else _write_stretches(out, at, text)


cdef Byte* _write_stretches(Output* out, Byte* at, Ref text) except NULL:
    """Room is made for a stretch at a time, as its worst case is six bytes a character."""
    cdef Py_ssize_t count, left = str_length(text)
    cdef const Byte* data = <const Byte*>str_data(text)
    cdef int width = str_width(text)
    cdef Byte* after
    if left > out.budget:
        raise overflow(out)
    at = reserve(out, at, left + left // 8)  # so that the buffer seldom moves once the text is in it
    at[0] = c'"'
    at += 1
    while left:
        count = left
        if 6 * left > out.full - at:
            at = reserve(out, at, min(6 * left, left + 1536))
            count = left if 6 * left <= out.full - at else (out.full - at) // 6 & ~31  # whole vectors
        if width == 1:  # a constant width lets the compiler make a loop for each
            after = spell_chars(at, data, count, 1)
        else:
            after = spell_chars(at, data, count, 2) if width == 2 else spell_chars(at, data, count, 4)
        if not after:
            refuse(out, None, conversion.lone_surrogate, ())
            break
        at, data, left = after, data + count * width, left - count
    at[0] = c'"'
    return at + 1


cdef JsonType json_type(Output* out, Ref value) noexcept:
    """What a value is written as, if that can be told, and the value read, without running Python code."""
    if is_str(value):
        return STRING
    if is_dict(value):
        return OBJECT
    if is_array(value):
        return ARRAY_TYPE
    if is_int(value) or is_float(value):
        return NUMBER_TYPE
    if value == TRUE or value == FALSE or value == NONE:
        return NULL_TYPE if value == NONE else BOOLEAN
    out.converted = min(out.converted, out.level.depth if out.level else 0)
    cdef PyTypeObject* kind = type_of(value)
    if kind == <PyTypeObject*>ordered_dict or kind == <PyTypeObject*>default_dict:
        return OBJECT
    if iterates_as_tuple(value):  # such as a named tuple
        return ARRAY_TYPE
    return FOREIGN


cdef Byte* _write_other(Output* out, Byte* at, Ref value) except NULL:
    global decimal_type, named_zone, named_offset
    cdef Ref known = known_value(out, value)
    cdef Byte* after = _spell_standard(at, <object>value) if known == NULL else _spell_brief(out, at, known)
    if after:
        out.converted = min(out.converted, out.level.depth if out.level else 0)
        return after
    cdef JsonType kind = json_type(out, value)
    plain = <object>value if kind >= ARRAY_TYPE else convert(out, value)
    if decimal_type is None and type(plain) is float:
        decimal_type = getattr(sys.modules.get("_decimal"), "Decimal", None)
    if named_zone is None and dt.PyDateTime_CheckExact(<object>value):
        named_zone = getattr(sys.modules.get("_zoneinfo"), "ZoneInfo", None)
        named_offset = getattr(named_zone, "utcoffset", None)
    if is_any_dict(<Ref>plain):
        return _write_object(out, at, <Ref>plain, value)
    if is_any_list(<Ref>plain) or is_any_tuple(<Ref>plain):
        at[0] = c'['
        return _write_items(out, at + 1, <Ref>plain, value, 0)
    return write_any(out, at, <Ref>plain)


cdef Byte* _spell_standard(Byte* at, object value) except? NULL:
    """Writes the usual cases of the types that databases return, all in C. Returns NULL for the rest."""
    cdef PyTypeObject* kind = type_of(<Ref>value)
    if kind == <PyTypeObject*>decimal_type:
        text = kind.tp_str(value)  # `str` would run signal handlers
        return spell_decimal_text(at, ascii_data(<Ref>text), len(<str>text))
    if dt.PyDateTime_CheckExact(value):
        at = spell_clock(
            spell_date(at, value), c'T',
            dt.datetime_hour(value), dt.datetime_minute(value), dt.datetime_second(value),
            dt.datetime_microsecond(value),
        )
        zone = dt.datetime_tzinfo(value) if at else None
        if zone is utc:
            at = <Byte*>memcpy(at, b"+00:00", 6) + 6
        elif zone is not None:
            offset = fixed_offset if type(zone) is fixed_zone else named_offset if type(zone) is named_zone else None
            at = NULL if offset is None else spell_offset(at, offset(zone, value))
    elif kind == <PyTypeObject*>uuid_type:
        try:
            number = type_of(<Ref>uuid_number).tp_descr_get(uuid_number, value, uuid_type)
        except AttributeError:
            return NULL
        at = spell_uuid(at, <Ref>number)
    elif dt.PyDate_CheckExact(value):
        at = spell_date(at, value)
    elif dt.PyTime_CheckExact(value) and dt.time_tzinfo(value) is None:
        at = spell_clock(
            at, c'"', dt.time_hour(value), dt.time_minute(value), dt.time_second(value), dt.time_microsecond(value)
        )
    else:
        return NULL
    if not at:
        return NULL
    at[0] = c'"'
    return at + 1


cdef inline Byte* _write_array(Output* out, Byte* at, Ref value) except NULL:
    """Most arrays hold only scalars, and those are written without being opened."""
    cdef Py_ssize_t index, count = array_length(value), depth = out.level.depth + 1 if out.level else 1
    cdef Ref* items = array_items(value)
    cdef Byte* full = out.full
    cdef Byte* after
    at[0] = c'['
    if not count or depth > out.max_depth or depth == out.cell_depth or _is_series(items, count):
        return _write_items(out, at + 1, value, value, 0)
    for index in range(count):
        after = _spell_brief(out, at + 1, items[index])
        if not after:
            after = _spell_rarer(at + 1, items[index])
        if not after:
            return _write_items(out, at + 1, value, value, index)
        at = after
        if unlikely(at > full):
            at = grow(out, at, 0)
            full = out.full
        at[0] = c','
    at[0] = c']'
    return at + 1


cdef inline bint _is_series(Ref* items, Py_ssize_t count) noexcept:
    """Whether a long array seems to hold computed floats, to judge by three of them."""
    cdef Byte[48] unused
    cdef Py_ssize_t index
    for index in range(1, 4):
        if count < 32 or not is_float(items[index * count // 4]):
            return False
        if spell_short_decimal(unused, float_value(items[index * count // 4])):
            return False
    return True


cdef Byte* _write_items(Output* out, Byte* at, Ref value, Ref origin, Py_ssize_t done) except NULL:
    cdef Level level
    open_array(out, &level, value, origin)
    cdef bint series = _is_series(level.values, level.count)
    try:
        while done < level.count:
            level.index = done
            if series:
                at = write_series(out, at, &level)
                done = level.index
            at = _write(out, reserve(out, at, 0), level.values[done])
            at[0] = c','
            at, done = at + 1, done + 1
        return write_close(out, at - 1, level.count, c']')
    finally:
        close_array(out, &level)


cdef Byte* _write_object(Output* out, Byte* at, Ref value, Ref origin) except NULL:
    cdef Members members
    open_object(out, &members, value, origin)
    try:
        return _write_members(out, at, &members)
    finally:
        close_object(out, &members)


cdef Byte* write_members(Output* out, Byte* at, Members* members) except NULL:
    return _write_members(out, at, members)


cdef inline Byte* _write_members(Output* out, Byte* at, Members* members) except NULL:
    """Each key is fetched a turn early, as a load that follows the writes may have to wait for them."""
    cdef Level* level = &members.level
    cdef Py_ssize_t place, index, following = 0, count = level.count
    cdef Py_ssize_t* order = members.order
    cdef Ref* keys = level.keys
    cdef Ref* values = level.values
    cdef Ref key, value, next_key = NULL
    if count:
        following = order[0]
        next_key = keys[following]
    for place in range(count):
        index, key, value = following, next_key, values[following]
        following = order[min(place + 1, count - 1)]
        next_key = keys[following]
        at = _write(out, write_key(out, at, level, key, index, not place), value)
    return write_close(out, at, count, c'}')


cdef int open_object(Output* out, Members* members, Ref value, Ref origin) except -1:
    """Takes a dict's members, and finds their order. `close_object` must follow."""
    open_unordered(out, members, value, origin)
    return order_members(out, members, value)


cdef int open_unordered(Output* out, Members* members, Ref value, Ref origin) except -1:
    """For a caller who may know the order, and who calls `order_members` if not."""
    cdef Level* level = &members.level
    enter(out, level, origin, dict_length(value), True)
    cdef Py_ssize_t index, position = 0, count = dict_length(value)
    cdef Ref* keys = &members.room[0] if count <= FEW_MEMBERS else <Ref*>PyMem_Malloc(3 * count * sizeof(Ref))
    if not keys:
        raise MemoryError
    level.count, level.keys, level.values = count, keys, keys + count
    members.order = <Py_ssize_t*>(keys + 2 * count)
    for index in range(count):
        dict_next(value, &position, &keys[index], &level.values[index])
    out.level = level
    return 0


cdef inline bint _is_one_of_many(Level* level) noexcept:
    """Only in an array or a large object is an object likely to be followed by others with the same keys."""
    while level != NULL and level.keys != NULL and level.count <= 8:
        level = level.outer
    return level != NULL


cdef int order_members(Output* out, Members* members, Ref value) except -1:
    """If it raises, the object is closed."""
    cdef Level* level = &members.level
    members.stamp = find_order(out, level.keys, members.order, level.count, _is_one_of_many(level.outer))
    if members.stamp >= 0:
        return 0
    close_object(out, members)
    plain = convert(out, value)  # for its keys
    if plain is None:
        plain = {}
    open_object(out, members, <Ref>plain, level.origin)
    try:
        return step_out(out)  # as nothing else holds `plain`
    except BaseException:
        close_object(out, members)
        raise
