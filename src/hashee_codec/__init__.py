"""Check, canonicalize, preview, seal and diff Hashee Artifacts."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from hashee_codec._artifact.card import Decoded, apply, decode, diff, encode, preview, validate
from hashee_codec._errors import (
    CodecError,
    LifecycleError,
    LimitError,
    OpenError,
    Problem,
    ValidationError,
)
from hashee_codec._json.reader import loads
from hashee_codec._json.writer import dump, dumps
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.key import FrameKey, Key
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.sealer import BaseSealer, Cipher, Sealer
from hashee_codec._sealing.wire import inspect

if TYPE_CHECKING:
    from hashee_codec._lifecycle.card import Answer, Card
    from hashee_codec._lifecycle.inbox import Inbox
    from hashee_codec._lifecycle.ledger import Ledger
    from hashee_codec._lifecycle.outbox import Outbox
    from hashee_codec._lifecycle.storage import StoreError
    from hashee_codec._sealing.group import Group
    from hashee_codec._sealing.identity import Identity, PublicIdentity
    from hashee_codec._sealing.recipients import Recipients
else:
    # These load on first use, which spares a program that only seals with a Key a third of the import.
    _LATER = {
        "Answer": "_lifecycle.card",
        "Card": "_lifecycle.card",
        "Inbox": "_lifecycle.inbox",
        "Ledger": "_lifecycle.ledger",
        "Outbox": "_lifecycle.outbox",
        "StoreError": "_lifecycle.storage",
        "Group": "_sealing.group",
        "Identity": "_sealing.identity",
        "PublicIdentity": "_sealing.identity",
        "Recipients": "_sealing.recipients",
    }

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(_import_module(f"{__name__}.{_LATER[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LATER})


__version__ = "0.1.0"

__all__ = [
    "Answer",
    "BaseSealer",
    "Card",
    "Cipher",
    "Clock",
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
    "StoreError",
    "ValidationError",
    "apply",
    "decode",
    "diff",
    "dump",
    "dumps",
    "encode",
    "inspect",
    "loads",
    "preview",
    "validate",
]
