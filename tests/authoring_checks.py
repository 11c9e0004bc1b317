"""What several tests of `authoring` share."""

import pytest

import hashee_codec as hc
from hashee_codec import authoring as ui

KEY = hc.Key.generate()


def received(card, values, action="submit"):
    """`values` as `Outbox.receive` returns them."""
    outbox = hc.Outbox(hc.Codec(KEY, conversation_id="c", sender_id="agent"))
    person = hc.Codec(KEY, conversation_id="c", sender_id="person")
    sent = outbox.send(card)
    answer = person.seal_response(ref_artifact=sent.artifact_id, revision=0, ref_action=action, values=values)
    return outbox.receive(answer.data).values


def schema_of(field, required=True, **root):
    return {"type": "object", "properties": {"f": field}, "required": ["f"] if required else [], **root}


def block_of(field, required=True, **root):
    block = ui.form_from(schema_of(field, required, **root))["blocks"][0]
    return {
        name: value for name, value in block.items() if (name, value) not in [("key", "f"), ("label", "F")]
    }


def paths(call, *args, **options):
    with pytest.raises(hc.ValidationError) as caught:
        call(*args, **options)
    return [problem.path for problem in caught.value.problems]


def grid(data, **options):
    table = ui.table_from(data, **options)
    hc.validate(ui.table_card(blocks=[table]), strict=True)
    return [table["columns"], *table["rows"]]
