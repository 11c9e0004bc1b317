"""A form card from a JSON Schema, a pydantic model or a dataclass."""

from collections.abc import Collection, Mapping, Set
from typing import Any

from hashee_codec import Limits, dumps, loads, validate
from hashee_codec._errors import Report, invalid, pointer
from hashee_codec.authoring._arguments import listed
from hashee_codec.authoring._blocks import action, form_card, status, text
from hashee_codec.authoring._forms.fields import Fields, dict_argument
from hashee_codec.authoring._forms.questions import Question
from hashee_codec.authoring._forms.resolve import Unsupported, free_key
from hashee_codec.authoring._types import Block, BlockArtifact


def form_from(
    schema: Mapping[str, Any] | type,
    *,
    intro: str | None = None,
    submit: str = "Submit",
    cancel: str | None = None,
    values: Mapping[str, Any] | None = None,
    feedback: Mapping[str, str] | None = None,
    exclude: Collection[str] = (),
    strict: bool = False,
    limits: Limits | None = None,
) -> BlockArtifact:
    """A checked form card that asks for each field of `schema`, and whose answers `read_form` reads.

    `intro` is text above the fields, and `submit` and `cancel` are the buttons' labels. `values` fills
    fields in, and `feedback`, from an `AnswerError`, says what was wrong with them. Every field that no
    block can ask for is named in one ValidationError; leave those out with `exclude`. `strict` also names
    each field with a rule that the card cannot enforce, such as a pattern.
    """
    left_out = set(listed("exclude", exclude))
    fields = Fields(schema)
    if not left_out <= fields.schemas.keys():
        raise invalid("invalid_argument", "", "exclude names a field that the schema does not have")
    known = {} if values is None else dict_argument("values", values)
    remarks = {} if feedback is None else dict_argument("feedback", feedback)
    asking: list[Block] = []
    report = Report()
    for name in fields.schemas:
        try:
            if name in left_out or fields.is_skipped(name):
                continue
            question = fields.question(name)
            if strict and question.rules:
                raise Unsupported(f"a card cannot insist on {question.rules[0].wanted}")
            asking += _exact(question.blocks(_start(question, known), remarks.pop(name, None)))
        except Unsupported as reason:
            advice = f"no block can ask for this field: {reason}; change it, or pass it in exclude="
            report.add("unsupported_field", pointer("/properties", str(name)), advice)
    if report.problems:
        raise report.error()
    blocks: list[Block] = [] if intro is None else [text(content=intro)]
    if remarks:  # not in a text block, where what the person typed would be read as Markdown
        label = "; ".join(map(str, remarks.values()))
        blocks.append(status(key=free_key("feedback", fields.schemas), state="error", label=label))
    blocks += [*asking, action(key=free_key("submit", fields.schemas), label=submit, variant="primary")]
    if cancel is not None:
        blocks.append(action(key=free_key("cancel", fields.schemas), label=cancel, variant="secondary"))
    card = form_card(blocks=blocks)
    validate(card, limits=limits)
    return card


def _start(question: Question, known: dict[str, Any]) -> Any:
    """The values that bear on one question, as JSON has them."""
    own = {key: known[key] for key in (question.name, *question.boxes) if key in known}
    return loads(dumps({key: list(held) if isinstance(held, Set) else held for key, held in own.items()}))


def _exact(blocks: list[Block]) -> list[Block]:
    """Names the field itself, where `validate` would name only a place in the card."""
    try:
        dumps(blocks)
    except ValueError:
        raise Unsupported("its choices, bounds or default cannot be written exactly in JSON") from None
    return blocks
