# Reads a str where it lies, with no copy, and sorts its characters. It is compiled into `oneline`.

from cpython.unicode cimport PyUnicode_READ

ctypedef Py_ssize_t Index

cdef struct Text:
    void* data
    int kind
    Index end
    bint has_margin  # some line was not indented, so an indented one can be code
    bint in_paragraph
    Index unclosed_comment, unclosed_spoiler  # none that opens before here is closed


cdef inline Py_UCS4 char_at(Text* text, Index at) noexcept:
    """What lies outside the text looks like a line break."""
    return PyUnicode_READ(text.kind, text.data, at) if <size_t>at < <size_t>text.end else <Py_UCS4>"\n"


cdef inline bint starts(Text* text, Index at, const char* prefix) noexcept:
    while prefix[0] and char_at(text, at) == <Py_UCS4>prefix[0]:
        at, prefix = at + 1, prefix + 1
    return not prefix[0]


cdef inline Index run_length(Text* text, Index at) noexcept:
    cdef Index stop = at + 1
    while stop < text.end and char_at(text, stop) == char_at(text, at):
        stop += 1
    return stop - at


cdef inline Index line_end(Text* text, Index at) noexcept:
    while char_at(text, at) not in "\r\n":
        at += 1
    return at


cdef inline Index next_line(Text* text, Index at) noexcept:
    at = line_end(text, at)
    return at + 1 + starts(text, at, b"\r\n")


cdef inline Index after_margin(Text* text, Index at) noexcept:
    while char_at(text, at) in " \t>":
        at += 1
    return at


cdef inline bint is_blank(Text* text, Index at) noexcept:
    while char_at(text, at) in " \t":
        at += 1
    return char_at(text, at) in "\r\n"


cdef inline Index after_terminal_code(Text* text, Index at) noexcept:
    """The end of the ECMA-48 sequence at `at`, such as a colour or a link's address."""
    cdef Py_UCS4 kind = char_at(text, at + 1)
    if kind not in "[]P_()":
        return at + 1 + (kind in "\\78=>")
    at += 2
    cdef Py_UCS4 final = 0x40 if kind == "[" else 0x30 if kind in "()" else 0x10FFFF  # or a control
    while " " <= char_at(text, at) < final:
        at += 1
    return at + (" " <= char_at(text, at) <= "~")


cdef inline Index utf8_size(unsigned int ch) noexcept:
    return 1 if ch < 0x80 else 2 + (ch >= 0x800) + (ch >= 0x10000)


cdef inline bint ends_sentence(Py_UCS4 ch) noexcept:
    return ch in ".!?:。！？："


cdef inline bint in_word(Py_UCS4 ch) noexcept:
    if ord(ch) < 0x80:
        return "0" <= ch <= "9" or "a" <= ch <= "z" or "A" <= ch <= "Z"
    return ord(ch) < 0x2E80 and ch.isalnum()  # in CJK text, marks stand between letters


cdef inline bint may_open(Py_UCS4 before) noexcept:
    return not (in_word(before) or before in "/\\=$)].")


cdef inline bint always_breaks(Py_UCS4 left, Py_UCS4 right) noexcept:
    return left != "\r" and stands_alone(left) and stands_alone(right)


cdef inline bint stands_alone(unsigned int ch) noexcept:
    """Whether `ch` is from a range with no joiners or combining marks."""
    return (
        ch < 0x300 or 0x370 <= ch <= 0x482  # Latin, Greek and Cyrillic
        or 0x5D0 <= ch <= 0x5EA or 0x620 <= ch <= 0x64A  # Hebrew and Arabic letters
        or 0x3000 <= ch <= 0x3029 or 0xFF01 <= ch <= 0xFF5E  # CJK punctuation and full-width forms
        or 0x3041 <= ch <= 0x3096 or 0x30A0 <= ch <= 0x30FF  # kana
        or 0x4E00 <= ch <= 0x9FFF or 0xAC00 <= ch <= 0xD7A3  # Han and Hangul syllables
    )
