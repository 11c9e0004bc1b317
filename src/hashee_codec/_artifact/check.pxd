from hashee_codec._artifact.checker cimport Checker, Mode, refuse
from hashee_codec._artifact.fields cimport check_object
from hashee_codec._artifact.shape cimport Shape, Words, word_index
from hashee_codec._json.convert cimport convert, report_of, start_conversion
from hashee_codec._json.scan cimport most_bytes, scan_value, start_scan
from hashee_codec._json.write cimport too_large, write
from hashee_codec._limits cimport Limits


cdef Checker check_rules(object artifact, Limits limits, Mode mode)
cdef Checker check_artifact(object artifact, Limits limits, Mode mode)
cdef bytes write_artifact(Checker checker)
