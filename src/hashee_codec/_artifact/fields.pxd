# An open object whose members are found by the rule table's names.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from hashee_codec._artifact.shape cimport Words, word_index
from hashee_codec._json.capi cimport (
    NONE, Byte, Ref, array_items, disown, is_dict, is_str, own, str_data, str_length, str_width,
)
from hashee_codec._json.output cimport Level, Output, convert, refuse, step_out
from hashee_codec._json.reader cimport skim
from hashee_codec._json.writer cimport (
    FOREIGN, OBJECT, STRING, JsonType, Members, json_type, open_unordered, order_members, write_any, write_members,
)


cdef struct Fields:
    Members members
    uint64_t present  # a bit for each name
    Py_ssize_t[64] index_of  # the member that has each name that is present
    bint all_named  # the bits of `present` then give the canonical order


cdef inline int open_fields(Output* out, Fields* fields, Words names, Ref value, Ref origin) except -1:
    """`close_object` must follow."""
    open_unordered(out, &fields.members, value, origin)
    fields.all_named = _find_names(fields, names)
    if not fields.all_named:
        order_members(out, &fields.members, value)  # which also makes every key a str
        _find_names(fields, names)
    return 0


cdef inline bint _find_names(Fields* fields, Words names) noexcept:
    cdef Py_ssize_t index
    cdef bint all_named = True
    cdef int name
    fields.present = 0
    for index in range(fields.members.level.count):
        name = word_index(names, fields.members.level.keys[index])
        if name < 0:
            all_named = False
        else:
            fields.present |= 1ULL << name
            fields.index_of[name] = index
    return all_named


cdef inline bint has(Fields* fields, int name) noexcept:
    return (fields.present >> name) & 1


cdef inline Ref member(Output* out, Fields* fields, int name) except NULL:
    """A member as a JSON type, or None."""
    return settled(out, &fields.members.level, fields.index_of[name]) if has(fields, name) else NONE


cdef inline JsonType type_in_json(Output* out, Ref value) noexcept:
    return STRING if is_str(value) else OBJECT if is_dict(value) else json_type(out, value)


cdef inline Ref settled(Output* out, Level* level, Py_ssize_t index) except NULL:
    """A value as a JSON type. The level keeps what it was converted to, so that is done once."""
    cdef Py_ssize_t in_hand = level.index
    cdef Ref value = level.values[index]
    if type_in_json(out, value) != FOREIGN:
        return value
    step_out(out)
    level.index = index
    plain = convert(out, value)
    level.index, level.values[index] = in_hand, <Ref>plain
    own(<Ref>plain)
    disown(value)
    return <Ref>plain


cdef inline Byte* visit(Output* out, Byte* at, Ref value) except NULL:
    """Writes a value with no rules of its own. A parsed one is written only if a skim fails, to find its problems."""
    if out.skimming and skim(out, value, out.level.depth if out.level else 0):
        return at
    return write_any(out, at, value)


cdef inline Byte* visit_members(Output* out, Byte* at, Members* members) except NULL:
    cdef Py_ssize_t index = 0
    while out.skimming and index < members.level.count and skim(out, members.level.values[index], members.level.depth):
        index += 1
    return at if out.skimming and index == members.level.count else write_members(out, at, members)


cdef inline int refuse_member(Output* out, Level* level, Py_ssize_t index, object wording, tuple facts) except -1:
    level.index, index = index, level.index
    refuse(out, None, wording, facts)
    level.index = index
    return 0


cdef inline bint may_repeat(list names) noexcept:
    """Sets one bit for each name's hash. Only if two share a bit need the names be compared."""
    cdef Byte[256] seen
    cdef unsigned int code
    cdef Py_ssize_t index, at
    cdef Ref name
    memset(seen, 0, 256)
    for index in range(len(names)):
        name = array_items(<Ref>names)[index]
        if is_str(name):
            code = 0
            for at in range(str_length(name) * str_width(name)):
                code = code * 37 + (<Byte*>str_data(name))[at]
            if (seen[(code >> 3) & 255] >> (code & 7)) & 1:
                return True
            seen[(code >> 3) & 255] |= 1 << (code & 7)
    return False
