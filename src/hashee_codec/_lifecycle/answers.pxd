from hashee_codec._json.tree cimport pointer, same


cdef dict question_of(dict artifact)
cdef int check_answer(dict question, str ref_action, dict values) except -1
