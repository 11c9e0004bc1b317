# ruff: noqa
from hashee_codec._artifact.card import Checked, check_held, check_new, flag_argument, revise, text_argument
from hashee_codec._artifact.change import changed, compacted, is_whole
from hashee_codec._errors import cannot_open, malformed, pointer, wrong_key
from hashee_codec._json.reader import clone, parse_text, same
from hashee_codec._json.writer import canonical
from hashee_codec._limits import clock_of, limits_of, read_clock
from hashee_codec._sealing.codec import expiry_of
from hashee_codec._sealing.frame import decrypt, seal_frame, sha256, signed_bytes
from hashee_codec._sealing.header import (
    check_own_id,
    count_argument,
    header_argument,
    id_argument,
    is_count,
    is_id,
    new_header,
)
from hashee_codec._sealing.key import derive, derive_storage_key
from hashee_codec._sealing.message import action_argument, plain_values, shown_hash
from hashee_codec._sealing.wire import frame_of, from_base64, read_frame

__all__ = [
    "Checked",
    "action_argument",
    "cannot_open",
    "canonical",
    "changed",
    "check_held",
    "check_new",
    "check_own_id",
    "clock_of",
    "clone",
    "compacted",
    "count_argument",
    "decrypt",
    "derive",
    "derive_storage_key",
    "expiry_of",
    "flag_argument",
    "frame_of",
    "from_base64",
    "header_argument",
    "id_argument",
    "is_count",
    "is_id",
    "is_whole",
    "limits_of",
    "malformed",
    "new_header",
    "parse_text",
    "plain_values",
    "pointer",
    "read_clock",
    "read_frame",
    "revise",
    "same",
    "seal_frame",
    "sha256",
    "shown_hash",
    "signed_bytes",
    "text_argument",
    "wrong_key",
]
