"""Writes a value as RFC 8785 in one pass. Each function returns the place after what it wrote."""

from cpython cimport datetime as dt
from cpython.mem cimport PyMem_Malloc
from cpython.object cimport PyTypeObject
from libc.math cimport fabs, isfinite
from libc.string cimport memcmp, memset

from hashee_codec._json.capi cimport (
    FALSE, NONE, TRUE, ascii_data, dict_length, dict_next, disown, float_value, is_any_dict, is_any_list,
    is_any_tuple, is_array, is_dict, is_float, is_int, is_safe_int, is_small_int, is_str, iterates_as_tuple, own,
    small_int_value, str_data, str_length, str_width, type_of,
)
from hashee_codec._json.numbers cimport prepare_numbers, spell_decimal_text, spell_integer, spell_short_decimal
from hashee_codec._json.output cimport (
    FLOAT_BATCH, FLOAT_GAP, KNOWN_KEYS, KNOWN_ORDERS, begin, convert, end, fill_gaps, finish, overflow, refuse,
    step_out, take,
)
from hashee_codec._json.stamps cimport spell_clock, spell_date, spell_offset, spell_uuid
from hashee_codec._json.text cimport compare_keys, prepare_text, spell_chars
from hashee_codec._json.vector cimport VECTORS
from hashee_codec._limits cimport Limits, limits_of

import sys
from collections import OrderedDict, defaultdict
from datetime import UTC, timezone
from uuid import UUID

from hashee_codec._errors import invalid
from hashee_codec._json import convert as conversion


cdef extern from "stdlib.h":  # libc's own declaration wants a function that runs without the GIL
    void qsort(void*, size_t, size_t, int (*)(const void*, const void*) noexcept)


vectors = VECTORS.decode()

dt.import_datetime()
prepare_text()
prepare_numbers()

cdef object utc = UTC, fixed_zone = timezone, uuid_type = UUID, uuid_number = UUID.int
cdef object ordered_dict = OrderedDict, default_dict = defaultdict
# These two are slow to import, so they are looked up once a value that may be theirs has been converted.
cdef object decimal_type = None, named_zone = None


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
        return take(&out, finish(&out, _write(&out, at, <Ref>value), 0))
    finally:
        end(&out)


cdef Byte* write_any(Output* out, Byte* at, Ref value) except NULL:
    # What does not pass a skim is written after all, which finds its problems.
    if out.skimming and skim(out, value, out.level.depth if out.level else 0):
        return at
    return _write(out, reserve(out, at, 0), value)


cdef Byte* write_count(Output* out, Byte* at, long long count) except NULL:
    return spell_integer(reserve(out, at, 0), count)


cdef inline Byte* _write(Output* out, Byte* at, Ref value) except NULL:
    """The caller has checked for room."""
    cdef Byte* after
    if is_str(value):
        after = spell_brief_str(at, value)
        return after if after else write_long_str(out, at, value)
    if is_int(value) and is_small_int(value):
        return spell_integer(at, small_int_value(value))
    if is_float(value):
        after = spell_short_decimal(at, float_value(value))
        return after if after else _leave_gap(out, at, float_value(value))
    if value == TRUE or value == FALSE or value == NONE:
        memcpy(at, b"true " if value == TRUE else b"false" if value == FALSE else b"null ", 5)
        return at + 4 + (value == FALSE)
    if is_array(value):
        return _write_array(out, at, value, value)
    return _write_object(out, at, value, value) if is_dict(value) else _write_other(out, at, value)


cdef Byte* write_long_str(Output* out, Byte* at, Ref text) except NULL:
    """Room is made for a stretch at a time, as its worst case is six bytes a character."""
    cdef Py_ssize_t count, left = str_length(text)
    cdef const Byte* data = <const Byte*>str_data(text)
    cdef int width = str_width(text)
    cdef Byte* after
    if left > out.budget:
        raise overflow(out)
    at[0] = c'"'
    at += 1
    while left:
        at = reserve(out, at, 6 * min(left, 256) + (left if left > 256 else 0))
        count = min(left, (out.full - at) // 6)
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


cdef Byte* _leave_gap(Output* out, Byte* at, double number) except NULL:
    if not isfinite(number):
        refuse(out, None, conversion.not_finite, ())
        return at
    if out.float_count == FLOAT_BATCH:
        at = fill_gaps(out, at)
    out.floats[out.float_count], out.gaps[out.float_count] = number, at - out.start
    out.float_count += 1
    return at + FLOAT_GAP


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
    global decimal_type, named_zone
    cdef long long number
    cdef Byte* after
    if is_int(value) and is_safe_int(value, &number):
        return spell_integer(at, number)
    cdef JsonType kind = json_type(out, value)
    if kind == FOREIGN:
        after = _spell_standard(at, <object>value)
        if after:
            return after
    plain = <object>value if kind >= ARRAY_TYPE else convert(out, value)
    if decimal_type is None and type(plain) is float:
        decimal_type = getattr(sys.modules.get("_decimal"), "Decimal", None)
    if named_zone is None and dt.PyDateTime_CheckExact(<object>value):
        named_zone = getattr(sys.modules.get("_zoneinfo"), "ZoneInfo", None)
    if is_any_dict(<Ref>plain):
        return _write_object(out, at, <Ref>plain, value)
    if is_any_list(<Ref>plain) or is_any_tuple(<Ref>plain):
        return _write_array(out, at, <Ref>plain, value)
    return _write(out, at, <Ref>plain)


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
        zone = dt.datetime_tzinfo(value)
        if zone is utc:
            at = <Byte*>memcpy(at, b"+00:00", 6) + 6
        elif zone is not None:
            standard = type(zone) is fixed_zone or type(zone) is named_zone
            at = spell_offset(at, zone.utcoffset(value)) if standard else NULL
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


cdef Byte* _write_array(Output* out, Byte* at, Ref value, Ref origin) except NULL:
    cdef Level level
    cdef Py_ssize_t index
    open_array(out, &level, value, origin)
    try:
        for index in range(level.count):
            at = write_item_start(out, at, &level, index)
            at = _write(out, at, level.values[index])
        return write_close(out, at, level.count, c']')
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
    cdef Py_ssize_t index = 0
    if out.skimming:
        while index < members.level.count and skim(out, members.level.values[index], members.level.depth):
            index += 1
        if index == members.level.count:
            return at
    return _write_members(out, at, members)


cdef inline Byte* _write_members(Output* out, Byte* at, Members* members) except NULL:
    cdef Py_ssize_t place
    for place in range(members.level.count):
        at = write_key(out, at, members, place)
        at = _write(out, at, members.level.values[members.order[place]])
    return write_close(out, at, members.level.count, c'}')


cdef Byte* write_new_key(Output* out, Byte* at, Members* members, Py_ssize_t place) except NULL:
    cdef Py_ssize_t index = members.level.index, start = at - out.start
    cdef Byte* after = spell_brief_str(at, members.level.keys[index])
    if not after:
        members.level.index = -1  # a key's problem is its object's
        after = reserve(out, write_long_str(out, at, members.level.keys[index]), 0)
        members.level.index = index
    after[0] = c':'
    cdef Py_ssize_t size = after + 1 - out.start - start
    cdef KeyOrder* known = members.known
    if known != NULL and known.stamp == members.stamp and size <= 32 and start >> 31 == 0 and not out.report:
        known.places[place], known.sizes[place] = start, size
    return after + 1


cdef int open_object(Output* out, Members* members, Ref value, Ref origin) except -1:
    """Takes a dict's members, and finds their order. `close_object` must follow."""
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
    if _find_order(out, members):
        return 0
    close_object(out, members)
    plain = convert(out, value)  # for its keys
    if plain is None:
        plain = {}
    open_object(out, members, <Ref>plain, origin)
    try:
        return step_out(out)  # as nothing else holds `plain`
    except BaseException:
        close_object(out, members)
        raise


cdef inline bint _find_order(Output* out, Members* members) noexcept:
    """Returns False if a key is not an exact str."""
    cdef Py_ssize_t index, count = members.level.count
    cdef Ref* keys = members.level.keys
    cdef KeyOrder* known = NULL
    cdef unsigned int slot = 0
    members.known, members.stamp = NULL, 0
    if 0 < count <= KNOWN_KEYS:
        slot = <unsigned int>(<size_t>keys[0] + 3 * <size_t>keys[count - 1] + count)
        slot = (slot * 0x9E3779B1U >> 24) % KNOWN_ORDERS
        known = &out.orders[slot]
        if not (out.orders_in_use >> slot) & 1:
            known.count = 0
        elif known.count == count and memcmp(known.keys, keys, count * sizeof(Ref)) == 0:
            for index in range(count):
                members.order[index] = known.order[index]
            members.known, members.stamp = known, known.stamp
            return True
    for index in range(count):
        if not is_str(keys[index]):
            return False
    _sort(keys, members.order, count)
    if known:
        for index in range(known.count):
            disown(known.keys[index])
        for index in range(count):
            own(keys[index])
            known.keys[index], known.order[index] = keys[index], members.order[index]
        memset(known.sizes, 0, KNOWN_KEYS)
        out.stamps += 1
        out.orders_in_use |= 1 << slot
        known.count, known.stamp = count, out.stamps
        members.known, members.stamp = known, known.stamp
    return True


cdef inline void _sort(Ref* keys, Py_ssize_t* order, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index, place
    if count <= 32:
        for index in range(count):
            place = index
            while place and compare_keys(keys[index], keys[order[place - 1]]) < 0:
                order[place] = order[place - 1]
                place -= 1
            order[place] = index
        return
    for index in range(count):  # qsort passes no context, so it sorts the keys' addresses
        order[index] = <Py_ssize_t>&keys[index]
    qsort(order, count, sizeof(Py_ssize_t), _compare_addresses)
    for index in range(count):
        order[index] = <Ref*>order[index] - keys


cdef int _compare_addresses(const void* left, const void* right) noexcept:
    return compare_keys((<Ref*>(<Py_ssize_t*>left)[0])[0], (<Ref*>(<Py_ssize_t*>right)[0])[0])


cdef bint skim(Output* out, Ref value, Py_ssize_t depth) noexcept:
    """Whether a parsed value, which lies inside `depth` containers, is within the depth and has exact numbers."""
    return _skim(out, value, depth)


cdef inline bint _skim(Output* out, Ref value, Py_ssize_t depth) noexcept:
    cdef long long number
    cdef double size
    if is_str(value):
        return True
    if is_int(value):
        return is_small_int(value) or is_safe_int(value, &number)
    if is_float(value):
        size = fabs(float_value(value))
        if not 0.01 <= size < 1e18 or size == <double><long long>size:  # as 1e-6 and 1e20 are
            out.stretch += 4 if size < 1 else 17
            out.rounded |= size >= 9.2e18
        return True
    return not (is_dict(value) or is_array(value)) or _skim_container(out, value, depth + 1)


cdef bint _skim_container(Output* out, Ref value, Py_ssize_t depth) noexcept:
    cdef Py_ssize_t index, _, position = 0
    cdef Ref item
    if depth > out.max_depth or depth == out.cell_depth:
        return False
    if is_dict(value):
        out.members += dict_length(value)
        for _ in range(dict_length(value)):
            dict_next(value, &position, NULL, &item)
            if not _skim(out, item, depth):
                return False
    else:
        for index in range(array_length(value)):
            if not _skim(out, array_items(value)[index], depth):
                return False
    return True
