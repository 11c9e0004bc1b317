# cython: boundscheck=False, wraparound=False, nonecheck=False
"""Turns text into one plain line for a notification, and cuts it between graphemes.

People approve things from a preview, so a mark goes only if it cannot be anything else. Each search
ends at the next mark of its kind, at a fixed depth or for good, which keeps the time linear.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_FromKindAndData, PyUnicode_KIND, PyUnicode_READ

from hashee_codec._artifact.characters cimport (
    Index, Text, after_margin, after_terminal_code, always_breaks, char_at, ends_sentence, in_word, is_blank,
    line_end, may_open, next_line, run_length, starts, utf8_size,
)
from hashee_codec._json.capi cimport Ref, is_ascii

cdef enum:
    PREVIEW_BYTES = 240
    SLACK = 8  # characters that a line can gain after it is full
    MAX_NESTING = 4
    FIRST_CELL = 80  # how far into a line the first "|" of a table's header is looked for
    BLANK = 1  # a space
    UNSAFE = 2  # a control character, or one that is invisible alone
    MARK = 4
    BANG = 8  # a mark only before "["

cdef struct Line:
    Py_UCS4* chars
    Index length, size, max_bytes  # `size` is in UTF-8
    Index start  # where the text now being read began
    Py_UCS4 owed[4]  # separators, which are written only if a word follows
    int owing

cdef unsigned char[256] CLASSES = [
    {32: BLANK, 33: BANG}.get(ch, MARK * (ch in b"*<>[`|~")) if 32 <= ch < 127 else UNSAFE * (ch < 160)
    for ch in range(256)
]
cdef object match_graphemes = None


cpdef str line_of(str text, Py_ssize_t max_bytes):
    """`text` as one plain line of at most `max_bytes` in UTF-8, or "" if nothing is left of it."""
    return text if plain_size(text, max_bytes) else build(text, None, max_bytes, True)


cpdef str joined_line(str title, str summary, Py_ssize_t max_bytes):
    """"Title: Summary" as one plain line. Either may be None, or come to nothing."""
    if title is None or summary is None:
        return line_of(summary if title is None else title, max_bytes)
    cdef Index size = plain_size(title, max_bytes)
    if size and plain_size(summary, max_bytes - size - 2):
        return f"{title} {summary}" if ends_sentence(title[len(title) - 1]) else f"{title}: {summary}"
    return build(title, summary, max_bytes, True)


cpdef str harmless_line(str text):
    """A finished preview from elsewhere, held to the rules for length and controls. Its marks stay."""
    return text if plain_size(text, PREVIEW_BYTES) else build(text, None, PREVIEW_BYTES, False)


cpdef Py_ssize_t grapheme_start(str text, Py_ssize_t at) except -1:
    """Where the grapheme that holds `text[at]` begins."""
    global match_graphemes
    if text is None or not 0 <= at < len(text):
        raise IndexError("string index out of range")
    cdef Index start = at, flags
    while start and not always_breaks(text[start - 1], text[start]):
        flags = 0  # regex is quadratic on a run of these, so they are paired here
        while flags <= start and 0x1F1E6 <= ord(text[start - flags]) <= 0x1F1FF:
            flags += 1
        if flags > 2:
            start -= (flags - 1) % 2
            break
        start -= 1
    if start == at:
        return at
    if match_graphemes is None:
        import regex  # takes about 10 ms, which most programs never need to spend
        match_graphemes = regex.compile(r"(\X)+").match
    return start + match_graphemes(text[start : at + 1]).start(1)


cdef str build(str first, str second, Index max_bytes, bint markdown):
    cdef Py_UCS4[PREVIEW_BYTES + SLACK] small
    cdef Line line
    cdef Index room = min(max_bytes, len(first or "") + len(second or ""))
    line.chars = &small[0] if room <= PREVIEW_BYTES else <Py_UCS4*>PyMem_Malloc((room + SLACK) * 4)
    if line.chars == NULL:
        raise MemoryError
    line.length, line.size, line.owing, line.max_bytes = 0, 0, 0, max_bytes
    put_text(&line, first, markdown)
    line.owing = 0
    if line.length and not ends_sentence(line.chars[line.length - 1]):
        owe(&line, ":")
    owe(&line, " ")
    put_text(&line, second, markdown)
    try:
        result = finish(&line)
        return first if result == first else result
    finally:
        if line.chars != small:
            PyMem_Free(line.chars)


cdef str finish(Line* line):
    cdef Index cut = line.length
    if line.size <= line.max_bytes or line.max_bytes < 3:
        return PyUnicode_FromKindAndData(4, line.chars, cut if line.size <= line.max_bytes else 0)
    while line.size > line.max_bytes - 3:
        cut -= 1
        line.size -= utf8_size(line.chars[cut])
    if cut and not always_breaks(line.chars[cut - 1], line.chars[cut]):
        cut = grapheme_start(PyUnicode_FromKindAndData(4, line.chars, cut + 1), cut)
    cut -= cut > 0 and line.chars[cut - 1] == " "
    line.chars[cut] = "…"
    return PyUnicode_FromKindAndData(4, line.chars, cut + 1)


cdef inline int class_of(unsigned int ch) noexcept:
    if ch < 256:
        return CLASSES[ch]
    return UNSAFE * (0x2028 <= ch <= 0x202E or 0x2066 <= ch <= 0x2069 or ch == 0xFEFF)


cdef inline Index plain_size(str text, Index max_bytes) noexcept:
    """The size of `text` in UTF-8 if it is its own line, as most titles are, or else 0."""
    if text is None or not 0 < len(text) <= max_bytes or text[0] in "#-=_\xa0\u200b":
        return 0
    cdef int kind = PyUnicode_KIND(text), found = 0, twice = 0, last = BLANK, this
    cdef void* data = PyUnicode_DATA(text)
    cdef Index at, size = len(text)
    if is_ascii(<Ref>text):
        for at in range(size):
            this = CLASSES[(<unsigned char*>data)[at]]
            found, twice, last = found | this, twice | this & last, this
    else:
        for at in range(len(text)):
            this = class_of(PyUnicode_READ(kind, data, at))
            found, twice, last = found | this, twice | this & last, this
            size += utf8_size(PyUnicode_READ(kind, data, at)) - 1
    return 0 if found & (UNSAFE | MARK) or (twice | last) & BLANK or size > max_bytes else size


cdef inline void owe(Line* line, Py_UCS4 ch) noexcept:
    if line.owing < 4 and (line.owed[line.owing - 1] != ch if line.owing else line.length > 0 or ch != " "):
        line.owed[line.owing] = ch
        line.owing += 1


cdef Index put_words(Line* line, Text* text, Index at, Index end) noexcept:
    """Copies from `at` up to the next mark, or passes one control. Returns where it stopped."""
    cdef Py_UCS4 ch = char_at(text, at)
    cdef Index index, length = line.length, size = line.size, max_bytes = line.max_bytes
    if ch in " \t\n\v\f\r\x85\u2028\u2029":
        owe(line, " ")
        return at + 1
    if class_of(ch) == UNSAFE or (ch in "\xa0\u200b" and length == line.start):
        return after_terminal_code(text, at) if ch == "\x1b" else at + 1
    for index in range(line.owing):
        line.chars[length] = line.owed[index]
        length, size = length + 1, size + utf8_size(line.owed[index])
    cdef Py_UCS4* out = line.chars
    cdef int this, kind = text.kind, last = 0
    cdef void* data = text.data
    out[length], length, size, at = ch, length + 1, size + utf8_size(ch), at + 1
    while at < end and size <= max_bytes:
        ch = PyUnicode_READ(kind, data, at)
        this = class_of(ch)
        if this & (last | ~BLANK):
            break
        out[length], length, size, at, last = ch, length + 1, size + utf8_size(ch), at + 1, this
    line.length, line.size, line.owed[0], line.owing = length - last, size - last, " ", last
    return at


cdef void put_text(Line* line, str source, bint markdown) noexcept:
    if source is None:
        return
    cdef Text text = Text(PyUnicode_DATA(source), PyUnicode_KIND(source), len(source), False, False, 0, 0)
    line.start = line.length
    if markdown:
        put_markdown(line, &text, line_start(&text, ord(char_at(&text, 0)) == 0xFEFF), text.end, MAX_NESTING)
    else:
        put_literal(line, &text, 0, text.end)


cdef void put_literal(Line* line, Text* text, Index at, Index end) noexcept:
    while at < end and line.size <= line.max_bytes:
        at = put_words(line, text, at, end)


cdef Index put_markdown(Line* line, Text* text, Index at, Index end, int depth) noexcept:
    """Copies text without its marks. Returns where it stopped, which a hidden part may put past `end`."""
    cdef Py_UCS4 ch
    cdef Index run, close, resume
    while at < end and line.size <= line.max_bytes:
        ch = char_at(text, at)
        run = run_length(text, at) if ch in "*`|" else 1
        if class_of(ch) <= BLANK:
            at = put_words(line, text, at, end)
        elif ch in "\r\n":
            owe(line, " ")
            at = line_start(text, next_line(text, at))
        elif ch in "<>|`" and (resume := hidden_end(text, at, run)):
            if ch in ">|" and line.owing < 3:
                owe(line, "…")  # so that "Do ||not|| deploy" shows that a word is missing
            at = resume
        elif ch == "`" and run < 3 and (close := code_closer(text, at, run)):
            put_literal(line, text, at + run, close)
            at = close + run
        elif ch == "*" and depth and 1 < run < 4 and 0 < (close := bold_closer(text, at, run)) < end:
            at = max(put_markdown(line, text, at + run, close, depth - 1), close + run)
        elif ch in "![" and depth and 0 < (resume := link_end(text, at, &close)) <= end:
            at = max(put_markdown(line, text, at + 1 + (ch == "!"), close, depth - 1), resume)
        elif run > 1:
            put_literal(line, text, at, at + run)
            at += run
        else:
            at = put_words(line, text, at, end)
    return at


cdef Index find(Text* text, Index at, const char* mark) noexcept:
    """Where `mark` next stands in this paragraph, or minus the place where the search ended."""
    while at < text.end and not starts(text, at, mark):
        if char_at(text, at) in "\r\n" and ends_paragraph(text, next_line(text, at)):
            break
        at += 1
    return at if starts(text, at, mark) else -at


cdef Index code_closer(Text* text, Index at, Index run) noexcept:
    """Where the code that opens at `at` is closed, or 0. DIR=`pwd` and `pwd`/out are commands."""
    if not may_open(char_at(text, at - 1)):
        return 0
    at += run
    while char_at(text, at) not in "\r\n":
        if char_at(text, at) == "`" and run_length(text, at) == run:
            return 0 if char_at(text, at + run) == "/" else at
        at += run_length(text, at) if char_at(text, at) == "`" else 1
    return 0


cdef Index bold_closer(Text* text, Index at, Index run) noexcept:
    """Where the bold text that opens at `at` is closed, or 0 if it may be a glob, a power or a mask."""
    cdef Py_UCS4 first = char_at(text, at + run)
    if not may_open(char_at(text, at - 1)) or first <= " " or first in "/\\.,)，、。":
        return 0
    at = find(text, at + run, b"**")
    if at < 0 or run_length(text, at) != run or char_at(text, at - 1) in " \t\r\n/\\(":
        return 0
    cdef Py_UCS4 after = char_at(text, at + run)
    return 0 if after in "/\\" or in_word(char_at(text, at + run + (after == "."))) else at


cdef Index hidden_end(Text* text, Index at, Index run) noexcept:
    """The end of the comment, spoiler or code block that opens at `at`, or 0."""
    cdef Index close = at + 2
    cdef Py_UCS4 before = char_at(text, at - 1), after
    if starts(text, at, b"<!--") and at >= text.unclosed_comment:
        while close < text.end and not starts(text, close, b"-->"):
            close += 1
        text.unclosed_comment = close
        return close + 3 if close < text.end else 0
    if starts(text, at, b"```"):
        close = at + run
        while close < text.end and not starts(text, close, b"```"):
            close += 1
        return close + run_length(text, close) if close < text.end or char_at(text, at + run) != " " else 0
    if starts(text, at, b">!") and at >= text.unclosed_spoiler:
        close = find(text, close, b"!<")
        text.unclosed_spoiler = -close
        return max(close + 2, 0)
    if run != 2 or char_at(text, at) != "|" or char_at(text, close) <= " ":
        return 0
    close = find(text, close, b"||")
    after = char_at(text, close + 2)
    if close < 0 or char_at(text, close - 1) <= " ":
        return 0
    if (in_word(before) or before in ")]'_") and (in_word(after) or after in "([{'\"!$_-"):
        return 0  # between operands, as in a||b||c, the bars are operators
    return close + 2


cdef Index matching(Text* text, Index at, Py_UCS4 close) noexcept:
    """Where the bracket at `at` is closed in this paragraph, or 0."""
    cdef Py_UCS4 ch, bracket = char_at(text, at)
    cdef int depth = 1
    while 0 < depth <= MAX_NESTING and at < text.end:
        at += 1
        ch = char_at(text, at)
        if ch == bracket or ch == close:
            depth += 1 if ch == bracket else -1
        elif ch in "\r\n" and ends_paragraph(text, next_line(text, at)):
            break
    return 0 if depth else at


cdef Index link_end(Text* text, Index at, Index* label_end) noexcept:
    """The end of `![alt](source)` or `[label](scheme://…)` at `at`, or 0: handlers[name](event) is code."""
    cdef bint image = char_at(text, at) == "!"
    label_end[0] = matching(text, at + image, "]") if char_at(text, at + image) == "[" else 0
    if not label_end[0] or char_at(text, label_end[0] + 1) != "(":
        return 0
    at = label_end[0] + 2 + (char_at(text, label_end[0] + 2) == "<")
    if not (image or starts(text, at, b"mailto:") or starts(text, at, b"tel:")):
        while in_word(char_at(text, at)):
            at += 1
        if not starts(text, at, b"://"):
            return 0
    at = matching(text, label_end[0] + 1, ")")
    return at + 1 if at else 0


cdef Index line_start(Text* text, Index start) noexcept:
    """Where the words of the line at `start` begin, or the end of the block that is left out."""
    cdef Index at = start, indent = 0, words = after_margin(text, start), fence
    cdef Py_UCS4 ch = char_at(text, words)
    cdef bint in_paragraph = text.in_paragraph
    while char_at(text, at) in " \t":
        indent, at = indent + (1 if char_at(text, at) == " " else 4), at + 1
    text.has_margin |= indent < 4 and ch not in "\r\n"
    text.in_paragraph = False
    cdef bint indented = starts(text, words - 5, b"     ") if words > at else indent >= 4 and text.has_margin
    if ch in "\r\n" or (indented and not in_paragraph):
        return line_end(text, words)
    if fence := fence_start(text, words):
        return after_fence(text, fence - 1, fence - start)
    if in_table(text, words):
        at = line_end(text, words)
        while not ends_paragraph(text, start := next_line(text, at)):
            if char_at(text, start) in "#-*+" and char_at(text, start + run_length(text, start)) == " ":
                break
            at = line_end(text, start)
        return at
    cdef Index run = run_length(text, words)
    if (ch in "-=*_" and run > 2 and is_blank(text, words + run)) or (ch in "|[" and is_aside(text, words)):
        return line_end(text, words)
    if ch == "#" and run < 7 and char_at(text, words + run) == " ":
        if run > 1 or not (char_at(text, words + 2).islower() or char_at(text, words + 2).isdigit()):
            return words + run  # a heading, which "# of seats" and "# 1" are not
    text.in_paragraph = True
    # A quote's mark goes, but "> 5 errors" may be a comparison.
    return words if char_at(text, words - 1) == " " and (ch.isalpha() or ch in "*[`\"“") else at


cdef bint ends_paragraph(Text* text, Index start) noexcept:
    start = after_margin(text, start)
    return char_at(text, start) in "\r\n" or fence_start(text, start)


cdef Index fence_start(Text* text, Index at) noexcept:
    """One more than the place where a code fence opens, here or after the marks of list items, or 0."""
    while char_at(text, at) in " \t>-*+.)0123456789":
        at += 1
    if not (starts(text, at, b"```") or starts(text, at, b"~~~")):
        return 0
    cdef Index stop = at + run_length(text, at)
    while char_at(text, stop) not in "\r\n" and char_at(text, stop) != char_at(text, at):
        stop += 1
    return at + 1 if char_at(text, stop) in "\r\n" else 0


cdef Index after_fence(Text* text, Index fence, Index column) noexcept:
    """The end of the line that closes the fence. An unclosed one takes the rest of the text."""
    cdef Index marks = run_length(text, fence), at = fence, start
    while at < text.end:
        start = next_line(text, at)
        at = after_margin(text, start)
        if char_at(text, at) == char_at(text, fence) and at - start < column + 3:
            if run_length(text, at) >= marks and is_blank(text, at + run_length(text, at)):
                break
    return line_end(text, at)


cdef bint in_table(Text* text, Index at) noexcept:
    """Whether the line at `at` is a table's rule, such as "--|--", or the header above one."""
    cdef Index stop = at
    while stop < at + FIRST_CELL and char_at(text, stop) not in "|\r\n":
        stop += 1
    return char_at(text, stop) == "|" and (is_rule(text, at) or is_rule(text, next_line(text, stop)))


cdef bint is_rule(Text* text, Index at) noexcept:
    cdef bint bar = False, dash = False
    while char_at(text, at) in " \t>:|-":
        bar, dash, at = bar or char_at(text, at) == "|", dash or char_at(text, at) == "-", at + 1
    return bar and dash and char_at(text, at) in "\r\n"


cdef bint is_aside(Text* text, Index at) noexcept:
    """Whether the line at `at` is a table's row with no header, or the address of a link further up."""
    cdef Index last = line_end(text, at) - 1
    if char_at(text, at) == "[":
        return at and starts(text, matching(text, at, "]"), b"]: http")
    while char_at(text, last) in " \t":
        last -= 1
    return starts(text, at, b"| ") and char_at(text, last) == "|"
