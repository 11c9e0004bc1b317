from hashee_codec._json.read cimport read
from hashee_codec._json.write cimport canonical, trimmed
from hashee_codec._limits cimport limits_of
