# The state of one write. `output.pyx` keeps its bytes, its open containers and its problems;
# `writer.pyx` walks values with them.

from libc.math cimport isfinite
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, strlen

from hashee_codec._json.capi cimport Byte, Ref, float_value, own


cdef extern from *:
    bint unlikely(bint)  # defined by Cython


cdef enum:
    SLACK = 192  # bytes that may be written after one check for room
    FIRST_BYTES = 4096
    FLOAT_BATCH = 128
    FLOAT_GAP = 32
    KNOWN_ORDERS = 32
    KNOWN_KEYS = 48
    KNOWN_MEMBERS = 16
    PLAIN = 1 << 20  # deeper than anything can lie


cdef struct Level:
    # An open array or object. Its values are borrowed until `step_out` makes them `owned`.
    Level* outer
    Ref origin  # the caller's object, by which a cycle is known
    Ref* values
    Ref* keys  # NULL in an array
    Py_ssize_t count
    Py_ssize_t index  # of the value in hand, in the caller's order; out of range for the container itself
    Py_ssize_t depth
    bint owned


cdef struct KeyOrder:
    # The keys of an earlier object. The next with the very same key objects needs no sorting.
    Py_ssize_t count, stamp
    Ref[KNOWN_KEYS] keys  # owned
    Byte[KNOWN_KEYS] order


cdef struct Output:
    # It lives on the C stack, from `begin` to `end`. The place to write at is passed along beside it.
    Byte* start
    Byte* full  # SLACK before the buffer's end
    Level* level
    Py_ssize_t max_depth
    Py_ssize_t cell_depth  # a container this deep is a table's cell
    Py_ssize_t limit
    Py_ssize_t budget  # the size at which counting stops
    Py_ssize_t shared_visits
    Py_ssize_t converted  # how deep the shallowest value lay that was not of an exact JSON type, or PLAIN
    Ref what, default  # borrowed from the caller of `begin`
    Ref heap, report, enums  # owned, or NULL
    bint collecting

    # A parsed value is skimmed, not written: the parser has vouched for its strings and types.
    bint skimming
    bint rounded  # holds a float that the parser may have made of an integer
    Py_ssize_t members
    Py_ssize_t stretch  # the most bytes by which its floats are longer in canonical form than in any text

    Py_ssize_t stamps, float_count
    uint32_t orders_in_use
    Ref[FLOAT_BATCH] floats  # owned; they wait for orjson, each with a gap in the buffer
    Py_ssize_t[FLOAT_BATCH] gaps
    KeyOrder[KNOWN_ORDERS] orders
    Ref[KNOWN_MEMBERS] known_members  # the latest of `enums`, once there is that
    Ref[KNOWN_MEMBERS] known_values
    Byte[FIRST_BYTES] first


cdef Byte* begin(Output* out, str what, Py_ssize_t limit, Py_ssize_t max_depth) noexcept
cdef void end(Output* out) noexcept
cdef Byte* grow(Output* out, Byte* at, Py_ssize_t size) except NULL
cdef Byte* fill_gaps(Output* out, Byte* at) except NULL
cdef Byte* write_series(Output* out, Byte* at, Level* level) except NULL
cdef Byte* finish(Output* out, Byte* at, Py_ssize_t skipped) except NULL
cdef bytes take(Output* out, Byte* at)

cdef int inspect_level(Output* out, Ref origin, bint is_object, Py_ssize_t least) except -1
cdef void release(Level* level) noexcept
cdef int step_out(Output* out) except -1
cdef object convert(Output* out, Ref value)
cdef int refuse(Output* out, object token, object wording, tuple facts) except -1
cdef str path_of(Output* out)
cdef object overflow(Output* out)


cdef inline Byte* reserve(Output* out, Byte* at, Py_ssize_t size) except NULL:
    """Makes room for `size` bytes and SLACK more. The buffer may move."""
    return grow(out, at, size) if unlikely(size > out.full - at) else at


cdef inline Byte* put_bytes(Output* out, Byte* at, const void* data, Py_ssize_t size) except NULL:
    at = reserve(out, at, size)
    memcpy(at, data, size)
    return at + size


cdef inline Byte* put(Output* out, Byte* at, const char* literal) except NULL:
    return put_bytes(out, at, literal, strlen(literal))


cdef inline Byte* leave_gap(Output* out, Byte* at, Ref number) noexcept:
    """For a float that orjson will spell. Returns NULL if the batch is full, or the float is not finite."""
    cdef Py_ssize_t count = out.float_count
    if count == FLOAT_BATCH or not isfinite(float_value(number)):
        return NULL
    out.floats[count], out.gaps[count], out.float_count = number, at - out.start, count + 1
    own(number)
    return at + FLOAT_GAP


cdef inline Byte* close_gaps(Output* out, Byte* at) except NULL:
    return fill_gaps(out, reserve(out, at, 0)) if out.float_count else at


cdef inline size_t slot_of(Ref value, size_t slots) noexcept:
    return (<uint32_t><size_t>value * 0x9E3779B1U >> 24) % slots


cdef inline Ref known_value(Output* out, Ref member) noexcept:
    """What an Enum member was converted to a moment ago, or NULL."""
    cdef size_t slot = slot_of(member, KNOWN_MEMBERS)
    return out.known_values[slot] if out.enums != NULL and out.known_members[slot] == member else NULL


cdef inline void extend(Output* out, str what, Py_ssize_t limit) noexcept:
    """After `finish`, goes on under another limit."""
    out.what, out.limit, out.budget = <Ref>what, limit, limit + min(3 * limit, 1 << 20)
