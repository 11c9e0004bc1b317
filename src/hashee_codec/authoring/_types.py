"""The rule table as types. A test keeps the two in step."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypeAlias, TypedDict

Scalar: TypeAlias = str | float | bool
Cell: TypeAlias = Scalar | None
Row: TypeAlias = Sequence[Cell] | Mapping[str, Cell]

InputVariant: TypeAlias = Literal["text", "textarea", "number", "date"]
SelectVariant: TypeAlias = Literal["dropdown", "radio"]
ActionVariant: TypeAlias = Literal["primary", "secondary", "danger"]
BlockSubtype: TypeAlias = Literal["form", "status", "result", "error", "table", "code"]


class Option(TypedDict, total=False):
    value: Required[Scalar]
    label: str | None


class InputBlock(TypedDict, total=False):
    tag: Required[Literal["input"]]
    key: Required[str]
    label: Required[str]
    variant: InputVariant | None
    required: bool | None
    value: str | float | None
    placeholder: str | None
    min: str | float | None
    max: str | float | None


class SelectBlock(TypedDict, total=False):
    tag: Required[Literal["select"]]
    key: Required[str]
    options: Required[list[str | Option]]
    label: str | None
    variant: SelectVariant | None
    required: bool | None
    value: Scalar | None


class CheckboxBlock(TypedDict, total=False):
    tag: Required[Literal["checkbox"]]
    key: Required[str]
    label: Required[str]
    required: bool | None
    value: bool | None


class ActionBlock(TypedDict, total=False):
    tag: Required[Literal["action"]]
    key: Required[str]
    label: Required[str]
    variant: ActionVariant | None


class TextBlock(TypedDict, total=False):
    tag: Required[Literal["text"]]
    key: str | None
    content: Required[str]


class StatusBlock(TypedDict, total=False):
    tag: Required[Literal["status"]]
    key: Required[str]
    state: str | None
    label: str | None
    progress: float | None


class TableBlock(TypedDict, total=False):
    tag: Required[Literal["table"]]
    key: Required[str]
    columns: Required[list[str]]
    rows: Required[list[Row]]


class CodeBlock(TypedDict, total=False):
    tag: Required[Literal["code"]]
    key: str | None
    content: Required[str]
    language: str | None


class ImageBlock(TypedDict, total=False):
    tag: Required[Literal["image"]]
    key: str | None
    url: str | None
    attachment_id: str | None
    alt: str | None


class DividerBlock(TypedDict, total=False):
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


class BlockArtifact(TypedDict):
    a2h: Literal["0.3"]
    subtype: BlockSubtype
    blocks: list[Block]


class InfoAction(TypedDict, total=False):
    label: Required[str]
    id: str | None
    url: str | None


class FormField(TypedDict, total=False):
    id: Required[str]
    label: str | None
    type: str | None
    required: bool | None


class InfoPayload(TypedDict, total=False):
    body: str | None
    icon: str | None
    actions: list[InfoAction] | None


class ProgressPayload(TypedDict, total=False):
    percent: float | None
    status: str | None
    eta_s: float | None


class FormPayload(TypedDict, total=False):
    fields: list[FormField] | None


class ToolCallPayload(TypedDict, total=False):
    call_id: str | None
    tool_name: str | None
    arguments: Any
    permission_scope: str | None
    timeout_ms: float | None


class _Named(TypedDict, total=False):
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
