"""The peers' checks of an artifact: one with msgspec, and one by hand.

Both check types, required fields, choices, ranges, counts, unique keys and the shape of rows. Neither
looks for NaN, integers that lose digits, lone surrogates, misspelled fields or deep nesting, and
neither looks inside a payload's unknown fields.
"""

from itertools import chain
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

Name = Annotated[str, Meta(min_length=1)]
Percent = Annotated[float, Meta(ge=0, le=100)]
Cell = str | int | float | bool | None
IMAGE_URLS = ("https://", "data:image/png;", "data:image/jpeg;", "data:image/gif;", "data:image/webp;")


class Quick(msgspec.Struct, gc=False, kw_only=True):
    pass


class Block(Quick, tag_field="tag", tag=str.lower):
    key: Name | None = None


class Input(Block, kw_only=True):
    key: Name
    label: str
    variant: Literal["text", "textarea", "number", "date"] | None = None
    required: bool | None = None
    value: str | float | None = None
    placeholder: str | None = None
    min: str | float | None = None
    max: str | float | None = None


class Option(Quick, kw_only=True):
    value: str | float | bool
    label: str | None = None


class Select(Block, kw_only=True):
    key: Name
    options: list[str | Option]
    label: str | None = None
    variant: Literal["dropdown", "radio"] | None = None
    required: bool | None = None
    value: Cell = None


class Checkbox(Block, kw_only=True):
    key: Name
    label: str
    required: bool | None = None
    value: bool | None = None


class Action(Block, kw_only=True):
    key: Name
    label: str
    variant: Literal["primary", "secondary", "danger"] | None = None


class Text(Block, kw_only=True):
    content: str


class Status(Block, kw_only=True):
    key: Name
    state: Name | None = None
    label: str | None = None
    progress: Percent | None = None


class Table(Block, kw_only=True):
    key: Name
    columns: list[str]
    rows: list[list[Cell] | dict[str, Cell]]


class LooseTable(Table, tag="table", kw_only=True):
    """A union in msgspec cannot hold dates and Decimals beside strings, so these cells go unchecked."""

    rows: list


class Code(Block, kw_only=True):
    content: str
    language: str | None = None


class Image(Block, kw_only=True):
    url: str | None = None
    attachment_id: Name | None = None
    alt: str | None = None


class Divider(Block):
    pass


def block_artifact(table):
    block = Input | Select | Checkbox | Action | Text | Status | table | Code | Image | Divider
    fields = [
        ("a2h", Literal["0.3"]),
        ("subtype", Literal["form", "status", "result", "error", "table", "code"]),
        ("blocks", Annotated[list[block], Meta(max_length=16)]),
    ]
    return msgspec.defstruct("BlockArtifact", fields, gc=False)


class App(Quick, kw_only=True):
    ui: Annotated[str, Meta(min_length=1, max_length=64)]


class ToolCall(Quick):
    call_id: str | None = None
    tool_name: str | None = None
    arguments: Any = None
    permission_scope: str | None = None
    timeout_ms: Annotated[float, Meta(ge=0)] | None = None


class InfoAction(Quick):
    label: str
    id: Name | None = None
    url: str | None = None


class Info(Quick):
    body: str | None = None
    icon: str | None = None
    actions: list[InfoAction] | None = None


class Progress(Quick):
    percent: Percent | None = None
    status: Name | None = None
    eta_s: Annotated[float, Meta(ge=0)] | None = None


def payload_artifact(payload):
    fields = [("payload", payload), ("artifact_id", Name | None, None), ("title", str | None, None)]
    return msgspec.defstruct("PayloadArtifact", fields, gc=False)


BLOCKS, LOOSE_BLOCKS = block_artifact(Table), block_artifact(LooseTable)
TIMED = {"app": App, "tool_call": ToolCall, "info": Info, "progress": Progress, "tool_response": Quick}
PAYLOADS = {subtype: payload_artifact(payload) for subtype, payload in TIMED.items()}


def check_rows(columns, rows):
    if rows and type(rows[0]) is dict:
        if not all(map(set(columns).issuperset, rows)):
            raise ValueError("unknown column")
    elif rows and set(map(len, rows)) != {len(columns)}:
        raise ValueError("wrong row length")


def schema_of(artifact, blocks=BLOCKS):
    return blocks if "blocks" in artifact else PAYLOADS[artifact["subtype"]]


def with_msgspec(artifact, blocks=BLOCKS, convert=msgspec.convert):
    if "blocks" not in artifact:
        convert(artifact, PAYLOADS[artifact["subtype"]])
        return
    keys = set()
    for block in convert(artifact, blocks).blocks:
        key, kind = block.key, type(block)
        if key is not None:
            if key in keys:
                raise ValueError("repeated key")
            keys.add(key)
        if kind is Table or kind is LooseTable:
            check_rows(block.columns, block.rows)
        elif kind is Image and not (block.url.startswith(IMAGE_URLS) if block.url else block.attachment_id):
            raise ValueError("bad image")


def check_typed(blocks):
    """What is left to check in blocks that a typed Decoder has read."""
    keys = [block.key for block in blocks if block.key is not None]
    if len(set(keys)) != len(keys):
        raise ValueError("repeated key")
    for block in blocks:
        if type(block) is Table:
            check_rows(block.columns, block.rows)


def with_msgspec_loosely(artifact):
    with_msgspec(artifact, LOOSE_BLOCKS)


TEXT, FLAG, NUMBER, ARRAY = (str,), (bool,), (int, float), (list,)
CONTAINERS = frozenset([list, dict, tuple])
FIELDS = {  # tag: (required fields, types, variants)
    "input": (
        ("key", "label"),
        {"label": TEXT, "required": FLAG, "placeholder": TEXT},
        {"text", "textarea", "number", "date"},
    ),
    "select": (
        ("key", "options"),
        {"options": ARRAY, "label": TEXT, "required": FLAG},
        {"dropdown", "radio"},
    ),
    "checkbox": (("key", "label"), {"label": TEXT, "required": FLAG, "value": FLAG}, ()),
    "action": (("key", "label"), {"label": TEXT}, {"primary", "secondary", "danger"}),
    "text": (("content",), {"content": TEXT}, ()),
    "status": (("key",), {"state": TEXT, "label": TEXT, "progress": NUMBER}, ()),
    "table": (("key", "columns", "rows"), {"columns": ARRAY, "rows": ARRAY}, ()),
    "code": (("content",), {"content": TEXT, "language": TEXT}, ()),
    "image": ((), {"url": TEXT, "attachment_id": TEXT, "alt": TEXT}, ()),
    "divider": ((), {}, ()),
}
SUBTYPES = frozenset(["form", "status", "result", "error", "table", "code"])


def by_hand(artifact):
    if "blocks" not in artifact:
        payload = artifact["payload"]
        if artifact["subtype"] not in PAYLOADS or type(payload) is not dict:
            raise ValueError("bad payload")
        if artifact["subtype"] == "app" and not (type(payload["ui"]) is str and 0 < len(payload["ui"]) <= 64):
            raise ValueError("bad ui")
        return
    if artifact["a2h"] != "0.3" or artifact["subtype"] not in SUBTYPES or len(artifact["blocks"]) > 16:
        raise ValueError("bad artifact")
    keys = set()
    for block in artifact["blocks"]:
        tag = block["tag"]
        required, types, variants = FIELDS[tag]
        for name in required:
            if name not in block:
                raise ValueError("missing field")
        for name, value in block.items():
            if name in types and type(value) not in types[name]:
                raise ValueError("wrong type")
        if "key" in block:
            key = block["key"]
            if type(key) is not str or not key or key in keys:
                raise ValueError("bad key")
            keys.add(key)
        if "variant" in block and block["variant"] not in variants:
            raise ValueError("bad variant")
        if tag == "status" and not 0 <= block.get("progress", 0) <= 100:
            raise ValueError("bad progress")
        if tag == "image" and not block.get("url", "https://").startswith(IMAGE_URLS):
            raise ValueError("bad image")
        if tag == "table":
            rows = block["rows"]
            check_rows(block["columns"], rows)
            cells = chain.from_iterable(map(dict.values, rows) if rows and type(rows[0]) is dict else rows)
            if not CONTAINERS.isdisjoint(map(type, cells)):
                raise ValueError("bad cell")
