"""The views of a card and of an answer that an Outbox or an Inbox hands out."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple


class Card(NamedTuple):
    """A card as it stands. Once its sender has expired it, `artifact`, the texts and `shown` are None."""

    artifact_id: str
    sender_id: str
    revision: int
    expires_at: int
    ended: bool
    artifact: dict[str, Any] | None
    title: str | None
    summary: str | None
    preview: str | None
    forwardable: bool
    shown: str | None = None
    """The hash of this state, for `Codec.seal_response`."""

    def __repr__(self) -> str:
        return f"<Card {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"


@dataclass(frozen=True, slots=True)
class Answer:
    """An answer that an Outbox has accepted. `ref_artifact` is the id that its card was first sent under."""

    id: str
    conversation_id: str
    sender_id: str
    artifact_id: str
    ref_artifact: str
    revision: int
    ref_action: str = field(repr=False)
    values: dict[str, Any] = field(repr=False)
    redelivered: bool = False

    @property
    def type(self) -> str:
        return "artifact_response"

    def to_dict(self) -> dict[str, Any]:
        """A copy as plain JSON data."""
        return {"type": self.type, **asdict(self)}
