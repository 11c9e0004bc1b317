"""Two Agents in one conversation, each with its own connection to the store."""

import asyncio
import threading
import time

import pytest
from agent.rig import FaultyRelay, app, until
from agent.wire import pay
from store.servers import KINDS, SQLite

import hashee_codec as hc
from hashee_codec.agent import Agent, HttpTransport

pytestmark = pytest.mark.parametrize("server", KINDS, indirect=True)


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setattr("hashee_codec.agent._client.LEASE_SECONDS", 1)
    monkeypatch.setattr("hashee_codec.agent._receiving.LEASE_SECONDS", 0.3)
    monkeypatch.setattr("hashee_codec.agent._receiving.POLL_SECONDS", 0.05)


@pytest.fixture
def other_outbox(stream, opener):
    with opener() as store:
        yield hc.Outbox(stream.codec, store=store)


async def test_each_answer_is_handled_once_however_long_it_takes(stream, other_outbox):
    started, finished = [], []

    async def handler(event):
        started.append(event.values["n"])
        await asyncio.sleep(0 if event.values["n"] else 1.5)
        finished.append(event)

    async with stream.agent() as one, stream.agent(other_outbox) as other:
        one.on_event(handler), other.on_event(handler)
        await one.send_artifact(app("a"))
        for n in range(20):
            stream.answer(n=n)
        await until(lambda: len(finished) >= 20)
    assert sorted(started) == list(range(20))


async def test_a_handler_that_blocks_its_loop_keeps_its_answer(stream, other_outbox):
    events, paying, paid = [], threading.Event(), threading.Event()

    async def other_worker():
        async with stream.agent(other_outbox) as other:
            await until(paying.is_set)
            other.on_event(events.append)
            await until(paid.is_set)

    def blocking(event):
        events.append(event)
        paying.set()
        time.sleep(1.5)
        paid.set()

    async with stream.agent() as one:
        one.on_event(blocking)
        await one.send_artifact(pay(10))
        stream.answer("approve")
        await asyncio.to_thread(asyncio.run, other_worker())
    assert [event.redelivered for event in events] == [False]


async def test_both_ask_and_get_one_decision_from_one_card(stream, other_outbox):
    async with stream.agent() as one, stream.agent(other_outbox) as other:
        asked = asyncio.gather(*(agent.ask(pay(10), artifact_id="q") for agent in (one, other)))
        await until(lambda: stream.headers)
        stream.answer("deny"), stream.answer("approve")
        first, second = await asked
    assert (first, first.ref_action, len(stream.headers)) == (second, "deny", 1)


async def test_votes_and_updates_from_both_pass_a_rollover(store, opener):
    key, votes = hc.Key.generate(), []
    codec, voter = (
        hc.Codec(key, conversation_id="playground", sender_id=name) for name in ["agent", "voter"]
    )
    card = {"a2h": "0.3", "subtype": "status"}
    card["blocks"] = [{"tag": "status", "key": name, "label": "0"} for name in "ab"]
    card["blocks"].append({"tag": "action", "key": "vote", "label": "Vote"})
    counts = {"a": 0, "b": 0}

    def worker(name, store):
        routes = {"rest_url": relay.rest_url, "websocket_url": relay.websocket_url, "token": relay.token}
        agent = Agent(codec, HttpTransport(**routes), outbox=hc.Outbox(codec, store=store), interval=0)

        @agent.on_event
        async def count(event):
            counts[name] += 1
            await agent.update_artifact("vote", updates={name: {"label": str(counts[name])}})
            await agent.flush()
            votes.append((event.ref_artifact, event.sender_id))

        return agent

    with opener() as other_store:
        async with FaultyRelay(rate=None) as relay, worker("a", store) as one, worker("b", other_store):
            await one.send_artifact(card, artifact_id="vote", responses="many")
            for n in range(130):
                person = hc.Codec(key, conversation_id="playground", sender_id=f"voter-{n % 10}")
                frame = person.seal_response(ref_artifact="vote", ref_action="vote")
                assert relay._admit(frame.data)["status"] == 200
            await until(lambda: len(votes) >= 130)
            frames = [frame for frame in relay.frames() if hc.inspect(frame).sender_id == "agent"]
    inbox = hc.Inbox(voter)
    for frame in frames:
        inbox.receive(frame)
    [live] = inbox.live_ids()
    assert live != "vote" and sorted(votes) == sorted([("vote", f"voter-{n}") for n in range(10)] * 13)
    assert {block["key"]: int(block["label"]) for block in inbox.card(live).artifact["blocks"][:2]} == counts


async def test_an_answer_whose_handler_met_an_outage_comes_again(server, stream):
    if type(server) is SQLite:
        pytest.skip("SQLite has no server")
    events = []

    async def handler(event):
        events.append(event)
        if len(events) == 1:
            server.stop()
        try:
            await agent.update_artifact(event.ref_artifact, app("paid"), final=True)
        finally:
            if len(events) == 1:
                server.start()

    async with stream.agent() as agent:
        agent.on_event(handler)
        await agent.send_artifact(pay(10))
        stream.answer("approve")
        await until(lambda: stream.shown == app("paid"))
    assert [(event.id, event.redelivered) for event in events] == [
        (events[0].id, False),
        (events[0].id, True),
    ]
