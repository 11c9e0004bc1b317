from hashee_codec._artifact.change cimport change_kind, changed, check_change, compacted, make_change
from hashee_codec._artifact.check cimport check_artifact, check_rules, write_artifact
from hashee_codec._artifact.checker cimport READING, STRICT, WRITING
from hashee_codec._artifact.envelope cimport (
    Decoded, flag_argument, read_envelope, text_argument, write_envelope,
)
from hashee_codec._artifact.preview cimport PREVIEW_BYTES, preview_of
from hashee_codec._json.read cimport json_text, parse
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.tree cimport clone
from hashee_codec._json.write cimport make_plain
from hashee_codec._limits cimport limits_of
