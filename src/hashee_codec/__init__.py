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
from hashee_codec._limits import Limits

__version__ = "0.1.0"
