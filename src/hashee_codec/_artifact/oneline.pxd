cpdef str line_of(str text, Py_ssize_t max_bytes)
cpdef str joined_line(str title, str summary, Py_ssize_t max_bytes)
cpdef str harmless_line(str text)
cpdef Py_ssize_t grapheme_start(str text, Py_ssize_t at) except -1
