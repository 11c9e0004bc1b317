from hashee_codec._limits import Limits
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header

def inspect(data: bytes | bytearray | memoryview | str, *, limits: Limits | None = None) -> Header:
    """A frame's clear header. It needs no key, and so nothing in it is authenticated."""

def frame_of(data: bytes, preview: str | None, limits: Limits) -> Frame: ...
def read_frame(data: object, limits: Limits) -> Header: ...
def from_base64(text: object) -> bytes | None: ...
