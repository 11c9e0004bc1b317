from hashee_codec._artifact.checker cimport Checker, Mode, new_checker, refuse
from hashee_codec._artifact.fields cimport check_object
from hashee_codec._artifact.shape cimport Shape, Words, word_index
from hashee_codec._json.convert cimport convert, report_of, start_conversion
from hashee_codec._json.measure cimport measure
from hashee_codec._json.scan cimport CONVERTED, TO_CHECK, TO_WRITE, Source, most_bytes, scan_value, start_scan
from hashee_codec._json.write cimport too_large, write
from hashee_codec._limits cimport Limits


cdef Checker check_rules(object artifact, Limits limits, Mode mode)
cdef Checker check_artifact(object artifact, Limits limits, Mode mode)
cdef Checker check_from(object artifact, Limits limits, Mode mode, Source source)
cdef int check_size(Checker checker) except -1
cdef bytes write_artifact(Checker checker)
