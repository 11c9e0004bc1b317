"""Builders of payload artifacts, one for each subtype.

A payload may hold fields that the rules do not name: pass them in `data`. `title` and `artifact_id`
stand beside the payload.
"""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from hashee_codec._errors import invalid
from hashee_codec.authoring import _types as t
from hashee_codec.authoring._arguments import given, listed

__all__ = [
    "action",
    "app",
    "approval",
    "field",
    "form",
    "info",
    "media",
    "progress",
    "reply",
    "response",
    "tool_call",
    "tool_response",
]


def _artifact(
    subtype: str, data: Mapping[str, Any] | None, title: str | None, artifact_id: str | None, **fields: Any
) -> Any:
    if data is not None and not isinstance(data, Mapping):
        raise invalid("invalid_argument", "", f"data must be a dict, not {type(data).__name__}")
    payload = given(**fields)
    for name in payload:
        if data and name in data:
            raise invalid("invalid_argument", "", f"{name} is given twice: as a keyword and in data")
    return given(subtype=subtype, payload={**payload, **(data or {})}, title=title, artifact_id=artifact_id)


def action(*, label: str, id: str | None = None, url: str | None = None) -> t.InfoAction:
    """An item of `info`'s actions: a button if it has an `id`, a link if it has a `url`."""
    return cast(t.InfoAction, given(label=label, id=id, url=url))


def field(
    *,
    id: str,
    label: str | None = None,
    type: str | None = None,
    required: bool | None = None,
    options: Iterable[str | t.Option] | None = None,
    min: str | float | None = None,
    max: str | float | None = None,
) -> t.FormField:
    """An item of `form`'s fields. A select or radio needs `options`; a number or date may have bounds."""
    options = None if options is None else listed("options", options)
    fields = given(id=id, label=label, type=type, required=required, options=options, min=min, max=max)
    return cast(t.FormField, fields)


def info(
    *,
    body: str | None = None,
    icon: str | None = None,
    actions: Iterable[t.InfoAction] | None = None,
    data: Mapping[str, Any] | None = None,
    title: str | None = None,
    artifact_id: str | None = None,
) -> t.InfoArtifact:
    """A notice."""
    actions = None if actions is None else listed("actions", actions)
    artifact = _artifact("info", data, title, artifact_id, body=body, icon=icon, actions=actions)
    return cast(t.InfoArtifact, artifact)


def progress(
    *,
    percent: float | None = None,
    status: str | None = None,
    eta_s: float | None = None,
    data: Mapping[str, Any] | None = None,
    title: str | None = None,
    artifact_id: str | None = None,
) -> t.ProgressArtifact:
    """A progress bar. `percent` runs from 0 to 100."""
    artifact = _artifact("progress", data, title, artifact_id, percent=percent, status=status, eta_s=eta_s)
    return cast(t.ProgressArtifact, artifact)


def form(
    *,
    fields: Iterable[t.FormField] | None = None,
    data: Mapping[str, Any] | None = None,
    title: str | None = None,
    artifact_id: str | None = None,
) -> t.FormArtifact:
    """Asks for values."""
    fields = None if fields is None else listed("fields", fields)
    artifact = _artifact("form", data, title, artifact_id, fields=fields)
    return cast(t.FormArtifact, artifact)


def tool_call(
    *,
    call_id: str | None = None,
    tool_name: str | None = None,
    arguments: Any = None,
    permission_scope: str | None = None,
    timeout_ms: float | None = None,
    data: Mapping[str, Any] | None = None,
    title: str | None = None,
    artifact_id: str | None = None,
) -> t.ToolCallArtifact:
    """Asks leave to run a tool."""
    artifact = _artifact(
        "tool_call",
        data,
        title,
        artifact_id,
        call_id=call_id,
        tool_name=tool_name,
        arguments=arguments,
        permission_scope=permission_scope,
        timeout_ms=timeout_ms,
    )
    return cast(t.ToolCallArtifact, artifact)


def app(
    *,
    ui: str,
    data: Mapping[str, Any] | None = None,
    title: str | None = None,
    artifact_id: str | None = None,
) -> t.AppArtifact:
    """A small application. `ui` picks the renderer, and `data` is what that reads."""
    return cast(t.AppArtifact, _artifact("app", data, title, artifact_id, ui=ui))


def reply(
    *, data: Mapping[str, Any] | None = None, title: str | None = None, artifact_id: str | None = None
) -> t.OpenArtifact:
    """A reply."""
    return cast(t.OpenArtifact, _artifact("reply", data, title, artifact_id))


def response(
    *, data: Mapping[str, Any] | None = None, title: str | None = None, artifact_id: str | None = None
) -> t.OpenArtifact:
    """A response."""
    return cast(t.OpenArtifact, _artifact("response", data, title, artifact_id))


def tool_response(
    *, data: Mapping[str, Any] | None = None, title: str | None = None, artifact_id: str | None = None
) -> t.OpenArtifact:
    """A tool's result."""
    return cast(t.OpenArtifact, _artifact("tool_response", data, title, artifact_id))


def approval(
    *, data: Mapping[str, Any] | None = None, title: str | None = None, artifact_id: str | None = None
) -> t.OpenArtifact:
    """Asks for approval."""
    return cast(t.OpenArtifact, _artifact("approval", data, title, artifact_id))


def media(
    *, data: Mapping[str, Any] | None = None, title: str | None = None, artifact_id: str | None = None
) -> t.OpenArtifact:
    """Media."""
    return cast(t.OpenArtifact, _artifact("media", data, title, artifact_id))
