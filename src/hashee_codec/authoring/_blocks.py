"""Builders of blocks and block cards. They give plain dicts, which are checked when they are sent."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, cast

from hashee_codec._artifact.rules import A2H_VERSION
from hashee_codec.authoring import _types as t
from hashee_codec.authoring._arguments import given, listed

# Not `Block`: mypy infers a looser type than that for a list of different blocks, or for a plain dict.


def input(
    *,
    key: str,
    label: str,
    variant: t.InputVariant | None = None,
    required: bool | None = None,
    value: str | float | date | None = None,
    placeholder: str | None = None,
    min: str | float | date | None = None,
    max: str | float | date | None = None,
) -> t.InputBlock:
    """A box to type in. `min` and `max` bound a number or a date, and imply that `variant`."""
    if variant is None and (bound := max if min is None else min) is not None:
        variant = "date" if isinstance(bound, (date, str)) else "number"
    block = given(
        tag="input",
        key=key,
        label=label,
        variant=variant,
        required=required,
        value=_spelled(value),
        placeholder=placeholder,
        min=_spelled(min),
        max=_spelled(max),
    )
    return cast(t.InputBlock, block)


def _spelled(value: object) -> object:
    """A date as YYYY-MM-DD. A date input has no use for a datetime's time, and would misread it."""
    return date.isoformat(value) if isinstance(value, date) else value


def option(*, value: t.Scalar, label: str | None = None) -> t.Option:
    """A choice of a `select` whose label differs from its value."""
    return cast(t.Option, given(value=value, label=label))


def select(
    *,
    key: str,
    options: Iterable[str | t.Option],
    label: str | None = None,
    variant: t.SelectVariant | None = None,
    required: bool | None = None,
    value: t.Scalar | None = None,
) -> t.SelectBlock:
    """One choice from a list."""
    block = given(
        tag="select",
        key=key,
        options=listed("options", options),
        label=label,
        variant=variant,
        required=required,
        value=value,
    )
    return cast(t.SelectBlock, block)


def checkbox(
    *, key: str, label: str, required: bool | None = None, value: bool | None = None
) -> t.CheckboxBlock:
    """A box to tick. A `required` one must be ticked."""
    return cast(t.CheckboxBlock, given(tag="checkbox", key=key, label=label, required=required, value=value))


def action(*, key: str, label: str, variant: t.ActionVariant | None = None) -> t.ActionBlock:
    """A button. Its key comes back as the answer's `ref_action`."""
    return cast(t.ActionBlock, given(tag="action", key=key, label=label, variant=variant))


def text(*, content: str, key: str | None = None) -> t.TextBlock:
    """A passage of text, which may hold Markdown."""
    return cast(t.TextBlock, given(tag="text", key=key, content=content))


def status(
    *, key: str, state: str | None = None, label: str | None = None, progress: float | None = None
) -> t.StatusBlock:
    """The state of a job. `progress` runs from 0 to 100."""
    return cast(t.StatusBlock, given(tag="status", key=key, state=state, label=label, progress=progress))


def table(*, key: str, columns: Iterable[str], rows: Iterable[t.Row]) -> t.TableBlock:
    """Rows and columns as they are. `table_from` makes them from other data."""
    return {"tag": "table", "key": key, "columns": listed("columns", columns), "rows": listed("rows", rows)}


def code(*, content: str, language: str | None = None, key: str | None = None) -> t.CodeBlock:
    """Source code or other fixed-width text."""
    return cast(t.CodeBlock, given(tag="code", key=key, content=content, language=language))


def image(
    *,
    url: str | None = None,
    attachment_id: str | None = None,
    alt: str | None = None,
    key: str | None = None,
) -> t.ImageBlock:
    """A picture: give an https or data `url`, or an `attachment_id`."""
    return cast(t.ImageBlock, given(tag="image", key=key, url=url, attachment_id=attachment_id, alt=alt))


def divider(*, key: str | None = None) -> t.DividerBlock:
    """A line between blocks."""
    return cast(t.DividerBlock, given(tag="divider", key=key))


def _card(subtype: t.BlockSubtype, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    return cast(t.BlockArtifact, {"a2h": A2H_VERSION, "subtype": subtype, "blocks": listed("blocks", blocks)})


def form_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that asks for values."""
    return _card("form", blocks)


def status_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that shows how a job is going."""
    return _card("status", blocks)


def result_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that shows an outcome."""
    return _card("result", blocks)


def error_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that reports a failure."""
    return _card("error", blocks)


def table_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that shows data."""
    return _card("table", blocks)


def code_card(*, blocks: Iterable[Mapping[str, Any]]) -> t.BlockArtifact:
    """A card that shows code."""
    return _card("code", blocks)
