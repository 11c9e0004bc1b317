from typing import Any

from hashee_codec._artifact.change import changed as changed
from hashee_codec._artifact.change import compacted as compacted
from hashee_codec._artifact.change import is_whole as is_whole
from hashee_codec._artifact.envelope import flag_argument as flag_argument
from hashee_codec._artifact.envelope import text_argument as text_argument
from hashee_codec._errors import OpenError
from hashee_codec._json.tree import clone as clone
from hashee_codec._json.tree import pointer as pointer
from hashee_codec._json.tree import same as same
from hashee_codec._limits import Limits
from hashee_codec._limits import clock_of as clock_of
from hashee_codec._limits import limits_of as limits_of
from hashee_codec._limits import read_clock as read_clock
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.frame import decrypt as decrypt
from hashee_codec._sealing.frame import read_frame as read_frame
from hashee_codec._sealing.frame import seal_frame as seal_frame
from hashee_codec._sealing.frame import sha256 as sha256
from hashee_codec._sealing.frame import signed_bytes as signed_bytes
from hashee_codec._sealing.header import header_argument as header_argument
from hashee_codec._sealing.header import new_header as new_header
from hashee_codec._sealing.ids import check_own_id as check_own_id
from hashee_codec._sealing.ids import count_argument as count_argument
from hashee_codec._sealing.ids import id_argument as id_argument
from hashee_codec._sealing.ids import is_count as is_count
from hashee_codec._sealing.ids import is_id as is_id
from hashee_codec._sealing.message import action_argument as action_argument
from hashee_codec._sealing.message import shown_hash as shown_hash
from hashee_codec._sealing.sealer import derive as derive
from hashee_codec._sealing.sealer import derive_storage_key as derive_storage_key

def expiry_of(ttl: Any, expires_at: Any, now: float, limits: Limits) -> int: ...
def from_base64(text: Any) -> bytes | None: ...
def cannot_open() -> OpenError: ...
def malformed(reason: str) -> OpenError: ...
def wrong_key(reason: str) -> OpenError: ...
def canonical(value: Any) -> bytes: ...
def parse_text(data: Any, what: str) -> Any: ...
def plain_values(values: Any, limits: Limits) -> dict[str, Any]: ...
def frame_of(data: bytes, preview: str | None, limits: Limits) -> Frame: ...

class Checked:
    artifact: dict[str, Any]
    data: bytes
    size: int
    subtype: str
    own_id: str | None
    def preview(self, title: str | None, summary: str | None) -> str: ...

def check_new(artifact: Any, limits: Limits) -> Checked: ...
def check_held(artifact: Any, limits: Limits) -> Checked: ...
def revise(old: Checked, artifact: Any, limits: Limits) -> tuple[Checked, dict[str, Any]]: ...
