"""Writes blocks.md from the rule table: `python docs/generate_blocks.py`."""

from pathlib import Path

from hashee_codec import Limits
from hashee_codec._artifact import rules
from hashee_codec._artifact.shape import Kind

PAGE = Path(__file__).with_name("blocks.md")

HOLDS = {
    Kind.TEXT: "string",
    Kind.NAME: "non-empty string",
    Kind.URL: "string",
    Kind.FLAG: "boolean",
    Kind.NUMBER: "number",
    Kind.TEXT_OR_NUMBER: "string or number",
    Kind.SCALAR: "string, number or boolean",
    Kind.ANY: "any value",
    Kind.NUMERAL: "a number, or a string that spells one",
    Kind.DATE: "a date as YYYY-MM-DD",
    Kind.NO_BOUND: "refused, since it would be ignored",
    Kind.ARRAY: "array",
    Kind.TEXTS: "array of strings",
    Kind.LIST: "array of objects",
    Kind.OPTIONS: "array of strings or objects",
    Kind.ROWS: "array of rows",
    Kind.BLOCKS: "array of blocks",
    Kind.PAYLOAD: "object",
}

INTRODUCTION = """\
<!-- Written by docs/generate_blocks.py from src/hashee_codec/_artifact/rules.py. Edit those. -->

# Blocks and payloads

Every field that `validate` knows. A card has `blocks` or a `payload`, never both, and takes at most
{size:,} bytes as canonical JSON. An optional field may be null, which counts as absent. Each block and
subtype has a builder in [`hashee_codec.authoring`](authoring.md), imported here as `ui`.

**Name from** says whose a field's name is. *Hashee* means that Hashee's public docs show it. *This project*
means that those docs name the feature but no field for it, so Hashee's own clients may expect another
name. The input variants `number` and `date`, and the rule on which blocks need a key, are also this
project's.
"""


def holds(field):
    text = ", ".join(f'`"{choice}"`' for choice in field.choices) or HOLDS[field.kind]
    if field.low is not None:
        text += f", {field.low} or more" if field.high is None else f", {field.low} to {field.high}"
    if field.limit:
        unit = "" if field.kind == Kind.BLOCKS else " characters"
        text += f", at most {getattr(Limits(), field.limit)}{unit}"
    return text + ", not empty" * field.filled + ", unique" * field.unique


def cases_of(shape):
    """The further rules that writing applies, by the value of one field."""
    rows = {}
    for word, case in shape.cases.items():
        rule = "; ".join(
            f"`{field.name}`{' (required)' * field.required}: {holds(field)}"
            + (f", at most `{field.at_most}`" if field.at_most else "")
            for field in case.fields
            if field not in shape.fields
        )
        rows.setdefault(rule, []).append("absent" if word is None else f'`"{word}"`')
    return table([f"`{shape.switch}`", "When it is written"], [[", ".join(v), k] for k, v in rows.items()])


def table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def fields_of(shape):
    """The paragraphs on one shape's fields, and on those of its arrays' items."""
    if shape.fields:
        yield table(
            ["Field", "Holds", "Required", "Name from", "Meaning"],
            [
                [
                    f"`{field.name}`",
                    f'`"{shape.name}"`' if field.name == "tag" else holds(field),
                    "yes" if field.required else "",
                    "this project" if field.ours else "Hashee",
                    field.doc,
                ]
                for field in shape.fields
            ],
        )
    if shape.cases:
        yield cases_of(shape)
    if shape.one_of:
        yield f"Give {' or '.join(f'`{name}`' for name in shape.one_of)}."
    for field in shape.fields:
        if field.kind == Kind.URL:
            starts = dict.fromkeys(start.rstrip(";,") for start in field.starts)
            yield f"`{field.name}` starts, in any letter case, with one of `{'`, `'.join(starts)}`."
        if field.of:
            yield f"An object in `{field.name}`: {field.of.doc[0].lower()}{field.of.doc[1:]}"
            yield from fields_of(field.of)


def paragraphs():
    yield INTRODUCTION.format(size=Limits().max_artifact_bytes).rstrip()
    yield f"## Block cards\n\n{rules.BLOCK_ARTIFACT.doc}"
    yield from fields_of(rules.BLOCK_ARTIFACT)
    yield table(
        ["Subtype", "Meaning", "Builder"],
        [[f"`{name}`", shape.doc, f"`ui.{name}_card`"] for name, shape in rules.BLOCK_SUBTYPES.items()],
    )
    for name, shape in rules.BLOCKS.items():
        yield f"### `{name}` block\n\n{shape.doc} Builder: `ui.{name}`."
        yield from fields_of(shape)
    yield f"## Payload cards\n\n{rules.PAYLOAD_ARTIFACT.doc} A payload may also hold any other field."
    yield from fields_of(rules.PAYLOAD_ARTIFACT)
    for name, shape in rules.PAYLOADS.items():
        yield f"### `{name}` payload\n\n{shape.doc} Builder: `ui.payload.{name}`."
        yield from fields_of(shape)


def page():
    return "\n\n".join(paragraphs()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
