"""What an opened frame holds, and the checks that its plaintext is well-formed and agrees with its header."""

from __future__ import annotations

import hashlib
import re
from typing import Any

import cython

from hashee_codec._artifact.checker import Checker
from hashee_codec._artifact.envelope import Decoded
from hashee_codec._errors import OpenError, ValidationError, invalid
from hashee_codec._json.scan import Scan
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header

if not cython.compiled:
    from hashee_codec._artifact.change import change_kind, check_change
    from hashee_codec._artifact.checker import own_id
    from hashee_codec._artifact.envelope import read_envelope, text_argument
    from hashee_codec._json.read import check_exactly, parse
    from hashee_codec._json.write import canonical_own, make_plain
    from hashee_codec._sealing.ids import count_argument, id_argument


class Message(Decoded):
    """An opened, checked frame. What does not apply to its `type` is None, or False.

    "artifact" has `artifact`, `title`, `summary`, `preview` and `forwardable`. "artifact_update" has
    `change`, and if that is a whole artifact, the same as "artifact". "artifact_response" has
    `ref_action` and `values`. "push" has `preview`.
    """

    header: Header
    change: Any
    ref_action: str | None
    values: Any
    answered: Any
    sequence: cython.longlong
    """Orders one sender's responses, so that old replay records can be dropped."""

    def __init__(self) -> None:
        raise TypeError("a Message comes from Codec.open()")

    @property
    def type(self) -> str:
        return self.header.type

    @property
    def conversation_id(self) -> str:
        return self.header.conversation_id

    @property
    def sender_id(self) -> str:
        return self.header.sender_id

    @property
    def artifact_id(self) -> str:
        return self.header.artifact_id

    @property
    def ref_artifact(self) -> str:
        """`artifact_id`, by the name that updates and responses have for it."""
        return self.header.artifact_id

    @property
    def revision(self) -> int:
        return self.header.revision

    @property
    def based_on_revision(self) -> int | None:
        return self.header.based_on_revision

    @property
    def expires_at(self) -> int | None:
        return self.header.expires_at

    @property
    def shown(self) -> str | None:
        """The hash of the card that this frame holds whole, or that this response answers."""
        if self.artifact is None or self.header.expires_at is None:
            return self.answered  # type: ignore[no-any-return]
        about = self.sender_id, self.artifact_id, self.revision, self.header.expires_at
        return shown_hash(*about, self.title, self.summary, canonical_own(self.artifact))

    def __repr__(self) -> str:
        return f"<Message {self.type} {self.artifact_id!r} revision {self.revision} from {self.sender_id!r}>"


def shown_hash(
    sender_id: Any, artifact_id: Any, revision: Any, expires_at: Any, title: Any, summary: Any, data: bytes
) -> str:
    start = canonical_own(
        ["hashee-codec/1", "shown", sender_id, artifact_id, revision, expires_at, title, summary]
    )
    return hashlib.sha256(start[:-1] + b"," + data + b"]").hexdigest()


def shown_argument(shown: Any) -> Any:
    if shown is not None and (type(shown) is not str or not re.fullmatch("[0-9a-f]{64}", shown)):
        raise invalid("invalid_argument", "", "shown must be 64 lowercase hex digits")
    return shown


def read_message(header: Header, plaintext: bytes, limits: Limits) -> Message:
    message: Message = Message.__new__(Message)
    message.header = header
    try:
        _read(message, header, plaintext, limits)
        return message
    except ValidationError as error:
        reason = str(error)
    raise OpenError("invalid_content", f"this frame is authentic, but what it holds is not valid: {reason}")


@cython.cfunc
@cython.exceptval(-1)
def _read(message: Message, header: Header, plaintext: bytes, limits: Limits) -> cython.int:
    content: Any = parse(plaintext)
    if header.subtype is not None:
        return _read_card(message, header, content, plaintext, limits)
    scan: Scan = Scan.__new__(Scan)
    depth: cython.Py_ssize_t = limits.max_depth + (3 if header.type == "artifact_update" else 1)
    make_plain(scan, content, None, "the content", 4 * limits.max_frame_bytes, depth)
    if scan.beyond_64_bits:
        check_exactly(plaintext, depth)
    if type(content) is not dict:
        raise invalid("wrong_type", "", "expected an object")
    if header.type == "artifact_update":
        kind: str = change_kind(content)
        check_change(kind, content[kind], f"/{kind}")
        if kind == "artifact" and "subtype" in content[kind]:
            raise _disagrees("subtype")
        if kind == "patch" and header.based_on_revision is None:
            raise _disagrees("based_on_revision")
        message.change = content
    elif header.type == "artifact_response":
        message.ref_action = action_argument(content.get("ref_action"), limits)
        message.sequence = count_argument("sequence", content.get("sequence"))
        message.answered = shown_argument(content.get("shown"))
        message.values = content.get("values")
        if type(message.values) is not dict:
            raise invalid("wrong_type", "/values", "expected an object")
    elif header.type == "push":
        _read_push(message, header, content, limits)
    return 0


def action_argument(ref_action: Any, limits: Limits) -> str:
    text: str | None = text_argument("ref_action", ref_action, limits)
    if not text:
        raise invalid("invalid_argument", "", "ref_action must be a non-empty string")
    return text


@cython.cfunc
@cython.exceptval(-1)
def _read_card(
    message: Message, header: Header, content: Any, plaintext: bytes, limits: Limits
) -> cython.int:
    checker: Checker = read_envelope(message, content, plaintext, limits)
    if header.subtype != checker.subtype:
        raise _disagrees("subtype")
    if (header.forwardable is True) != message.forwardable:
        raise _disagrees("forwardable")
    if own_id(checker) not in (None, header.artifact_id):
        raise _disagrees("artifact_id")
    if header.type == "artifact_update":
        message.change = {"artifact": message.artifact}
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _read_push(message: Message, header: Header, content: Any, limits: Limits) -> cython.int:
    sender_id: str = id_argument("sender_id", content.get("sender_id"))
    if header.signer is not None and header.sender_id != sender_id:  # the signer's, put there by the sealer
        raise _disagrees("sender_id")
    if header.conversation_id != content.get("conversation_id"):
        raise _disagrees("conversation_id")
    header.sender_id = sender_id
    header.artifact_id = id_argument("artifact_id", content.get("artifact_id"))
    header.revision = count_argument("revision", content.get("revision"))
    message.sent_preview = text_argument("preview", content.get("preview"), limits) or ""
    return 0


@cython.cfunc
def _disagrees(name: str) -> Any:
    return invalid("header_mismatch", "", f'the header\'s "{name}" disagrees with it')
