from hashee_codec._artifact.lines cimport after_fence, line_start
from hashee_codec._artifact.reader cimport (
    DOUBTFUL, MARK, Reader, among, code_point, copy_next, copy_text, find, open_span, run_length, starts,
)


cdef int copy_markdown(Reader reader) except -1
