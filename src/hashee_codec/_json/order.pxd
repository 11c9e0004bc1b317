# The canonical order of an object's keys: that of their UTF-16 units.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp

from hashee_codec._json.capi cimport (
    Ref, ascii_data, char_at, disown, is_ascii, is_str, own, str_data, str_length, str_width,
)
from hashee_codec._json.output cimport KNOWN_KEYS, KNOWN_ORDERS, KeyOrder, Output, slot_of
from hashee_codec._json.vector cimport load8, reverse8


cdef extern from "stdlib.h":  # libc's own declaration wants a function that runs without the GIL
    void qsort(void*, size_t, size_t, int (*)(const void*, const void*) noexcept)


cdef inline Py_ssize_t find_order(Output* out, Ref* keys, Py_ssize_t* order, Py_ssize_t count, bint keep) noexcept:
    """Sets `order` to the keys' indexes, sorted. With `keep`, the next object with these keys need not sort.

    Returns a stamp that such objects share, or 0; or -1 if a key is not an exact str.
    """
    cdef KeyOrder* known = NULL
    cdef Py_ssize_t index
    cdef size_t slot = 0
    if keep and 0 < count <= KNOWN_KEYS:
        slot = slot_of(<Ref>(<size_t>keys[0] + 3 * <size_t>keys[count - 1] + count), KNOWN_ORDERS)
        known = &out.orders[slot]
        if not (out.orders_in_use >> slot) & 1:
            known.count = 0
        elif known.count == count:
            for index in range(count):
                if known.keys[index] != keys[index]:
                    break
                order[index] = known.order[index]
            else:
                return known.stamp
    for index in range(count):
        if not is_str(keys[index]):
            return -1
    if count > 12 or not _sort_by_starts(keys, order, count):
        _sort(keys, order, count)
    if known == NULL:
        return 0
    for index in range(known.count):
        disown(known.keys[index])
    for index in range(count):
        own(keys[index])
        known.keys[index], known.order[index] = keys[index], order[index]
    out.stamps += 1
    out.orders_in_use |= 1U << slot
    known.count, known.stamp = count, out.stamps
    return known.stamp


cdef inline bint _sort_by_starts(Ref* keys, Py_ssize_t* order, Py_ssize_t count) noexcept:
    """Ranks ASCII keys by their first 8 bytes, with no branch to mispredict. Returns False on a tie."""
    cdef uint64_t[12] starts
    cdef Py_ssize_t index, other, rank, back
    cdef unsigned int ranks = 0
    for index in range(count):
        if not is_ascii(keys[index]) or not str_length(keys[index]):
            return False
        back = max(8 - str_length(keys[index]), 0)  # into the str's own header, never past its end
        starts[index] = reverse8(load8(ascii_data(keys[index]) - back) >> (8 * back))
    for index in range(count):
        rank = 0
        for other in range(count):
            rank += starts[other] < starts[index]
        order[rank] = index
        ranks |= 1U << rank
    return ranks == (1U << count) - 1


cdef inline void _sort(Ref* keys, Py_ssize_t* order, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index, place
    if count <= 32:
        for index in range(count):
            place = index
            while place and _compare(keys[index], keys[order[place - 1]]) < 0:
                order[place] = order[place - 1]
                place -= 1
            order[place] = index
        return
    for index in range(count):  # qsort passes no context, so it sorts the keys' addresses
        order[index] = <Py_ssize_t>&keys[index]
    qsort(order, count, sizeof(Py_ssize_t), _compare_addresses)
    for index in range(count):
        order[index] = <Ref*>order[index] - keys


cdef inline int _compare_addresses(const void* left, const void* right) noexcept:
    return _compare((<Ref*>(<Py_ssize_t*>left)[0])[0], (<Ref*>(<Py_ssize_t*>right)[0])[0])


cdef inline int _compare(Ref left, Ref right) noexcept:
    cdef Py_ssize_t index, shorter = min(str_length(left), str_length(right))
    cdef uint32_t first, second
    cdef int difference
    if is_ascii(left) and is_ascii(right):
        difference = ascii_data(left)[0] - ascii_data(right)[0] or memcmp(ascii_data(left), ascii_data(right), shorter)
        if difference:
            return difference
    else:
        for index in range(shorter):
            first = char_at(str_width(left), str_data(left), index)
            second = char_at(str_width(right), str_data(right), index)
            if first != second:
                return -1 if _utf16_rank(first) < _utf16_rank(second) else 1
    return (str_length(left) > shorter) - (str_length(right) > shorter)


cdef inline uint32_t _utf16_rank(uint32_t code) noexcept:
    """What lies beyond the BMP starts with a surrogate, and so comes before U+E000."""
    return code + 0x200000 if 0xE000 <= code <= 0xFFFF else code
