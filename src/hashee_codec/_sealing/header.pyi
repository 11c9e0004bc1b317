from typing import Any, final

FORMAT: str

@final
class Header:
    """What anyone can read of a frame. Nothing in it is authenticated until the frame is opened."""

    type: str
    conversation_id: str
    """This, `sender_id` and `artifact_id` are empty in a push, which keeps them in its ciphertext."""
    sender_id: str
    artifact_id: str
    revision: int
    key_id: str
    subtype: str | None
    """Set when the frame holds a whole artifact."""
    forwardable: bool | None
    expires_at: int | None
    based_on_revision: int | None
    epoch: int | None
    signer: str | None
    """The id of the device that signed the frame."""
    signature: str | None
    wraps: dict[str, str] | None
    """The frame's secret, encrypted to each device, by device id."""
    nonce: bytes
    size: int
    """The whole frame's bytes."""
    @property
    def format(self) -> str: ...
    def _signed_by(self, sender_id: str) -> None: ...
    def __reduce__(self) -> tuple[Any, ...]: ...

def new_header(
    type: str, conversation_id: str, sender_id: str, artifact_id: str | None, revision: int
) -> Header: ...
def header_argument(header: object) -> Header: ...
def is_id(value: object) -> bool: ...
def id_argument(name: str, value: object) -> str: ...
def check_own_id(own_id: object, artifact_id: str) -> None: ...
def is_count(value: object) -> bool: ...
def count_argument(name: str, value: object) -> int: ...
