# cython: nonecheck=False
"""The bounded buffer of one write, the values that it holds on to, and the problems that it finds.

A walk reads the caller's containers through borrowed references, with the garbage collector paused so
that no finalizer can run. Python code runs only after `step_out`, which gives each open container its
own references. Whatever that code then does to the value, the walk goes on with what it had.
"""

from cpython.list cimport PyList_New
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memmove, memset

from hashee_codec._json.capi cimport (
    array_items, array_length, bytes_data, dict_next, disown, float_value, is_any_dict, is_any_list, is_any_str,
    is_any_tuple, is_float, new_bytes, own, pause_collector, references, resize_bytes, restore_collector, str_length,
)
from hashee_codec._json.numbers cimport has_other_exponent, is_spelled_alike, spell_without_exponent
from hashee_codec._json.vector cimport load8, lowest_bit

from enum import Enum

import orjson

from hashee_codec._errors import LimitError, Report, pointer, too_deep, too_large
from hashee_codec._json import convert as conversion


cdef extern from "pythread.h":
    ctypedef struct Py_tss_t
    Py_tss_t* PyThread_tss_alloc()
    int PyThread_tss_create(Py_tss_t*)
    void* PyThread_tss_get(Py_tss_t*)
    int PyThread_tss_set(Py_tss_t*, void*)


cdef object dumps = orjson.dumps, plain = conversion.plain
cdef str PADDING = " " * FLOAT_GAP

# Python's recursion limit does not count C frames, so each thread counts those that wait for a callback.
cdef Py_tss_t* waiting_levels = PyThread_tss_alloc()
if not waiting_levels or PyThread_tss_create(waiting_levels):
    raise MemoryError


cdef Byte* begin(Output* out, str what, Py_ssize_t limit, Py_ssize_t max_depth) noexcept:
    """`what` names the value in the error for more than `limit` bytes. `end` must follow."""
    extend(out, what, limit)
    out.start, out.full = out.first, out.first + FIRST_BYTES - SLACK
    out.level = NULL
    out.heap = out.report = out.enums = NULL
    out.default = <Ref>None
    out.max_depth, out.cell_depth, out.converted, out.shared_visits = max_depth, 0, PLAIN, 1 << 16
    out.skimming = out.rounded = False
    out.members = out.stretch = out.stamps = out.float_count = out.orders_in_use = 0
    out.collecting = pause_collector()
    return out.start


cdef void end(Output* out) noexcept:
    cdef KeyOrder* known
    cdef Py_ssize_t index
    while out.orders_in_use:
        known = &out.orders[lowest_bit(out.orders_in_use)]
        out.orders_in_use &= out.orders_in_use - 1
        for index in range(known.count):
            disown(known.keys[index])
    for index in range(out.float_count):
        disown(out.floats[index])
    restore_collector(out.collecting)
    disown(out.heap)
    disown(out.report)
    disown(out.enums)


cdef Byte* grow(Output* out, Byte* at, Py_ssize_t size) except NULL:
    cdef Py_ssize_t used = at - out.start
    if used - out.float_count * FLOAT_GAP > out.budget:
        raise overflow(out)
    size = max(used + size, min((3 if used < 1 << 16 else 2) * used, out.budget + FLOAT_BATCH * FLOAT_GAP + 1)) + SLACK
    if out.heap:
        resize_bytes(&out.heap, size)
    else:
        heap = new_bytes(NULL, size)
        memcpy(bytes_data(<Ref>heap), out.start, used)
        out.heap = <Ref>heap
        own(out.heap)
    out.start = <Byte*>bytes_data(out.heap)
    out.full = out.start + size - SLACK
    return out.start + used


cdef Byte* fill_gaps(Output* out, Byte* at) except NULL:
    """Has orjson spell the waiting floats in one call, and closes up the gaps that were left for them."""
    cdef Py_ssize_t index, size, count = out.float_count
    cdef list floats = PyList_New(count + 1)
    for index in range(count):
        array_items(<Ref>floats)[index] = out.floats[index]
    array_items(<Ref>floats)[count] = <Ref>PADDING  # so that even the last float can be copied 32 bytes at once
    own(<Ref>PADDING)
    out.float_count = 0
    cdef bytes spelled = dumps(floats)
    cdef const Byte* text = <const Byte*><const char*>spelled + 1
    cdef Byte* to = out.start + out.gaps[0]
    cdef Byte* after
    cdef Byte[16] between
    for index in range(count):
        size = _find_comma(text)
        if has_other_exponent(float_value(out.floats[index])):
            to = spell_without_exponent(to, text, text + size)
        else:
            memcpy(to, text, FLOAT_GAP)
            to += size
        text += size + 1
        after = out.start + out.gaps[index] + FLOAT_GAP
        size = (out.start + out.gaps[index + 1] if index + 1 < count else at) - after
        if size <= 16:  # the usual case, with no call
            memcpy(between, after, 16)
            memcpy(to, between, 16)
        else:
            memmove(to, after, size)
        to += size
    return to


cdef Byte* write_series(Output* out, Byte* at, Level* level) except NULL:
    """Has orjson write the floats that come next in an open array, commas and all, if there are enough of them.

    `level.index` moves past them. The array's last item is never among them.
    """
    cdef Ref* items = level.values + level.index
    # orjson sets aside about 100 bytes for each item, so a batch is a small part of the array.
    cdef Py_ssize_t index, count = 0, most = min(level.count - level.index - 1, 64 + level.count // 4, 1024)
    while count < most and is_float(items[count]) and is_spelled_alike(float_value(items[count])):
        count += 1
    if count < 8:
        return at
    cdef list floats = PyList_New(count)
    for index in range(count):
        own(items[index])
        array_items(<Ref>floats)[index] = items[index]
    cdef bytes spelled = dumps(floats)
    at = put_bytes(out, at, <const char*>spelled + 1, len(spelled) - 1)
    at[-1] = c','
    level.index += count
    return at


cdef inline Py_ssize_t _find_comma(const Byte* text) noexcept:
    cdef uint64_t word, found
    cdef Py_ssize_t at = 0
    while True:
        word = load8(text + at) ^ 0x2C2C2C2C2C2C2C2CULL
        found = (word - 0x0101010101010101ULL) & 0x8080808080808080ULL
        if found:
            return at + (lowest_bit(found) >> 3)
        at += 8


cdef Byte* finish(Output* out, Byte* at, Py_ssize_t skipped) except NULL:
    """Raises whatever is wrong with what was written. Its first `skipped` bytes do not count to its size."""
    at = close_gaps(out, at)
    cdef Py_ssize_t size = at - out.start - skipped
    if size > out.budget:
        raise overflow(out)
    if size > out.limit:  # with the other problems, so that one round of repairs is enough
        _report(out).add_limit(too_large(<str>out.what, size, out.limit))
    if out.report:
        raise _report(out).error()
    return at


cdef bytes take(Output* out, Byte* at):
    """The bytes up to `at`. Nothing more may be written."""
    if not out.heap:
        return new_bytes(<const char*>out.start, at - out.start)
    resize_bytes(&out.heap, at - out.start)
    return <bytes>out.heap


cdef object overflow(Output* out):
    step_out(out)
    return too_large(<str>out.what, None, out.limit)


cdef int inspect_level(Output* out, Ref origin, bint is_object, Py_ssize_t least) except -1:
    """The rare checks of a container that is about to open, and that takes at least `least` bytes."""
    cdef Level* level = out.level
    cdef Py_ssize_t depth = level.depth + 1 if level else 1
    cdef Ref root = origin
    while level:
        if level.origin == origin:
            refuse(out, None, conversion.cycle, ())
            raise _report(out).error()
        root, level = level.origin, level.outer
    if depth > out.max_depth:
        refuse(out, None, too_deep, (out.max_depth,))
        raise _report(out).error()
    # A few lists that share each other can stand for gigabytes, so they are weighed before they unfold.
    out.shared_visits -= 1
    if least > out.budget or (not out.shared_visits and _weigh(root, {}, out.max_depth, out.budget) > out.budget):
        raise overflow(out)
    if depth == out.cell_depth:
        refuse(out, None, conversion.nested_cell, (is_object,))
    return 0


cdef Py_ssize_t _weigh(Ref value, dict weights, Py_ssize_t levels, Py_ssize_t budget) except -1:
    """A lower bound on a value's bytes. A shared container is read only once."""
    cdef Py_ssize_t size = 1, index = 0
    cdef Ref key, item
    cdef bint is_object = is_any_dict(value)
    if not levels or not (is_object or is_any_list(value) or is_any_tuple(value)):
        return str_length(value) if is_any_str(value) else 1
    cdef bint shared = references(value) > 1
    if shared and <size_t>value in weights:
        return weights[<size_t>value]
    if shared:
        weights[<size_t>value] = 1  # for a cycle, which the walk will name
    if is_object:
        while size <= budget and dict_next(value, &index, &key, &item):
            size += 4 + _weigh(item, weights, levels - 1, budget)
    else:
        while size <= budget and index < array_length(value):
            size += 1 + _weigh(array_items(value)[index], weights, levels - 1, budget)
            index += 1
    if shared:
        weights[<size_t>value] = size
    return size


cdef int step_out(Output* out) except -1:
    """Makes it safe to run Python code, until the next container opens."""
    cdef Level* level = out.level
    cdef Ref* copy
    cdef Py_ssize_t index
    while level and not level.owned:
        if level.keys:
            for index in range(level.count):
                own(level.keys[index])
        else:  # the values are still in the caller's list
            copy = <Ref*>PyMem_Malloc(level.count * sizeof(Ref))
            if not copy:
                raise MemoryError
            level.values = <Ref*>memcpy(copy, level.values, level.count * sizeof(Ref)) if level.count else copy
        for index in range(level.count):
            own(level.values[index])
        level.owned = True
        level = level.outer
    return 0


cdef void release(Level* level) noexcept:
    """Undoes `step_out` for a container that has closed."""
    cdef Py_ssize_t index
    for index in range(level.count):
        disown(level.values[index])
        if level.keys:
            disown(level.keys[index])
    if not level.keys:
        PyMem_Free(level.values)


cdef object convert(Output* out, Ref value):
    """The value in hand as an exact JSON type, or None once its problem is reported. Its parts stay as they are."""
    out.converted = min(out.converted, out.level.depth if out.level else 0)
    if out.enums:  # a column repeats a few members
        known = (<dict>out.enums).get(<size_t>value)
        if known is not None:
            return _remember(out, value, (<tuple>known)[0])
    step_out(out)
    if is_any_str(value) and str_length(value) > out.budget:
        raise overflow(out)
    cdef size_t waiting = <size_t>PyThread_tss_get(waiting_levels)
    cdef list faults = []
    if waiting + out.max_depth > 2400:
        refuse(out, None, conversion.endless_callbacks, ())
        raise _report(out).error()
    PyThread_tss_set(waiting_levels, <void*>(waiting + max(out.max_depth, 64) + 8))
    restore_collector(out.collecting)
    try:
        result = plain(<object>value, <object>out.default, out.budget, faults)
    finally:
        out.collecting = pause_collector()
        PyThread_tss_set(waiting_levels, <void*>waiting)
    for token, *words in faults:
        refuse(out, token, tuple, (words,))
    if not faults and issubclass(type(<object>value), Enum):
        if not out.enums:
            enums = {}
            out.enums = <Ref>enums
            own(out.enums)
            memset(out.known_members, 0, sizeof(out.known_members))
        (<dict>out.enums)[<size_t>value] = (result, <object>value)
        _remember(out, value, result)
    return result


cdef inline object _remember(Output* out, Ref member, object result):
    cdef size_t slot = slot_of(member, KNOWN_MEMBERS)
    out.known_members[slot], out.known_values[slot] = member, <Ref>result
    return result


cdef int refuse(Output* out, object token, object wording, tuple facts) except -1:
    """Reports a problem with the value in hand, or at `token` below it, and raises once there are enough.

    `wording(*facts)` gives the code and the message, or a LimitError.
    """
    report = _report(out)
    cdef Level* level = out.level
    cdef list place = []
    while level:
        place.append(level.index)
        level = level.outer
    place.reverse()
    path = path_of(out) if token is None else pointer(path_of(out), token)
    words = wording(*facts)
    if isinstance(words, LimitError):
        words._move_below(path)
        report.add_limit(words, place)
    else:
        report.add(words[0], path, words[1], place)
    if report.full:
        raise report.error()
    return 0


cdef str path_of(Output* out):
    cdef Level* level = out.level
    cdef list steps = []
    step_out(out)
    while level:
        if 0 <= level.index < level.count:
            if level.keys and str_length(level.keys[level.index]) > out.budget:
                raise overflow(out)
            steps.append(pointer("", <object>level.keys[level.index] if level.keys else level.index))
        level = level.outer
    return "".join(reversed(steps))


cdef object _report(Output* out):
    step_out(out)
    if not out.report:
        report = Report()
        out.report = <Ref>report
        own(out.report)
    return <object>out.report
