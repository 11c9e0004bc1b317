"""The rule table as types. A test keeps the two in step."""

import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, Required, TypeAlias

# Before Python 3.12, pydantic takes only the TypedDict of typing_extensions, which it installs.
if TYPE_CHECKING or sys.version_info >= (3, 12) or not find_spec("typing_extensions"):
    from typing import TypedDict
else:
    from typing_extensions import TypedDict

# With int, which pydantic would otherwise round to a float.
Number: TypeAlias = int | float
Scalar: TypeAlias = str | Number | bool
Cell: TypeAlias = Scalar | None
Row: TypeAlias = Sequence[Cell] | Mapping[str, Cell]

InputVariant: TypeAlias = Literal["text", "textarea", "number", "date"]
SelectVariant: TypeAlias = Literal["dropdown", "radio"]
ActionVariant: TypeAlias = Literal["primary", "secondary", "danger"]
BlockSubtype: TypeAlias = Literal["form", "status", "result", "error", "table", "code"]


class _Object(TypedDict):
    pass


# pydantic then neither drops an unknown field nor converts a value, so `validate` sees what was sent.
_Object.__pydantic_config__ = {"extra": "allow", "strict": True}  # type: ignore[attr-defined]


class Option(_Object, total=False):
    value: Required[Scalar]
    label: str | None


class InputBlock(_Object, total=False):
    tag: Required[Literal["input"]]
    key: Required[str]
    label: Required[str]
    variant: InputVariant | None
    required: bool | None
    value: str | Number | None
    placeholder: str | None
    min: str | Number | None
    max: str | Number | None


class SelectBlock(_Object, total=False):
    tag: Required[Literal["select"]]
    key: Required[str]
    options: Required[list[str | Option]]
    label: str | None
    variant: SelectVariant | None
    required: bool | None
    value: Scalar | None


class CheckboxBlock(_Object, total=False):
    tag: Required[Literal["checkbox"]]
    key: Required[str]
    label: Required[str]
    required: bool | None
    value: bool | None


class ActionBlock(_Object, total=False):
    tag: Required[Literal["action"]]
    key: Required[str]
    label: Required[str]
    variant: ActionVariant | None


class TextBlock(_Object, total=False):
    tag: Required[Literal["text"]]
    key: str | None
    content: Required[str]


class StatusBlock(_Object, total=False):
    tag: Required[Literal["status"]]
    key: Required[str]
    state: str | None
    label: str | None
    progress: Number | None


class TableBlock(_Object, total=False):
    tag: Required[Literal["table"]]
    key: Required[str]
    columns: Required[list[str]]
    rows: Required[list[Row]]


class CodeBlock(_Object, total=False):
    tag: Required[Literal["code"]]
    key: str | None
    content: Required[str]
    language: str | None


class ImageBlock(_Object, total=False):
    tag: Required[Literal["image"]]
    key: str | None
    url: str | None
    attachment_id: str | None
    alt: str | None


class DividerBlock(_Object, total=False):
    tag: Required[Literal["divider"]]
    key: str | None


Block: TypeAlias = (
    InputBlock
    | SelectBlock
    | CheckboxBlock
    | ActionBlock
    | TextBlock
    | StatusBlock
    | TableBlock
    | CodeBlock
    | ImageBlock
    | DividerBlock
)


class BlockArtifact(_Object):
    a2h: Literal["0.3"]
    subtype: BlockSubtype
    blocks: list[Block]


class InfoAction(_Object, total=False):
    label: Required[str]
    id: str | None
    url: str | None


class FormField(_Object, total=False):
    id: Required[str]
    label: str | None
    type: str | None
    required: bool | None
    options: list[str | Option] | None
    min: str | Number | None
    max: str | Number | None


class InfoPayload(_Object, total=False):
    body: str | None
    icon: str | None
    actions: list[InfoAction] | None


class ProgressPayload(_Object, total=False):
    percent: Number | None
    status: str | None
    eta_s: Number | None


class FormPayload(_Object, total=False):
    fields: list[FormField] | None


class ToolCallPayload(_Object, total=False):
    call_id: str | None
    tool_name: str | None
    arguments: Any
    permission_scope: str | None
    timeout_ms: Number | None


class _Named(_Object, total=False):
    artifact_id: str | None
    title: str | None


class InfoArtifact(_Named):
    subtype: Literal["info"]
    payload: InfoPayload


class ProgressArtifact(_Named):
    subtype: Literal["progress"]
    payload: ProgressPayload


class FormArtifact(_Named):
    subtype: Literal["form"]
    payload: FormPayload


class ToolCallArtifact(_Named):
    subtype: Literal["tool_call"]
    payload: ToolCallPayload


class AppArtifact(_Named):
    subtype: Literal["app"]
    # "ui" and whatever that renderer reads: a TypedDict cannot leave room for the rest.
    payload: dict[str, Any]


class OpenArtifact(_Named):
    """A subtype whose payload is any object."""

    subtype: Literal["reply", "response", "tool_response", "approval", "media"]
    payload: dict[str, Any]


PayloadArtifact: TypeAlias = (
    InfoArtifact | ProgressArtifact | FormArtifact | ToolCallArtifact | AppArtifact | OpenArtifact
)
Artifact: TypeAlias = BlockArtifact | PayloadArtifact


class SendOptions(TypedDict):
    """Keywords for `Outbox.send` and `Codec.seal_artifact`."""

    artifact: Artifact
    title: str | None
    summary: str | None
