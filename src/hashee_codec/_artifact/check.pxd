from hashee_codec._artifact.shape cimport Shape
from hashee_codec._json.capi cimport Byte
from hashee_codec._json.output cimport Output
from hashee_codec._limits cimport Limits

cdef enum Mode:
    READING  # keeps unknown tags, subtypes and variants, and cards that could not be answered as meant
    WRITING  # refuses those, and slips in field names
    STRICT  # refuses every unknown field as well

cdef enum:
    KEPT_BLOCKS = 16


cdef class Checker:
    cdef Output* out
    cdef Limits limits
    cdef Mode mode
    cdef bint has_line  # the preview is known already, so no headings are noted
    cdef object identity  # the unique field, or the option's value, of the object last written
    cdef Shape block  # of the block last written
    cdef list columns  # of the block in hand

    # What a check that passed has found.
    cdef readonly object subtype, own_id
    cdef object own_title
    cdef Shape shape  # the subtype's row in the rule table
    cdef list headings  # the texts that may stand in a preview, best first; None if there are none

    # For a card that is kept. Its next revision takes over the bytes of each block that has not changed.
    cdef readonly dict artifact
    cdef readonly bytes data
    cdef Checker previous
    cdef Py_ssize_t kept_blocks
    cdef bytes places  # where each kept block starts and ends in `data`, as C integers
    cdef unsigned int unchanged  # a bit for each block that was taken over, and whose heading was not noted


cdef int start_keeping(Checker checker, Checker previous) except -1
cdef Byte* write_artifact(Checker checker, Output* out, Byte* at, object artifact) except NULL
