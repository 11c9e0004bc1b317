# cython: nonecheck=False, boundscheck=False, wraparound=False
"""Applies the rule table to an artifact in the same walk that writes it.

A broken rule is reported and the walk goes on, so that one error lists every problem. `finish` raises it.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from hashee_codec._artifact.fields cimport (
    Fields, has, may_repeat, member, open_fields, refuse_member, settled, type_in_json, visit, visit_members,
)
from hashee_codec._artifact.shape cimport Field, Kind, Words, comparable, has_allowed_start, is_slip, word_index
from hashee_codec._json.capi cimport (
    FALSE, NONE, TRUE, Ref, array_length, bytes_data, is_array, is_dict, is_str, new_bytes, str_length,
)
from hashee_codec._json.output cimport Level, close_gaps, convert, path_of, put_bytes, refuse, reserve
from hashee_codec._json.reader cimport is_surely_same, same, skim
from hashee_codec._json.vector cimport lowest_bit
from hashee_codec._json.writer cimport (
    ARRAY_TYPE, FOREIGN, OBJECT, JsonType, Members, close_array, close_object, open_array, open_object, write_close,
    write_item_start, write_key, write_row, write_str,
)

from hashee_codec._artifact import rules, wording

cdef Words TAGS = Words(rules.BLOCKS), BLOCK_SUBTYPES = Words(rules.BLOCK_SUBTYPES), PAYLOADS = Words(rules.PAYLOADS)
cdef tuple BLOCK_SHAPES = (rules.UNKNOWN_BLOCK, *rules.BLOCKS.values())
cdef tuple BLOCK_SUBTYPE_SHAPES = (rules.UNKNOWN_SUBTYPE, *rules.BLOCK_SUBTYPES.values())
cdef tuple PAYLOAD_SHAPES = (rules.UNKNOWN_SUBTYPE, *rules.PAYLOADS.values())
cdef Shape BLOCK_ARTIFACT = rules.BLOCK_ARTIFACT, PAYLOAD_ARTIFACT = rules.PAYLOAD_ARTIFACT
cdef Shape UNKNOWN_BLOCK = rules.UNKNOWN_BLOCK, ACTION = rules.BLOCKS["action"], OPTION = rules.OPTION
cdef Shape SHAPELESS = rules.UNKNOWN_SUBTYPE

cdef Words NAMES = rules.NAMES
cdef int BLOCKS, PAYLOAD, SUBTYPE, ARTIFACT_ID, TITLE, TAG, VALUE
BLOCKS, PAYLOAD, SUBTYPE, ARTIFACT_ID, TITLE, TAG, VALUE = map(
    NAMES.words.index, ["blocks", "payload", "subtype", "artifact_id", "title", "tag", "value"]
)
# Each name as it is written before its value, in 32 bytes of which the last is its size.
cdef bytes WRITTEN_NAMES = b"".join([f',"{name}":'.encode().ljust(31) + bytes([len(name) + 4]) for name in NAMES.words])


@cython.no_gc
cdef class Checker:
    """One check of an artifact, and what it found."""


cdef Byte* write_artifact(Checker checker, Output* out, Byte* at, object artifact) except NULL:
    cdef Fields fields
    checker.out = out
    plain = artifact if type_in_json(out, <Ref>artifact) else convert(out, <Ref>artifact)
    if type_in_json(out, <Ref>plain) != OBJECT:
        return _write_wrong(out, at, plain, "an object")
    open_fields(out, &fields, NAMES, <Ref>plain, <Ref>artifact)
    try:
        if has(&fields, BLOCKS) == has(&fields, PAYLOAD):
            keys = [<object>fields.members.level.keys[index] for index in range(fields.members.level.count)]
            refuse(out, None, wording.no_body, (keys,))
            return _write_fields(checker, at, &fields, SHAPELESS, False)
        checker.subtype = <object>member(out, &fields, SUBTYPE)
        if has(&fields, BLOCKS):
            checker.shape = <Shape>BLOCK_SUBTYPE_SHAPES[1 + word_index(BLOCK_SUBTYPES, <Ref>checker.subtype)]
            return _write_fields(checker, at, &fields, BLOCK_ARTIFACT, True)
        checker.shape = <Shape>PAYLOAD_SHAPES[1 + word_index(PAYLOADS, <Ref>checker.subtype)]
        checker.own_id = <object>member(out, &fields, ARTIFACT_ID)
        checker.own_title = <object>member(out, &fields, TITLE)
        return _write_fields(checker, at, &fields, PAYLOAD_ARTIFACT, True)
    finally:
        close_object(out, &fields.members)


cdef Byte* _write_wrong(Output* out, Byte* at, object value, str expected) except NULL:
    at = visit(out, at, <Ref>value)  # for its size, and for its own problems, which go first
    refuse(out, None, wording.wrong_type, (expected, value))
    return at


cdef Byte* _write_fields(Checker checker, Byte* at, Fields* fields, Shape shape, bint closed) except NULL:
    """Unknown fields are looked at only if the object is `closed`, as a payload is not."""
    cdef Output* out = checker.out
    cdef Level* level = &fields.members.level
    cdef uint64_t left = fields.present, present = fields.present, nulls = 0
    cdef Py_ssize_t place, index, size
    cdef Ref value, field
    cdef Ref identity = NONE
    cdef const char* written
    cdef int name, case
    for name in shape.heading_names[: 0 if checker.has_line else shape.heading_count]:
        value = member(out, fields, name)
        if is_str(value):
            checker.headings = checker.headings or []
            checker.headings.append(<object>value)
    if shape.switch_name >= 0 and checker.mode != READING:
        value = member(out, fields, shape.switch_name)
        case = word_index(shape.case_words, value)
        if case >= 0 or value == NONE:
            shape = <Shape>shape.case_shapes[1 + case]
    for place in range(level.count):
        if fields.all_named:
            name = lowest_bit(left)
            left &= left - 1
            index, written = fields.index_of[name], bytes_data(<Ref>WRITTEN_NAMES) + 32 * name
            value, size, field = level.values[index], written[31], shape.field_named[name]
            level.index = index
            at = <Byte*>memcpy(reserve(out, at, 0), written, 32)
            at[0] = c',' if place else c'{'
            at += size
        else:
            index = fields.members.order[place]
            value, name = level.values[index], word_index(NAMES, level.keys[index])
            field = shape.field_named[name] if name >= 0 else NULL
            at = write_key(out, at, level, level.keys[index], index, not place)
        if field == NULL:
            at = visit(out, at, value)
            continue
        at = _write_field(checker, at, fields, <Field>field, value, closed)
        value = level.values[index]
        nulls |= <uint64_t>(value == NONE) << name
        if (<Field>field).unique:
            identity = value
    checker.identity = <object>identity
    if closed and checker.mode != READING and (present & ~shape.known or not fields.all_named):
        present = _refuse_unknown(checker, fields, shape)
    level.index = level.count
    if shape.required & ~present:
        for absent in shape.fields:
            if ((shape.required & ~present) >> (<Field>absent).name_index) & 1:
                refuse(out, absent.name, wording.missing, (absent, shape))
    if shape.needs_one and not shape.needs_one & present & ~nulls:
        refuse(out, None, wording.missing_one_of, (shape,))
    return write_close(out, at, level.count, c'}')


cdef inline Byte* _write_field(
    Checker checker, Byte* at, Fields* fields, Field field, Ref value, bint closed
) except NULL:
    cdef Output* out = checker.out
    cdef Level* level = &fields.members.level
    if is_str(value) and field.kind <= Kind.CHOICE:  # most fields
        if not out.skimming:
            at = write_str(out, at, value)
    elif field.kind == Kind.ANY or (field.kind == Kind.FLAG and (value == TRUE or value == FALSE)):
        return visit(out, at, value)
    else:
        value = settled(out, level, level.index)
        if not type_in_json(out, value) & field.types:
            at = visit(out, at, value)
            if value != NONE or field.required:
                refuse(out, None, wording.wrong_kind, (field, <object>value))
            return at
        if field.filled and not array_length(value) and checker.mode != READING:
            refuse(out, None, wording.nothing_to_choose, ())
        if field.kind >= Kind.TEXTS:
            return _write_nested(checker, at, fields, field, closed)
        at = visit(out, at, value)
    if field.kind != Kind.TEXT:
        _check_scalar(checker, fields, field, <object>value)
    return at


cdef inline int _check_scalar(Checker checker, Fields* fields, Field field, object value) except -1:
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
            high = comparable(field, <object>member(out, fields, field.at_most_name))
            if high is not None and low > high:
                refuse(out, None, wording.crossed_bounds, (field,))
    return 0


cdef Byte* _write_nested(Checker checker, Byte* at, Fields* parent, Field field, bint closed) except NULL:
    cdef Output* out = checker.out
    cdef Ref value = parent.members.level.values[parent.members.level.index]
    cdef Ref beside = NONE
    cdef Level level
    cdef bint chosen = False
    if field.kind == Kind.PAYLOAD:
        return _write_object(checker, at, value, checker.shape, False)
    if field.kind == Kind.BLOCKS and array_length(value) > checker.limits.max_blocks:
        refuse(out, None, wording.too_many_blocks, (array_length(value), checker.limits.max_blocks))
    elif field.kind == Kind.OPTIONS and checker.mode != READING:
        beside = member(out, parent, VALUE)
    elif field.kind == Kind.ROWS and checker.columns is None:  # that fault is reported where it lies
        return visit(out, at, value)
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
        if type_in_json(out, beside) < ARRAY_TYPE and <object>beside != "":
            refuse_member(out, &parent.members.level, parent.index_of[VALUE], wording.not_an_option, ())
    return at


cdef Byte* _write_object(Checker checker, Byte* at, Ref value, Shape shape, bint closed) except NULL:
    """With no `shape` it is a block, and `checker.block` is set to the shape that its tag names."""
    cdef Output* out = checker.out
    cdef Fields fields
    cdef Ref tag
    open_fields(out, &fields, NAMES, value, value)
    try:
        if shape is None:
            tag = member(out, &fields, TAG)
            shape = <Shape>BLOCK_SHAPES[1 + word_index(TAGS, tag)]
            checker.block, checker.columns = shape, None
            if shape is UNKNOWN_BLOCK:
                if is_str(tag) and checker.mode != READING:
                    refuse_member(out, &fields.members.level, fields.index_of[TAG], wording.unknown_tag, (<object>tag,))
                # With no tag, the one slip worth naming is in "tag" itself; with an unknown one, no field is known.
                closed = not has(&fields, TAG) and checker.mode != STRICT
        at = _write_fields(checker, at, &fields, shape, closed)
        if shape is OPTION:
            checker.identity = <object>member(out, &fields, VALUE)
        return at
    finally:
        close_object(out, &fields.members)


cdef Byte* _write_items(
    Checker checker, Byte* at, Level* level, Field field, bint closed, object wanted, bint* chosen
) except NULL:
    """Sets `chosen` if an option's value is `wanted`."""
    cdef Output* out = checker.out
    cdef list names = None if field.kind == Kind.OPTIONS else []
    cdef bint asks = False, acts = False, keeping = checker.places is not None and field.kind == Kind.BLOCKS
    cdef Py_ssize_t index
    cdef Ref item
    for index in range(level.count):
        at = write_item_start(out, at, level, index)
        item = settled(out, level, index)
        checker.identity = None
        if is_str(item) and (field.kind == Kind.TEXTS or field.kind == Kind.OPTIONS):
            at = at if out.skimming else write_str(out, at, item)
            checker.identity = <object>item
        elif keeping and is_dict(item) and index == checker.kept_blocks < KEPT_BLOCKS:
            at = _write_kept_block(checker, at, item, index)
        elif type_in_json(out, item) == OBJECT and field.kind != Kind.TEXTS:
            at = _write_object(checker, at, item, field.of, closed)
            if field.kind == Kind.BLOCKS:
                asks, acts = asks or checker.block.asks, acts or checker.block is ACTION
        else:
            expected = "a string or an object" if field.kind == Kind.OPTIONS else "an object"
            at = _write_wrong(out, at, <object>item, "a string" if field.kind == Kind.TEXTS else expected)
        if names is not None:
            names.append(checker.identity)
        elif wanted is not None and not chosen[0]:
            chosen[0] = type_in_json(out, <Ref>wanted) >= ARRAY_TYPE or same(wanted, checker.identity)
    if field.kind == Kind.TEXTS:  # "columns" is written before "rows"
        checker.columns = names
    elif names is not None and may_repeat(names):
        _refuse_repeats(out, level, names, UNKNOWN_BLOCK if field.of is None else field.of)
    level.index = level.count
    if asks and not acts and checker.mode == STRICT:
        refuse(out, None, wording.no_action, ())
    return at


cdef int start_keeping(Checker checker, Checker previous) except -1:
    checker.places = new_bytes(NULL, 2 * KEPT_BLOCKS * sizeof(Py_ssize_t))
    checker.previous = previous if previous is not None and previous.limits is checker.limits else None
    return 0


cdef inline Py_ssize_t* _place(Checker checker, Py_ssize_t index) noexcept:
    return <Py_ssize_t*>bytes_data(<Ref>checker.places) + 2 * index


cdef Byte* _write_kept_block(Checker checker, Byte* at, Ref block, Py_ssize_t index) except NULL:
    cdef Output* out = checker.out
    cdef Checker old = checker.previous
    at = close_gaps(out, at)  # so that nothing moves once its place is noted
    cdef Py_ssize_t start = at - out.start
    before = old.artifact["blocks"][index] if old is not None and index < old.kept_blocks else None
    if before is not None and is_surely_same(<Ref>before, block):
        place = _place(old, index)
        at = put_bytes(out, at, bytes_data(<Ref>old.data) + place[0], place[1] - place[0])
        checker.identity = (<dict>before).get("key")
        checker.unchanged |= 1U << index
    else:
        at = close_gaps(out, _write_object(checker, at, block, None, True))
    _place(checker, index)[0], _place(checker, index)[1] = start, at - out.start
    checker.kept_blocks += 1
    return at


cdef int _refuse_repeats(Output* out, Level* level, list names, Shape shape) except -1:
    cdef Field field = [each for each in shape.fields if each.unique][0]
    cdef dict firsts = {}
    cdef Fields item
    for index, name in enumerate(names):
        if type(name) is str and name and firsts.setdefault(name, index) != index:
            level.index = firsts[name]
            first = path_of(out)
            level.index = index
            open_fields(out, &item, NAMES, level.values[level.index], level.values[level.index])
            try:
                place = item.index_of[field.name_index] if has(&item, field.name_index) else -1
                refuse_member(out, &item.members.level, place, wording.repeated, (field, first))
            finally:
                close_object(out, &item.members)
    return 0


cdef uint64_t _refuse_unknown(Checker checker, Fields* fields, Shape shape) except? 0:
    """Refuses slips. Returns the names that are present or were meant, so that each fault is reported once."""
    cdef Level* level = &fields.members.level
    cdef uint64_t present = fields.present
    cdef Py_ssize_t index
    cdef Field field
    cdef int name
    for index in range(level.count):
        name = word_index(NAMES, level.keys[index])
        if name >= 0 and shape.field_named[name] != NULL:
            continue
        for field in shape.fields:
            if not (present >> field.name_index) & 1 and is_slip(level.keys[index], <Ref>field.name):
                present |= 1ULL << field.name_index
                refuse_member(checker.out, level, index, wording.misspelled, (field,))
                break
        else:
            if checker.mode == STRICT:
                refuse_member(checker.out, level, index, wording.unknown_field, (shape, <object>level.keys[index]))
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
        kind = ARRAY_TYPE if is_array(row) else type_in_json(out, row)
        if kind == FOREIGN:  # one row at a time, so that no copy of the table builds up
            converted = convert(out, row)
            row, kind = <Ref>converted, type_in_json(out, <Ref>converted)
        if kind == ARRAY_TYPE and array_length(row) == width:
            at = at if out.skimming and skim(out, row, level.depth) else write_row(out, at, row)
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
                    refuse_member(out, &members.level, index, wording.unknown_column, ())
        return visit_members(out, at, &members)
    finally:
        close_object(out, &members)
