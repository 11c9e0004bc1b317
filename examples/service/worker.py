"""One worker of an agent that pays invoices once they are approved. Run as many as you like."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import hashee_codec as hc
from hashee_codec.agent import Agent, Event, HttpTransport
from hashee_codec.authoring import payload
from hashee_codec.store import SQLiteStore

DATA = Path(os.environ["DATA"])
INVOICES = {"invoice-1": 120, "invoice-2": 75, "invoice-3": 4000, "invoice-4": 18}


def pay(event: Event) -> None:
    """An answer that comes again after a crash has the same id, so it pays only once."""
    with closing(sqlite3.connect(DATA / "bank.db", timeout=30)) as bank, bank:
        bank.execute("CREATE TABLE IF NOT EXISTS payments (answer TEXT PRIMARY KEY, invoice TEXT)")
        bank.execute("INSERT OR IGNORE INTO payments VALUES (?, ?)", [event.id, event.ref_artifact])


async def main() -> None:
    codec = hc.Codec(hc.Key(bytes.fromhex(os.environ["KEY"])), conversation_id="c1", sender_id="agent")
    transport = HttpTransport(rest_url=os.environ["RELAY_URL"], token=os.environ["TOKEN"])
    outbox = hc.Outbox(codec, store=SQLiteStore(DATA / "agent.db"))
    async with Agent(codec, transport, outbox=outbox) as agent:

        @agent.on_event
        async def decided(event: Event) -> None:
            if event.ref_action == "approve":
                await asyncio.to_thread(pay, event)
            outcome = "paid" if event.ref_action == "approve" else "not paid"
            await agent.update_artifact(event.ref_artifact, payload.info(body=outcome), final=True)

        for invoice, euros in INVOICES.items():
            card = {"subtype": "approval", "payload": {"text": f"Pay {euros} euros?", "euros": euros}}
            try:
                await agent.send_artifact(card, artifact_id=invoice, actions=["approve", "deny"])
            except hc.LifecycleError as error:
                if error.code != "id_in_use":  # another worker has sent it
                    raise
        await agent.run_forever()


if __name__ == "__main__":
    asyncio.run(main())
