from hashee_codec._artifact.change cimport check_change
from hashee_codec._json.buffer cimport Buffer, finish, new_buffer, put, put_bytes, put_integer, put_string
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.write cimport make_plain, too_large, write
from hashee_codec._limits cimport Limits


cdef bint is_whole_artifact(object value) except -1
cdef bytes write_change(str kind, object value, Limits limits)
cdef bytes change_plaintext(str kind, bytes written)
cdef object plain_values(Scan scan, object values, Limits limits)
cdef bytes write_response(str ref_action, long long sequence, str shown, object values, Limits limits)
