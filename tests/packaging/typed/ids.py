"""Every id may be a UUID."""

from uuid import uuid4

import hashee_codec as hc
from hashee_codec.agent import Agent

card = {"subtype": "info", "payload": {"body": "Hello"}}
room, sender, card_id = uuid4(), uuid4(), uuid4()

me = hc.Identity.generate(sender)
group = hc.Group(me, [me.public], admin=sender, conversation_id=room)
codec = hc.Codec(group, conversation_id=room, sender_id=sender)
codec.seal_artifact(card, artifact_id=card_id, conversation_id=room)
codec.seal_update(ref_artifact=card_id, revision=1, artifact=card)
codec.seal_response(ref_artifact=card_id, ref_action="go")
codec.seal_expiry(ref_artifact=card_id, revision=2)

outbox, inbox, ledger = hc.Outbox(codec), hc.Inbox(codec), hc.Ledger()
frame = outbox.send(card, artifact_id=card_id, responders=[sender], conversation_id=room)
inbox.receive(frame.data)
inbox.respond(card_id, "go")
inbox.card(card_id)
inbox.export(card_id)
inbox.drop_sender(sender)
ledger.admit(hc.inspect(frame.data), sender_id=sender, conversation_id=room)
ledger.export(conversation_id=room, artifact_id=card_id)
ledger.drop_sender(sender, conversation_id=room)
outbox.update(card_id, card)
outbox.stage(card_id, card)
outbox.resend(card_id)
outbox.card(card_id)
outbox.answers(card_id)
outbox.export(card_id)
outbox.updates_left(card_id)
outbox.rollover(card_id)
outbox.expire(outbox.latest_id(card_id))


async def main(agent: Agent) -> None:
    await agent.send_artifact(card, artifact_id=card_id, responders=[sender], conversation_id=room)
    await agent.update_artifact(card_id, card, conversation_id=room)
    await agent.expire_artifact(card_id, conversation_id=room)
