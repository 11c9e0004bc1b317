from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, final
from uuid import UUID

from hashee_codec._artifact.card import Checked
from hashee_codec._limits import Clock, Limits
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header
from hashee_codec._sealing.identity import PublicIdentity
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.sealer import Sealer

@final
class Codec:
    """Seals and opens the frames of one conversation. Threads may share one.

    `sender_id` comes from the identity with a signed sealer, and may be left out to open frames only.
    Each `seal_` call also takes `conversation_id`, as the vendor's calls do; it must be this one.
    """

    @property
    def conversation_id(self) -> str: ...
    @property
    def sender_id(self) -> str | None: ...
    @property
    def limits(self) -> Limits: ...
    @property
    def sealer(self) -> Sealer: ...
    @property
    def clock(self) -> Clock | None: ...
    def __init__(
        self,
        sealer: Sealer,
        *,
        conversation_id: str | UUID,
        sender_id: str | UUID | None = None,
        clock: Clock | None = None,
        limits: Limits | None = None,
    ) -> None: ...
    def seal_artifact(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | UUID | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        conversation_id: str | UUID | None = None,
    ) -> Frame:
        """Seals a new card. It lives `ttl` seconds, or until `expires_at`, or else 30 days at most."""
    def seal_update(
        self,
        *,
        ref_artifact: str | UUID,
        revision: int | None = None,
        based_on_revision: int | None = None,
        updates: Mapping[str, Mapping[str, Any]] | None = None,
        artifact: Mapping[str, Any] | None = None,
        patch: Sequence[Mapping[str, Any]] | None = None,
        conversation_id: str | UUID | None = None,
    ) -> Frame:
        """Seals a change, given as one of the three members that `diff` returns.

        `revision` is one above `based_on_revision` unless given. A `patch` needs `based_on_revision`.
        """
    def seal_response(
        self,
        *,
        ref_artifact: str | UUID,
        ref_action: str,
        revision: int = 0,
        values: Mapping[str, Any] | None = None,
        shown: str | None = None,
        conversation_id: str | UUID | None = None,
    ) -> Frame:
        """Seals a person's answer to the `revision` of a card that they were shown.

        `shown` is that of the Message or Card that they saw. With it, the answer counts for no other.
        """
    def seal_expiry(
        self, *, ref_artifact: str | UUID, revision: int, conversation_id: str | UUID | None = None
    ) -> Frame:
        """Seals the end of a card. `revision` is above the card's current one."""
    def seal_push(
        self, frame: Frame, *, preview: str | None = None, to: PublicIdentity | None = None
    ) -> bytes:
        """A push for `frame`, under 3 KB, with its preview and ids readable only through `open`.

        `preview` takes the place of the frame's own, which only a whole card has. With `Recipients`,
        `to` names the one device that it is for; other sealers' pushes open on every device.
        """
    def open(self, data: bytes | bytearray | memoryview | str) -> Message:
        """Authenticates, decrypts and checks a frame or a push of this conversation."""
    def _seal_whole(
        self,
        card: Checked,
        artifact_id: str | None,
        revision: int,
        expires_at: int,
        title: str | None,
        summary: str | None,
        forwardable: bool,
        now: float,
    ) -> Frame: ...
    def _seal_step(self, artifact_id: str, revision: int, change: dict[str, Any]) -> Frame: ...
    def _seal_end(self, artifact_id: str, revision: int, expires_at: int | None) -> Frame: ...
    def _same_conversation(self, conversation_id: object) -> None: ...
    def _open(self, header: Header) -> Message: ...

def expiry_of(ttl: object, expires_at: object, now: float, limits: Limits) -> int: ...
