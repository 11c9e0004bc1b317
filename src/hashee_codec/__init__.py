"""Check, canonicalize, preview, seal and diff Hashee Artifacts."""

from hashee_codec._artifact.api import apply, decode, diff, encode, preview, validate
from hashee_codec._artifact.envelope import Decoded
from hashee_codec._errors import (
    CodecError,
    LifecycleError,
    LimitError,
    OpenError,
    Problem,
    ValidationError,
)
from hashee_codec._json.api import dumps, loads
from hashee_codec._lifecycle.card import Card
from hashee_codec._lifecycle.inbox import Inbox
from hashee_codec._lifecycle.ledger import Ledger
from hashee_codec._lifecycle.outbox import Outbox
from hashee_codec._limits import Limits
from hashee_codec._sealing.codec import Codec, inspect
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.group import Group
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import Identity, PublicIdentity
from hashee_codec._sealing.key import Key
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.recipients import Recipients
from hashee_codec._sealing.sealer import Cipher, FrameKey, Sealer

__version__ = "0.1.0"

__all__ = [
    "Card",
    "Cipher",
    "Codec",
    "CodecError",
    "Decoded",
    "Frame",
    "FrameKey",
    "Group",
    "Header",
    "Identity",
    "Inbox",
    "Key",
    "Ledger",
    "LifecycleError",
    "LimitError",
    "Limits",
    "Message",
    "OpenError",
    "Outbox",
    "Problem",
    "PublicIdentity",
    "Recipients",
    "Sealer",
    "ValidationError",
    "apply",
    "decode",
    "diff",
    "dumps",
    "encode",
    "inspect",
    "loads",
    "preview",
    "validate",
]
