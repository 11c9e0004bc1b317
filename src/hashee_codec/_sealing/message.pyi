from typing import Any, final

from hashee_codec._artifact.card import Decoded
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header

@final
class Message(Decoded):
    """An opened, checked frame. What does not apply to its `type` is None, or False.

    "artifact" has `artifact`, `title`, `summary`, `preview` and `forwardable`. "artifact_update" has
    `change`, and if that is a whole card, the same as "artifact". "artifact_response" has
    `ref_action` and `values`. "push" has `preview`.
    """

    @property
    def header(self) -> Header: ...
    @property
    def change(self) -> Any: ...
    @property
    def ref_action(self) -> str | None: ...
    @property
    def values(self) -> Any: ...
    @property
    def sequence(self) -> int:
        """Orders the answers of one device."""
    @property
    def type(self) -> str: ...
    @property
    def conversation_id(self) -> str: ...
    @property
    def sender_id(self) -> str: ...
    @property
    def artifact_id(self) -> str: ...
    @property
    def ref_artifact(self) -> str:
        """`artifact_id`, by the name that updates and responses have for it."""
    @property
    def revision(self) -> int: ...
    @property
    def based_on_revision(self) -> int | None: ...
    @property
    def expires_at(self) -> int | None: ...
    @property
    def shown(self) -> str | None:
        """The hash of the card that this frame holds whole, or of the one that this answer is to."""
    def to_dict(self) -> dict[str, Any]:
        """A copy of the attributes that apply to this message's type, as plain JSON data."""
    def __reduce__(self) -> tuple[Any, ...]: ...

def shown_hash(
    sender_id: str,
    artifact_id: str,
    revision: int,
    expires_at: int,
    title: str | None,
    summary: str | None,
    data: bytes,
) -> str: ...
def plain_values(values: object, limits: Limits) -> dict[str, Any]: ...
def action_argument(ref_action: object, limits: Limits) -> str: ...
