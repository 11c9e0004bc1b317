"""Plain values: parsing them with orjson, refusing what it would change, and comparing and copying them.

A value is *plain* if it is made of exact dicts with str keys, lists, tuples, strs, numbers, booleans and None.
"""

from cpython.object cimport Py_EQ
from libc.math cimport fabs
from libc.string cimport memchr

from hashee_codec._json.capi cimport (
    are_equal, array_items, array_length, bytes_data, clear_error, dict_get, dict_length, dict_next, float_value,
    int_as_double, is_array, is_dict, is_float, is_int, is_safe_int, is_small_int, is_str, pause_collector,
    restore_collector, same_text, small_int_value, str_length, str_utf8,
)
from hashee_codec._json.output cimport PLAIN, begin, end, finish, take
from hashee_codec._json.writer cimport write_any, written
from hashee_codec._limits cimport Limits, limits_of

import orjson

from hashee_codec._errors import JSONSyntaxError, Problem, UnsupportedTypeError, invalid, too_deep, too_large
from hashee_codec._json.convert import exact_number
from hashee_codec._json.syntax import as_written, syntax_error

cdef object orjson_loads = orjson.loads

cdef enum:
    DEEPEST = 1024  # past any limit that can be set


def loads(data, *, limits=None):
    """Parses JSON text, which as bytes must be UTF-8. Refuses repeated keys and integers that lose digits."""
    cdef Limits bounds = limits_of(limits)
    text = json_text(data, "the JSON", bounds.max_json_bytes)
    cdef Py_ssize_t members = _count_members(text, bounds.max_depth)
    value = parse(text)
    check_parsed(value, text, bounds.max_depth, members)
    return value


def parse_text(data, str what not None):
    """Parses text of any size, as `JSON.parse` would."""
    return parse(json_text(data, what, 1LL << 40))


cdef object json_text(object data, str what, Py_ssize_t limit):
    """`data` as exact bytes or an exact str with a UTF-8 form, refused first if it is over `limit` bytes."""
    cdef Py_ssize_t size
    if isinstance(data, str):
        if str_length(<Ref>data) > limit:
            raise too_large(what, None, limit)
        data = data if type(data) is str else str.__str__(data)
    elif type(data) is not bytes:
        try:
            view = memoryview(data)
        except (TypeError, ValueError):
            view = None
        if view is None:
            raise UnsupportedTypeError([Problem("unsupported_type", "", f"{what} must be given as bytes or str")])
        if view.nbytes > limit:
            raise too_large(what, view.nbytes, limit)
        data = view.tobytes()
    utf8_of(data, &size)
    if size > limit:
        raise too_large(what, size, limit)
    return data


cdef const Byte* utf8_of(object text, Py_ssize_t* size) except NULL:
    """The bytes of exact bytes or an exact str, with a NUL after them. Sets their `size`."""
    size[0] = len(text)
    cdef const char* data = str_utf8(<Ref>text, size) if type(text) is str else bytes_data(<Ref>text)
    if not data:
        clear_error()
        raise JSONSyntaxError("the text holds a lone surrogate", 0, 1, 1)
    return <const Byte*>data


cdef object parse(object text):
    cdef bint collecting = pause_collector()  # it would only walk, again and again, what is being built
    try:
        return orjson_loads(text)
    except orjson.JSONDecodeError as error:  # it holds the whole text, so it must not be chained
        refusal = syntax_error(text, error)
    finally:
        restore_collector(collecting)
    raise refusal


cdef Py_ssize_t string_end(const Byte* text, Py_ssize_t at, Py_ssize_t size) noexcept:
    """Where the string whose text starts at `at` has its closing quote, or `size` if it has none."""
    cdef Py_ssize_t start = at, slashes
    cdef const Byte* quote
    while at < size:
        quote = <const Byte*>memchr(text + at, c'"', size - at)
        if not quote:
            break
        at, slashes = quote - text, 0
        while at - slashes > start and text[at - slashes - 1] == c'\\':
            slashes += 1
        if not slashes & 1:
            return at
        at += 1
    return size


cdef Py_ssize_t _count_members(object text, Py_ssize_t max_depth) except -1:
    """Counts the colons outside strings, and refuses deep nesting before anything is built."""
    cdef Py_ssize_t size, members = 0, depth = 0, at = 0
    cdef const Byte* data = utf8_of(text, &size)
    cdef Byte byte
    while at < size:
        byte = data[at]
        at += 1
        if byte == c'"':
            at = string_end(data, at, size) + 1
        members += byte == c':'
        depth += ((byte | 32) == c'{') - ((byte | 32) == c'}')  # square brackets too
        if depth > max_depth:
            raise too_deep(max_depth)
    return members


cdef int check_parsed(object value, object text, Py_ssize_t max_depth, Py_ssize_t members) except -1:
    """Refuses deep nesting and inexact integers, and repeated keys unless the text's `members` is -1."""
    cdef Output out
    begin(&out, "the JSON", 0, max_depth)
    cdef bint sound = skim(&out, <Ref>value, 0)
    end(&out)
    if members >= 0 and (not sound or out.members != members):
        return _check_as_written(text, max_depth)
    if not sound:
        written(value, None, "the JSON", 1LL << 40, max_depth)
    return check_long_integers(text, max_depth) if out.rounded or not sound else 0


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
    cdef Py_ssize_t _, position = 0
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
        for item in array_items(value)[: array_length(value)]:
            if not _skim(out, item, depth):
                return False
    return True


cdef int check_long_integers(object text, Py_ssize_t max_depth) except -1:
    """Refuses the integers beyond 64 bits that orjson has rounded, unless JavaScript prints them back."""
    cdef Py_ssize_t size, start, at = 0
    cdef const Byte* data = utf8_of(text, &size)
    while at < size:
        start = at
        while c'0' <= data[at] <= c'9':
            at += 1
        if at - start >= 19 and data[at] not in b".eE" and not _ends_float(data, start):
            if at - start > 309 or exact_number(int(data[start:at])) is None:
                return _check_as_written(text, max_depth)
        at = string_end(data, at + 1, size) + 1 if data[at] == c'"' else at + 1
    return 0


cdef inline bint _ends_float(const Byte* data, Py_ssize_t digits) noexcept:
    return digits > 0 and data[digits - 1] in b".eE+"


cdef int _check_as_written(object text, Py_ssize_t max_depth) except -1:
    """Parses valid JSON again, losing nothing, so that the writer can say where the fault is, if any."""
    written(as_written(text, max_depth), None, "the JSON", 1LL << 40, max_depth)
    return 0


cpdef bint same(object left, object right) noexcept:
    """Whether two plain, checked values have the same canonical bytes: 1 is 1.0, and is not True."""
    return _same(<Ref>left, <Ref>right, DEEPEST, True)


cdef bint is_surely_same(Ref checked, Ref value) noexcept:
    """As `same`, where `value` may be anything. It runs no Python code, and says no when in doubt."""
    return _same(checked, value, DEEPEST, False)


cdef inline bint _same(Ref left, Ref right, int levels, bint checked) noexcept:
    if left == right:
        return True
    if is_str(left):
        return is_str(right) and same_text(left, right)
    if is_int(left) and is_int(right) and is_small_int(left) and is_small_int(right):
        return small_int_value(left) == small_int_value(right)
    if is_float(left) and is_float(right):
        return float_value(left) == float_value(right)
    return levels > 0 and _same_other(left, right, levels - 1, checked)


cdef bint _same_other(Ref left, Ref right, int levels, bint checked) noexcept:
    cdef Py_ssize_t index, _, position = 0, other_position = 0
    cdef Ref key, item, other_key, other
    cdef bint in_step = True
    if is_array(left) and is_array(right) and array_length(left) == array_length(right):
        for index in range(array_length(left)):
            if not _same(array_items(left)[index], array_items(right)[index], levels, checked):
                return False
        return True
    if is_dict(left) and is_dict(right) and dict_length(left) == dict_length(right):
        # Both were usually built in the same order, and stepping is quicker than looking up.
        for _ in range(dict_length(left)):
            dict_next(left, &position, &key, &item)
            dict_next(right, &other_position, &other_key, &other)
            if not (is_str(key) and is_str(other_key) and same_text(key, other_key)):
                if not is_str(key) or (in_step and not _has_only_str_keys(right)):
                    return False
                in_step, other = False, dict_get(right, key)
            if other == NULL or not _same(item, other, levels, checked):
                return False
        return True
    if is_int(left) and is_int(right):
        return are_equal(left, right, Py_EQ) == 1
    if is_int(left) and is_float(right):
        return _is_float(left, float_value(right), checked)
    return is_float(left) and is_int(right) and _is_float(right, float_value(left), checked)


cdef bint _has_only_str_keys(Ref members) noexcept:
    """A look-up could run the `__eq__` of any other key."""
    cdef Py_ssize_t position = 0
    cdef Ref key
    while dict_next(members, &position, &key, NULL):
        if not is_str(key):
            return False
    return True


cdef bint _is_float(Ref integer, double number, bint checked) noexcept:
    """A checked integer is written as the float nearest to it."""
    cdef long long exact
    if is_safe_int(integer, &exact):
        return exact == number
    cdef double nearest = int_as_double(integer)
    clear_error()
    return checked and nearest == number and nearest != -1


cdef object private_copy(object value, str what, Py_ssize_t limit, Py_ssize_t max_depth):
    """A checked, plain copy of any value."""
    cdef Output out
    cdef Byte* at = begin(&out, what, limit, max_depth)
    try:
        at = finish(&out, write_any(&out, at, <Ref>value), 0)
        return clone(value) if out.converted == PLAIN else parse(take(&out, at))
    finally:
        end(&out)


cpdef object clone(object value):
    """A copy of a plain value that shares no container with it, with lists for tuples."""
    if not (is_dict(<Ref>value) or is_array(<Ref>value)):
        return value
    cdef bint collecting = pause_collector()
    try:
        return _clone(value, DEEPEST)
    finally:
        restore_collector(collecting)


cdef object _clone(object value, int levels):
    cdef Py_ssize_t index = 0
    cdef Ref key, item
    cdef dict members
    cdef list items
    if levels < 0:
        raise invalid("changed_while_read", "", "the value was edited, perhaps by another thread, during the call")
    if type(value) is dict:
        members = (<dict>value).copy()
        while dict_next(<Ref>members, &index, &key, &item):
            if is_dict(item) or is_array(item):
                members[<object>key] = _clone(<object>item, levels - 1)
        return members
    items = list(value)
    for index in range(len(items)):
        item = array_items(<Ref>items)[index]
        if is_dict(item) or is_array(item):
            items[index] = _clone(<object>item, levels - 1)
    return items
