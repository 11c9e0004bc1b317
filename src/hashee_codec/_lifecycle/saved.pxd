from hashee_codec._lifecycle.life cimport EXPIRED, LIVE, SPENT, Life, Lives, add, key_of
from hashee_codec._sealing.frame cimport from_base64


cdef str artifact_id_of(Life life)
cdef dict life_state(Life life)
cdef Life restore_life(Lives lives, object state, str conversation_id)
