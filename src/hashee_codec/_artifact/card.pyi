from collections.abc import Mapping
from typing import Any, final

from typing_extensions import disjoint_base

from hashee_codec._artifact.check import Checker
from hashee_codec._limits import Limits

@final
class Checked(Checker):
    def preview(self, title: str | None, summary: str | None) -> str: ...

@disjoint_base
class Decoded:
    """A checked card, and what travelled beside it."""

    @property
    def artifact(self) -> Any: ...
    @property
    def title(self) -> str | None: ...
    @property
    def summary(self) -> str | None: ...
    @property
    def forwardable(self) -> bool: ...
    @property
    def preview(self) -> str | None:
        """The notification text: one line of at most 240 bytes, whatever the sender put there."""

def validate(artifact: object, *, strict: bool = False, limits: Limits | None = None) -> None:
    """Raises a ValidationError that lists everything wrong with `artifact`.

    Unknown fields pass unless they look like a misspelling of a known one, or `strict` is set.
    """

def preview(
    artifact: Mapping[str, Any],
    *,
    title: str | None = None,
    summary: str | None = None,
    max_bytes: int = 240,
    limits: Limits | None = None,
) -> str:
    """One line of plain text for a notification, at most `max_bytes` long in UTF-8."""

def encode(
    artifact: Mapping[str, Any],
    *,
    title: str | None = None,
    summary: str | None = None,
    forwardable: bool = False,
    limits: Limits | None = None,
) -> bytes:
    """The card, its title, summary and preview as canonical JSON: checked, and not yet sealed."""

def decode(data: bytes | bytearray | memoryview | str, *, limits: Limits | None = None) -> Decoded:
    """Reads what `encode` wrote. Tags and subtypes of later versions are kept."""

def diff(
    old: Mapping[str, Any], new: Mapping[str, Any], *, compact: bool = False, limits: Limits | None = None
) -> dict[str, Any]:
    """The change that turns `old` into `new`; `{}` if their canonical bytes are equal.

    With `compact`, it is a JSON Patch wherever that is smaller.
    """

def apply(
    old: Mapping[str, Any], change: Mapping[str, Any], *, limits: Limits | None = None
) -> dict[str, Any]:
    """A new, checked card: `old` with a change from `diff` or from an opened update."""

def check_new(artifact: object, limits: Limits) -> Checked: ...
def check_held(artifact: dict[str, Any], limits: Limits, previous: Checked | None = None) -> Checked: ...
def revise(old: Checked, artifact: object, limits: Limits) -> tuple[Checked, dict[str, Any]]: ...
def text_argument(name: str, value: object, limits: Limits) -> str | None: ...
def flag_argument(name: str, value: object) -> bool: ...
