from hashee_codec._limits cimport limits_of as c_limits_of
from hashee_codec._limits cimport clock_of as c_clock_of
from hashee_codec._limits cimport read_clock as c_read_clock
from hashee_codec._sealing.ids cimport id_argument as c_id_argument
from hashee_codec._sealing.ids cimport count_argument as c_count_argument
from hashee_codec._sealing.ids cimport is_id as c_is_id
from hashee_codec._sealing.ids cimport is_count as c_is_count
from hashee_codec._sealing.ids cimport check_own_id as c_check_own_id
from hashee_codec._artifact.envelope cimport text_argument as c_text_argument
from hashee_codec._artifact.envelope cimport flag_argument as c_flag_argument
from hashee_codec._sealing.message cimport action_argument as c_action_argument
from hashee_codec._sealing.codec cimport expiry_of as c_expiry_of
from hashee_codec._json.tree cimport same as c_same
from hashee_codec._json.tree cimport clone as c_clone
from hashee_codec._json.tree cimport pointer as c_pointer
from hashee_codec._artifact.change cimport compacted as c_compacted
from hashee_codec._artifact.change cimport changed as c_changed
from hashee_codec._artifact.change cimport is_whole as c_is_whole
from hashee_codec._sealing.frame cimport read_frame as c_read_frame
from hashee_codec._sealing.frame cimport seal_frame as c_seal_frame
from hashee_codec._sealing.frame cimport decrypt as c_decrypt
from hashee_codec._sealing.frame cimport signed_bytes as c_signed_bytes
from hashee_codec._sealing.frame cimport sha256 as c_sha256
from hashee_codec._sealing.header cimport header_argument as c_header_argument
from hashee_codec._sealing.header cimport new_header as c_new_header
from hashee_codec._sealing.sealer cimport derive as c_derive
from hashee_codec._sealing.frame cimport from_base64 as c_from_base64
from hashee_codec._sealing.header cimport cannot_open as c_cannot_open
from hashee_codec._sealing.header cimport malformed as c_malformed
from hashee_codec._sealing.sealer cimport wrong_key as c_wrong_key
from hashee_codec._artifact.change cimport make_change
from hashee_codec._artifact.check cimport check_artifact, check_rules
from hashee_codec._artifact.checker cimport READING, WRITING, Checker, own_id
from hashee_codec._artifact.preview cimport PREVIEW_BYTES, preview_of
from hashee_codec._json.read cimport json_text, parse
from hashee_codec._json.scan cimport Scan
from hashee_codec._json.write cimport canonical_own
from hashee_codec._sealing.frame cimport Frame
from hashee_codec._sealing.plaintext cimport plain_values as c_plain_values
