from typing import final

from hashee_codec._sealing.header import Header
from hashee_codec._sealing.key import FrameKey

@final
class Frame:
    """A sealed message, ready to send."""

    @property
    def data(self) -> bytes:
        """One canonical JSON object, fit for a WebSocket text frame or a REST body."""
    @property
    def preview(self) -> str | None:
        """The notification text, where the frame holds a whole card. It is not readable in `data`."""
    @property
    def header(self) -> Header: ...
    @property
    def type(self) -> str: ...
    @property
    def artifact_id(self) -> str: ...
    @property
    def revision(self) -> int: ...

def seal_frame(header: Header, key: FrameKey, plaintext: bytes, now: float, limit: int) -> Frame: ...
def signed_bytes(header: Header) -> bytes: ...
def decrypt(header: Header, key: FrameKey) -> bytes: ...
def sha256(data: bytes) -> bytes: ...
