from hashee_codec._json.read cimport json_text, parse
from hashee_codec._json.write cimport canonical_own
from hashee_codec._sealing.frame cimport from_base64, sha256
from hashee_codec._sealing.ids cimport is_count, is_id


cdef bytes pack(str kind, dict state)
cdef dict unpack(str kind, object data)
cdef object member(object state, str name, object expected)
cdef bytes key_member(object state, str name)
cdef object damaged(str reason)
