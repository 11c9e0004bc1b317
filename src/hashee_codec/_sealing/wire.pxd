from hashee_codec._json.buffer cimport Buffer, finish, new_buffer, put_raw
from hashee_codec._json.capi cimport Text
from hashee_codec._json.read cimport parse, utf8_of
from hashee_codec._json.write cimport canonical_own
from hashee_codec._sealing.header cimport Header, cannot_open, malformed, new_header
from hashee_codec._sealing.ids cimport is_id

ctypedef struct Cursor:
    Text at, end
    bint rewritten  # the text is our own writing, so its escapes are canonical
    const char* fault  # the name of the first field whose value is wrong, or NULL

ctypedef Cursor* Cursors


cdef Header read_header(object text)
