"""The parts that the rule table is built from, laid out so that the checker can look them up quickly."""

from libc.math cimport isfinite
from libc.string cimport memset

from hashee_codec._json.writer cimport ARRAY_TYPE, BOOLEAN, NUMBER_TYPE, OBJECT, STRING

from datetime import date


cdef extern from "Python.h":
    Byte lower "Py_TOLOWER"(Byte)


cdef object date_from_text = date.fromisoformat

cdef dict JSON_TYPES = {
    **dict.fromkeys([Kind.TEXT, Kind.NAME, Kind.URL, Kind.CHOICE, Kind.DATE], STRING),
    **dict.fromkeys([Kind.TEXT_OR_NUMBER, Kind.NUMERAL, Kind.NO_BOUND], STRING | NUMBER_TYPE),
    **dict.fromkeys([Kind.ARRAY, Kind.TEXTS, Kind.LIST, Kind.OPTIONS, Kind.ROWS, Kind.BLOCKS], ARRAY_TYPE),
    Kind.FLAG: BOOLEAN,
    Kind.NUMBER: NUMBER_TYPE,
    Kind.SCALAR: STRING | NUMBER_TYPE | BOOLEAN,
    Kind.PAYLOAD: OBJECT,
    Kind.ANY: -1,
}


cdef class Words:
    """A small set of ASCII words, searched without hashing the whole text."""

    def __cinit__(self, words):
        self.words = tuple(words)
        if len(self.words) > 64 or not all([word and str.isascii(word) for word in self.words]):
            raise ValueError("at most 64 ASCII words")
        memset(self.table, -1, 256)
        for index, word in enumerate(self.words):
            self.texts[index], self.endings[index] = <Ref>word, last_bytes(<Ref>word)
            slot = first_slot(self.endings[index])
            while self.table[slot] >= 0:
                slot = (slot + 1) & 255
            self.table[slot] = index


cdef class Field:
    """One field of an object. An optional one may also be null, which counts as absent."""

    def __cinit__(
        self, name, kind, doc, *, required=False, ours=False, unique=False, filled=False, choices=(), starts=(),
        low=None, high=None, at_most=None, limit=None, of=None,
    ):
        self.name, self.kind, self.doc, self.types = name, kind, doc, JSON_TYPES[kind]
        self.required, self.ours, self.unique, self.filled = required, ours, unique, filled
        self.choices, self.words, self.starts = choices, Words(choices), starts
        self.low, self.high, self.at_most, self.limit, self.of = low, high, at_most, limit, of


cdef class Shape:
    """One kind of object: a block, a payload, or an item of one of their arrays."""

    def __cinit__(self, name, doc, *fields, one_of=(), headings=(), label="", answered_once=False, asks=False):
        self.name, self.doc, self.fields, self.one_of, self.headings = name, doc, fields, one_of, headings
        self.label, self.answered_once, self.asks, self.cases = label, answered_once, asks, {}

    def by(self, switch, cases):
        """Adds rules for writing: for each value of the field `switch`, fields that replace or join these.

        The case None is for an object in which that field is absent.
        """
        self.switch = switch
        for word, fields in cases.items():
            merged = {field.name: field for field in (*self.fields, *fields)}
            self.cases[word] = Shape(self.name, self.doc, *merged.values(), one_of=self.one_of)
        self.case_words = Words([word for word in cases if word is not None])
        self.case_shapes = (self.cases.get(None, self), *[self.cases[word] for word in self.case_words.words])
        return self


cpdef Words index_names(list shapes):
    """Every name that these shapes and their parts use, in canonical order. Each shape learns its own among them."""
    cdef Shape shape
    cdef Field field
    found = set()
    for shape in shapes:  # the list grows as it is read
        shapes += [*shape.cases.values(), *[field.of for field in shape.fields if field.of is not None]]
        found.update(shape.headings, [field.name for field in shape.fields])
    names = sorted(found)
    for shape in shapes:
        for field in shape.fields:
            field.name_index, field.at_most_name = names.index(field.name), names.index(field.at_most or field.name)
            shape.field_named[field.name_index] = <Ref>field
            shape.known |= 1ULL << field.name_index
            shape.required |= <uint64_t>field.required << field.name_index
            shape.needs_one |= <uint64_t>(field.name in shape.one_of) << field.name_index
        shape.switch_name = -1 if shape.switch is None else names.index(shape.switch)
        shape.heading_count = len(shape.headings)
        shape.heading_names = [*[names.index(name) for name in shape.headings], *[0] * (4 - shape.heading_count)]
    return Words(names)


cdef bint is_slip(Ref key, Ref name) noexcept:
    """Whether the string `key` is `name` mistyped.

    That is: in another letter case, with two neighbours swapped, or, in a name of seven letters or
    more, with one letter added, missing or wrong.
    """
    if not is_ascii(key):
        return False
    cdef const Byte* typed = ascii_data(key)
    cdef const Byte* meant = ascii_data(name)
    cdef Py_ssize_t start = 0, typed_end = str_length(key), meant_end = str_length(name)
    while start < min(typed_end, meant_end) and lower(typed[start]) == meant[start]:
        start += 1
    while start < min(typed_end, meant_end) and lower(typed[typed_end - 1]) == meant[meant_end - 1]:
        typed_end -= 1
        meant_end -= 1
    if typed_end - start == 2 and meant_end - start == 2:
        return lower(typed[start]) == meant[start + 1] and lower(typed[start + 1]) == meant[start]
    cdef Py_ssize_t differing = max(typed_end, meant_end) - start
    return differing == 0 or (differing == 1 and str_length(name) >= 7)


cdef bint has_allowed_start(Field field, str url) except -1:
    cdef str start = url[:24].lower(), prefix
    for prefix in field.starts:
        if start.startswith(prefix):
            return len(url) > len(prefix) and url[: len(prefix)].isascii()
    return False


cdef object comparable(Field field, object value):
    """An input's plain value or bound as a number or a date; None if a browser would not read it as one."""
    if type(value) is not str:
        return value if field.kind == NUMERAL and type(value) in (int, float) else None
    cdef str text = value
    try:
        if field.kind == DATE and len(text) == 10 and text[4] == "-" and text[7] == "-":
            return date_from_text(text)
        if field.kind == NUMERAL and text and not text.strip("0123456789.eE+-") and text[0] != "+":
            return float(text) if text[-1] != "." and isfinite(float(text)) else None
    except ValueError:
        pass
    return None
