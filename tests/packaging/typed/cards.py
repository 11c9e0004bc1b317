"""Built cards go wherever a card does, and slips are caught."""

from datetime import date
from typing import Any, assert_type

from pydantic import BaseModel

import hashee_codec as hc
from hashee_codec import authoring as ui


class Order(BaseModel):
    item: str


codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
outbox = hc.Outbox(codec)

sizes = ["S", "M"]
blocks = [ui.input(key="d", label="Day", min=date.today()), ui.select(key="s", options=sizes)]
card = ui.form_card(blocks=[*blocks, {"tag": "divider"}, ui.action(key="go", label="Go", variant="primary")])
literal: ui.Artifact = {"a2h": "0.3", "subtype": "result", "blocks": [{"tag": "text", "content": "Hi"}]}
numbers = [[1, 2], [3, 4]]

codec.seal_artifact(card, title="T")
codec.seal_artifact(literal)
codec.seal_artifact(ui.payload.progress(percent=5))
outbox.update(outbox.send(card).artifact_id, ui.form_card(blocks=blocks))
outbox.send(ui.payload.app(ui="vote_card", data={"options": sizes}))
outbox.send(ui.payload.info(actions=[ui.payload.action(label="Go", id="go")]))
outbox.send(ui.table_card(blocks=[ui.table(key="t", columns=["a", "b"], rows=numbers)]))
outbox.send(ui.paginate(ui.table_from([{"a": 1}]))[0])
outbox.send(ui.form_from(Order))
hc.diff(card, literal)
outbox.send(**ui.send_options("{}"))
outbox.send(ui.result_card(blocks=[ui.image_from(b"", alt="A")]))
assert_type(ui.read_form(Order, {}), Order)
assert_type(ui.read_form({"properties": {}}, {}), dict[str, Any])
for block in card["blocks"]:
    if block["tag"] == "text":
        assert_type(block["content"], str)

ui.select(key="k", options=sizes, lable="x")  # refused: call-arg
ui.input(key="k")  # refused: call-arg
ui.action(key="k", label="Go", variant="primry")  # refused: arg-type
ui.status(key="k", progress="half")  # refused: arg-type
ui.payload.progress(precent=5)  # refused: call-arg
slip: ui.StatusBlock = {"tag": "status", "key": "k", "lable": "x"}  # refused: typeddict-unknown-key
