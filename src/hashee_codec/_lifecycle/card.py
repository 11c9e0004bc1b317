"""The view of one card that an Outbox or an Inbox hands out."""

from typing import Any, NamedTuple


class Card(NamedTuple):
    """A card as it stands. Once its sender has expired it, `artifact` and the texts are None."""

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

    def __repr__(self) -> str:
        return f"<Card {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"
