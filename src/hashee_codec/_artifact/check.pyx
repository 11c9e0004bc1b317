# cython: nonecheck=False, boundscheck=False, wraparound=False
"""Applies the rule table to an artifact in the same walk that writes it.

A broken rule is reported and the walk goes on, so that one error lists every problem. `finish` raises it.
"""

cimport cython
from libc.string cimport memset

from hashee_codec._artifact.shape cimport (
    Field, Kind, Words, comparable, has_allowed_start, is_slip, is_word, word_index,
)
from hashee_codec._json.capi cimport (
    NONE, Ref, array_items, array_length, disown, is_array, is_dict, is_str, own, str_data, str_length, str_width,
)
from hashee_codec._json.output cimport Level, convert, path_of, refuse, step_out
from hashee_codec._json.reader cimport same
from hashee_codec._json.writer cimport (
    ARRAY_TYPE, FOREIGN, OBJECT, STRING, JsonType, Members, close_array, close_object, json_type,
    open_array, open_object, write_any, write_close, write_item_start, write_key, write_members, write_row,
    write_str,
)

from hashee_codec._artifact import rules, wording

cdef Words TAGS = Words(rules.BLOCKS), BLOCK_SUBTYPES = Words(rules.BLOCK_SUBTYPES), PAYLOADS = Words(rules.PAYLOADS)
cdef tuple BLOCK_SHAPES = (rules.UNKNOWN_BLOCK, *rules.BLOCKS.values())
cdef tuple BLOCK_SUBTYPE_SHAPES = (rules.UNKNOWN_SUBTYPE, *rules.BLOCK_SUBTYPES.values())
cdef tuple PAYLOAD_SHAPES = (rules.UNKNOWN_SUBTYPE, *rules.PAYLOADS.values())
cdef Shape BLOCK_ARTIFACT = rules.BLOCK_ARTIFACT, PAYLOAD_ARTIFACT = rules.PAYLOAD_ARTIFACT
cdef Shape UNKNOWN_BLOCK = rules.UNKNOWN_BLOCK, ACTION = rules.BLOCKS["action"], OPTION = rules.OPTION


@cython.no_gc
cdef class Checker:
    """One check of an artifact, and what it found."""


cdef Byte* write_artifact(Checker checker, Output* out, Byte* at, object artifact) except NULL:
    cdef Members members
    cdef bint blocks
    cdef Shape shape
    checker.out = out
    plain = artifact if _type(out, <Ref>artifact) else convert(out, <Ref>artifact)
    if _type(out, <Ref>plain) != OBJECT:
        return _write_wrong(out, at, plain, "an object")
    open_object(out, &members, <Ref>plain, <Ref>artifact)
    try:
        blocks = _find(&members, "blocks") >= 0
        if blocks == (_find(&members, "payload") >= 0):
            keys = [<object>members.level.keys[index] for index in range(members.level.count)]
            refuse(out, None, wording.no_body, (keys,))
            return write_members(out, at, &members)
        checker.subtype = <object>_member(out, &members, "subtype")
        if blocks:
            checker.shape = <Shape>BLOCK_SUBTYPE_SHAPES[1 + word_index(BLOCK_SUBTYPES, <Ref>checker.subtype)]
        else:
            checker.shape = <Shape>PAYLOAD_SHAPES[1 + word_index(PAYLOADS, <Ref>checker.subtype)]
            checker.own_id = <object>_member(out, &members, "artifact_id")
            checker.own_title = <object>_member(out, &members, "title")
        shape = BLOCK_ARTIFACT if blocks else PAYLOAD_ARTIFACT
        return _write_fields(checker, at, &members, shape, True)
    finally:
        close_object(out, &members)


cdef inline JsonType _type(Output* out, Ref value) noexcept:
    return STRING if is_str(value) else OBJECT if is_dict(value) else json_type(out, value)


cdef inline Py_ssize_t _find(Members* members, str name) noexcept:
    cdef Py_ssize_t index
    for index in range(members.level.count):
        if is_word(members.level.keys[index], <Ref>name):
            return index
    return -1


cdef inline Ref _member(Output* out, Members* members, str name) except NULL:
    """A member as a JSON type, or None."""
    cdef Py_ssize_t index = _find(members, name)
    return NONE if index < 0 else _settled(out, &members.level, index)


cdef inline Ref _settled(Output* out, Level* level, Py_ssize_t index) except NULL:
    """A value as a JSON type. The level keeps what it was converted to, so that is done once."""
    cdef Py_ssize_t in_hand = level.index
    cdef Ref value = level.values[index]
    if _type(out, value) != FOREIGN:
        return value
    step_out(out)
    level.index = index
    plain = convert(out, value)
    level.index, level.values[index] = in_hand, <Ref>plain
    own(<Ref>plain)
    disown(value)
    return <Ref>plain


cdef Byte* _write_wrong(Output* out, Byte* at, object value, str expected) except NULL:
    at = write_any(out, at, <Ref>value)  # for its size, and for its own problems, which go first
    refuse(out, None, wording.wrong_type, (expected, value))
    return at


cdef Byte* _write_fields(Checker checker, Byte* at, Members* members, Shape shape, bint closed) except NULL:
    """Unknown fields are looked at only if the object is `closed`, as a payload is not."""
    cdef Output* out = checker.out
    cdef Py_ssize_t place, known = 0
    cdef unsigned int present = 0, nulls = 0
    cdef Ref value, field
    cdef Ref identity = NONE
    cdef int index
    if shape.headings:
        _note_headings(checker, members, shape)
    if shape.switch is not None and checker.mode != READING:
        value = _member(out, members, shape.switch)
        index = word_index(shape.case_words, value)
        if index >= 0 or value == NONE:
            shape = <Shape>shape.case_shapes[1 + index]
    for place in range(members.level.count):
        at = write_key(out, at, members, place)
        index = word_index(shape.words, members.level.keys[members.level.index])
        if index < 0:
            at = write_any(out, at, members.level.values[members.level.index])
            continue
        field = array_items(<Ref>shape.fields)[index]
        at = _write_field(checker, at, members, <Field>field, closed)
        value = members.level.values[members.level.index]
        known += 1
        present |= 1U << index
        nulls |= <unsigned int>(value == NONE) << index
        if (<Field>field).unique:
            identity = value
    checker.identity = <object>identity
    if known < members.level.count and closed and checker.mode != READING:
        present = _refuse_unknown(checker, members, shape, present)
    members.level.index = members.level.count
    if shape.required_mask & ~present:
        for index in range(len(shape.fields)):
            if ((shape.required_mask & ~present) >> index) & 1:
                refuse(out, shape.fields[index].name, wording.missing, (shape.fields[index], shape))
    if shape.one_of_mask and not shape.one_of_mask & present & ~nulls:
        refuse(out, None, wording.missing_one_of, (shape,))
    return write_close(out, at, members.level.count, c'}')


cdef int _note_headings(Checker checker, Members* members, Shape shape) except -1:
    for name in shape.headings:
        text = <object>_member(checker.out, members, <str>name)
        if type(text) is str:
            if checker.headings is None:
                checker.headings = []
            checker.headings.append(text)
    return 0


cdef inline Byte* _write_field(Checker checker, Byte* at, Members* members, Field field, bint closed) except NULL:
    cdef Output* out = checker.out
    cdef Ref value = members.level.values[members.level.index]
    if is_str(value) and field.kind <= Kind.CHOICE and not out.skimming:  # most fields
        at = write_str(out, at, value)
    elif field.kind == Kind.ANY:
        return write_any(out, at, value)
    else:
        value = _settled(out, &members.level, members.level.index)
        if not _type(out, value) & field.types:
            at = write_any(out, at, value)
            if value != NONE or field.required:
                refuse(out, None, wording.wrong_kind, (field, <object>value))
            return at
        if field.filled and not array_length(value) and checker.mode != READING:
            refuse(out, None, wording.nothing_to_choose, ())
        if field.kind >= Kind.TEXTS:
            return _write_nested(checker, at, members, field, closed)
        at = write_any(out, at, value)
    if field.kind != Kind.TEXT:
        _check_scalar(checker, members, field, <object>value)
    return at


cdef inline int _check_scalar(Checker checker, Members* members, Field field, object value) except -1:
    """For a value of the right JSON type."""
    cdef Output* out = checker.out
    if field.kind == Kind.NAME:
        if not str_length(<Ref>value):
            refuse(out, None, wording.wrong_kind, (field, value))
        if field.limit is not None and str_length(<Ref>value) > checker.limits.max_ui_chars:
            refuse(out, None, wording.too_long, (len(value), checker.limits.max_ui_chars))
    elif field.kind == Kind.CHOICE:
        if checker.mode != READING and word_index(field.words, <Ref>value) < 0:
            refuse(out, None, wording.unknown_choice, (field, value))
    elif field.kind == Kind.NUMBER:
        if value < field.low or (field.high is not None and value > field.high):
            refuse(out, None, wording.out_of_range, (field,))
    elif field.kind == Kind.URL:
        if not has_allowed_start(field, <str>value):
            refuse(out, None, wording.bad_url, (field,))
    elif Kind.NUMERAL <= field.kind <= Kind.NO_BOUND and value != "":
        low = comparable(field, value)
        if low is None:
            refuse(out, None, wording.unreadable, (field,))
        elif field.at_most is not None:
            high = comparable(field, <object>_member(out, members, field.at_most))
            if high is not None and low > high:
                refuse(out, None, wording.crossed_bounds, (field,))
    return 0


cdef Byte* _write_nested(Checker checker, Byte* at, Members* parent, Field field, bint closed) except NULL:
    cdef Output* out = checker.out
    cdef Ref value = parent.level.values[parent.level.index]
    cdef Ref beside = NONE
    cdef Level level
    cdef bint chosen = False
    if field.kind == Kind.PAYLOAD:
        return _write_object(checker, at, value, checker.shape, False)
    if field.kind == Kind.BLOCKS and array_length(value) > checker.limits.max_blocks:
        refuse(out, None, wording.too_many_blocks, (array_length(value), checker.limits.max_blocks))
    elif field.kind == Kind.OPTIONS and checker.mode != READING:
        beside = _member(out, parent, "value")
    elif field.kind == Kind.ROWS and checker.columns is None:  # that fault is reported where it lies
        return write_any(out, at, value)
    open_array(out, &level, value, value)
    try:
        if field.kind == Kind.ROWS:
            at = _write_rows(out, at, &level, checker.columns)
        else:
            at = _write_items(checker, at, &level, field, closed, <object>beside, &chosen)
        at = write_close(out, at, level.count, c']')
    finally:
        close_array(out, &level)
    if field.kind == Kind.OPTIONS and beside != NONE and level.count and not chosen:
        if _type(out, beside) < ARRAY_TYPE and <object>beside != "":
            _refuse_member(out, parent, _find(parent, "value"), wording.not_an_option, ())
    return at


cdef int _refuse_member(Output* out, Members* members, Py_ssize_t index, object words, tuple facts) except -1:
    members.level.index, index = index, members.level.index
    refuse(out, None, words, facts)
    members.level.index = index
    return 0


cdef Byte* _write_object(Checker checker, Byte* at, Ref value, Shape shape, bint closed) except NULL:
    """With no `shape` it is a block, and `checker.block` is set to the shape that its tag names."""
    cdef Output* out = checker.out
    cdef Members members
    cdef Ref tag
    open_object(out, &members, value, value)
    try:
        if shape is None:
            checker.columns = None
            tag = _member(out, &members, "tag")
            shape = checker.block = <Shape>BLOCK_SHAPES[1 + word_index(TAGS, tag)]
            if shape is UNKNOWN_BLOCK:
                if is_str(tag) and checker.mode != READING:
                    _refuse_member(out, &members, _find(&members, "tag"), wording.unknown_tag, (<object>tag,))
                # With no tag, the one slip worth naming is in "tag" itself; with an unknown one, no field is known.
                closed = _find(&members, "tag") < 0 and checker.mode != STRICT
        at = _write_fields(checker, at, &members, shape, closed)
        if shape is OPTION:
            checker.identity = <object>_member(out, &members, "value")
        return at
    finally:
        close_object(out, &members)


cdef Byte* _write_items(
    Checker checker, Byte* at, Level* level, Field field, bint closed, object wanted, bint* chosen
) except NULL:
    """Sets `chosen` if an option's value is `wanted`."""
    cdef Output* out = checker.out
    cdef list names = None if field.kind == Kind.OPTIONS else []
    cdef bint asks = False, acts = False
    cdef Py_ssize_t index
    cdef Ref item
    for index in range(level.count):
        at = write_item_start(out, at, level, index)
        item = _settled(out, level, index)
        checker.identity = None
        if is_str(item) and (field.kind == Kind.TEXTS or field.kind == Kind.OPTIONS):
            at = write_any(out, at, item)
            checker.identity = <object>item
        elif _type(out, item) == OBJECT and field.kind != Kind.TEXTS:
            at = _write_object(checker, at, item, field.of, closed)
            if field.kind == Kind.BLOCKS:
                asks, acts = asks or checker.block.asks, acts or checker.block is ACTION
        else:
            expected = "a string or an object" if field.kind == Kind.OPTIONS else "an object"
            at = _write_wrong(out, at, <object>item, "a string" if field.kind == Kind.TEXTS else expected)
        if names is not None:
            names.append(checker.identity)
        elif wanted is not None and not chosen[0]:
            chosen[0] = _type(out, <Ref>wanted) >= ARRAY_TYPE or same(wanted, checker.identity)
    if field.kind == Kind.TEXTS:  # "columns" is written before "rows"
        checker.columns = names
    elif names is not None and _may_repeat(names):
        _refuse_repeats(out, level, names, UNKNOWN_BLOCK if field.of is None else field.of)
    level.index = level.count
    if asks and not acts and checker.mode == STRICT:
        refuse(out, None, wording.no_action, ())
    return at


cdef bint _may_repeat(list names) noexcept:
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


cdef int _refuse_repeats(Output* out, Level* level, list names, Shape shape) except -1:
    cdef dict firsts = {}
    for index, name in enumerate(names):
        if type(name) is str and name and firsts.setdefault(name, index) != index:
            field = [field for field in shape.fields if field.unique][0]
            level.index = firsts[name]
            first = path_of(out)
            level.index = index
            refuse(out, field.name, wording.repeated, (field, first))
    return 0


cdef unsigned int _refuse_unknown(Checker checker, Members* members, Shape shape, unsigned int present) except? 0:
    """Refuses slips, and marks the field that was meant as present so that it is reported once."""
    cdef Py_ssize_t member, index
    cdef Ref key
    for member in range(members.level.count):
        key = members.level.keys[member]
        if word_index(shape.words, key) >= 0:
            continue
        for index in range(len(shape.fields)):
            if not (present >> index) & 1 and is_slip(key, shape.words.texts[index]):
                present |= 1U << index
                _refuse_member(checker.out, members, member, wording.misspelled, (shape.fields[index],))
                break
        else:
            if checker.mode == STRICT:
                _refuse_member(checker.out, members, member, wording.unknown_field, (shape, <object>key))
    return present


cdef Byte* _write_rows(Output* out, Byte* at, Level* level, list columns) except NULL:
    cdef Py_ssize_t index, width = len(columns), stamp = -1
    cdef set names = None
    cdef JsonType kind
    cdef Ref row
    out.cell_depth = level.depth + 2
    for index in range(level.count):
        at = write_item_start(out, at, level, index)
        row = level.values[index]
        kind = ARRAY_TYPE if is_array(row) else _type(out, row)
        if kind == FOREIGN:  # one row at a time, so that no copy of the table builds up
            converted = convert(out, row)
            row, kind = <Ref>converted, _type(out, <Ref>converted)
        if kind == ARRAY_TYPE and array_length(row) == width:
            at = write_row(out, at, row)
        elif kind == OBJECT:
            if names is None:
                names = {name for name in columns if type(name) is str}
            at = _write_keyed_row(out, at, row, names, &stamp)
        else:
            out.cell_depth = 0
            if kind == ARRAY_TYPE:
                refuse(out, None, wording.row_length, (width, array_length(row)))
            at = _write_wrong(out, at, <object>row, "an array or an object")
            out.cell_depth = level.depth + 2
    out.cell_depth = 0
    return at


cdef inline Byte* _write_keyed_row(Output* out, Byte* at, Ref row, set names, Py_ssize_t* stamp) except NULL:
    """`stamp` is that of the last row whose keys were all columns."""
    cdef Members members
    cdef Py_ssize_t index
    open_object(out, &members, row, row)
    try:
        if members.stamp != stamp[0]:
            stamp[0] = members.stamp or -1
            for index in range(members.level.count):
                if <object>members.level.keys[index] not in names:
                    stamp[0] = -1
                    _refuse_member(out, &members, index, wording.unknown_column, ())
        return write_members(out, at, &members)
    finally:
        close_object(out, &members)
