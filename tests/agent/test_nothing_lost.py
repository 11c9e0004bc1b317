"""Answers and states survive rollovers, refusals, floods, handlers that misbehave, and closing."""

import asyncio
import gc
import threading

import pytest
from agent.rig import FaultyRelay, app, job, until
from agent.wire import Stream, Wire, pay

import hashee_codec as hc
from hashee_codec.agent import Agent, HttpTransport, Refused
from hashee_codec.store import SQLiteStore


@pytest.mark.parametrize("when", ["queued", "in flight"])
async def test_votes_count_across_a_rollover(store, when):
    key, votes = hc.Key.generate(), []
    codec, voter = (
        hc.Codec(key, conversation_id="playground", sender_id=name) for name in ["agent", "voter"]
    )
    async with FaultyRelay(rate=None) as relay:
        transport = HttpTransport(
            rest_url=relay.rest_url, websocket_url=relay.websocket_url, token=relay.token
        )
        async with Agent(codec, transport, outbox=hc.Outbox(codec, store=store), interval=0) as agent:

            @agent.on_event
            async def count(event):
                votes.append((event.ref_artifact, event.values["n"]))
                await agent.update_artifact("vote", app("tally", votes=len(votes)))
                await agent.flush()

            await agent.send_artifact(app("tally", votes=0), artifact_id="vote")
            for n in range(150):
                if when == "in flight" and n == 120:
                    await until(lambda: len(votes) == 120)
                frame = voter.seal_response(ref_artifact="vote", ref_action="vote", values={"n": n})
                assert relay._admit(frame.data)["status"] == 200
            await until(lambda: len(votes) == 150)
        assert [hc.inspect(frame).type for frame in relay.frames()].count("artifact") == 2
    assert votes == [("vote", n) for n in range(150)]


@pytest.mark.parametrize("retry", ["update", "flush"])
@pytest.mark.parametrize("spent", [0, 99], ids=["first update", "last update"])
async def test_a_refused_final_state_goes_when_it_is_retried(stream, retry, spent):
    async with stream.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        for step in range(spent):
            await agent.update_artifact(card, job(step + 1), final=True)
        stream.faults = [Refused("banned", "not now")] * 2
        for _ in range(2):
            with pytest.raises(Refused):
                await agent.update_artifact(card, job(100, "done"), final=True)
        await (
            agent.flush() if retry == "flush" else agent.update_artifact(card, job(100, "done"), final=True)
        )
        assert stream.shown == job(100, "done")


async def test_a_refused_expiry_goes_when_it_is_retried(stream):
    async with stream.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        stream.faults = [Refused("banned", "not now")]
        with pytest.raises(Refused):
            await agent.expire_artifact(card)
        await agent.expire_artifact(card)
        assert stream.inbox.live_ids() == []


async def test_a_server_that_always_lacks_the_base_gets_a_few_tries(stream):
    async with stream.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        stream.faults = [Refused("gap", "no base")] * 3
        with pytest.raises(Refused):
            await agent.update_artifact(card, job(1), final=True)
    assert stream.shown == job(1)


async def test_a_cancellation_that_a_handler_lets_out_ends_only_that_handler(stream, caplog):
    events = []
    async with stream.agent() as agent:

        @agent.on_event
        async def stop_a_job(event):
            task = asyncio.create_task(asyncio.sleep(1000))
            task.cancel()
            await task

        agent.on_event(events.append)
        await agent.send_artifact(app("a"))
        stream.answer(n=1), stream.answer(n=2)
        await until(lambda: len(events) == 2)
    assert "CancelledError" in caplog.text


async def test_cards_are_served_in_turn(stream):
    async def slowly(frame, send=stream.send):
        await asyncio.sleep(0.002)
        await send(frame)

    async def keep_busy(card):
        for n in range(1, 10**9):
            await agent.update_artifact(card, app("busy", n=n))
            await asyncio.sleep(0.002)

    stream.send = slowly
    async with stream.agent(interval=0) as agent:
        *others, card = [(await agent.send_artifact(app("busy", n=0))).artifact_id for _ in range(11)]
        busy = [asyncio.create_task(keep_busy(other)) for other in others]
        await until(lambda: len(stream.headers) > 30)
        await agent.update_artifact(card, app("done"))
        before = len(stream.headers)
        await until(lambda: stream.inbox.card(card).artifact == app("done"))
        assert [header.artifact_id for header in stream.headers[before:]].index(card) <= 12
        await agent.flush()
        for task in busy:
            task.cancel()


async def test_closing_goes_on_while_frames_are_being_taken(stream):
    async def slowly(frame, send=stream.send):
        await asyncio.sleep(0.02 if hc.inspect(frame).revision else 0)
        await send(frame)

    stream.send = slowly
    async with stream.agent(interval=1000, close_timeout=1) as agent:
        cards = [(await agent.send_artifact(job(0))).artifact_id for _ in range(80)]
        for card in cards:
            await agent.update_artifact(card, job(100, "done"))
    assert [stream.inbox.card(card).artifact for card in cards] == [job(100, "done")] * 80


async def test_what_closing_could_not_send_is_in_the_state(stream, caplog):
    with pytest.raises(TimeoutError):
        async with stream.agent(close_timeout=0.05) as agent:
            cards = [(await agent.send_artifact(job(0))).artifact_id for _ in range(3)]
            stream.up.clear()
            for card in cards:
                await agent.update_artifact(card, job(1))
    stream.up.set()
    async with stream.after(agent):
        pass
    assert [stream.inbox.card(card).artifact for card in cards] == [job(1)] * 3
    gc.collect()
    assert "never retrieved" not in caplog.text


async def test_a_card_that_may_have_arrived_outlasts_a_worker_with_a_bad_token(stream):
    async def lose_the_reply(frame, send=stream.send):
        await send(frame)
        await asyncio.Event().wait()

    send, stream.send, events = stream.send, lose_the_reply, []
    with pytest.raises(TimeoutError):
        async with stream.agent(close_timeout=0.05) as agent:
            sending = asyncio.create_task(agent.send_artifact(pay(10)))
            await until(lambda: stream.headers)
            sending.cancel()
    stream.send, stream.faults = send, [Refused("unauthorized", "the token has expired")] * 9
    with pytest.raises(Refused):
        async with stream.after(agent) as agent:
            await until(lambda: len(stream.faults) < 9)
    stream.faults = []
    stream.answer("approve")
    async with stream.after(agent) as agent:
        agent.on_event(events.append)
        assert agent.outbox.live_ids() == stream.inbox.live_ids()
        await until(lambda: events)


async def test_closing_lets_the_running_handler_finish_and_leaves_the_rest_to_the_next_agent(stream):
    events = []

    async def slow(event):
        events.append(event)
        await asyncio.sleep(0.1)
        await agent.update_artifact(card, app("a", **event.values))

    async with stream.agent() as agent:
        agent.on_event(slow)
        card = (await agent.send_artifact(app("a"))).artifact_id
        stream.answer(n=1), stream.answer(n=2)
        await until(lambda: events)
    assert (len(events), stream.shown) == (1, app("a", n=1))
    async with stream.after(agent) as agent:
        agent.on_event(slow)
        await until(lambda: len(events) == 2)
    assert [(event.values["n"], event.redelivered) for event in events] == [(1, False), (2, False)]
    assert stream.resumed == [1]


async def test_closing_handles_the_answers_that_a_transport_cannot_give_again(wire):
    events = []
    async with wire.agent() as agent:
        agent.on_event(events.append)
        await agent.send_artifact(app("a"))
        wire.answer(n=1), wire.answer(n=2)
    assert len(events) == 2


async def test_an_answer_whose_handler_was_cut_off_comes_again_once(stream):
    events = []

    async def stuck(event):
        events.append(event)
        await asyncio.Event().wait()

    with pytest.raises(TimeoutError, match="handler"):
        async with stream.agent(close_timeout=0.5) as agent:
            agent.on_event(stuck)
            await agent.send_artifact(pay(10))
            stream.answer("approve")
            await until(lambda: events)
    for _ in range(2):
        async with stream.after(agent) as agent:
            agent.on_event(events.append)
            await until(lambda: len(events) > 1)
            await asyncio.sleep(0.05)
    assert [(event.id, event.redelivered) for event in events] == [
        (events[0].id, False),
        (events[0].id, True),
    ]


@pytest.fixture
def small_backlog(monkeypatch):
    monkeypatch.setattr("hashee_codec.agent._backlog.MAX_FRAMES", 10)


async def test_a_flood_without_a_handler_waits_on_the_server_and_does_not_block_ask(stream, small_backlog):
    events = []
    async with stream.agent() as agent:
        await agent.send_artifact(app("a"))
        for n in range(45):
            stream.answer(n=n)
        task = asyncio.create_task(agent.ask(pay(10)))
        await until(lambda: len(stream.headers) == 2)
        stream.answer("approve")
        assert (await task).ref_action == "approve"
        assert len(agent._receiver._backlog.in_turn) == 10
        agent.on_event(events.append)
        await until(lambda: len(events) >= 45)
    assert [event.values["n"] for event in events] == list(range(45))


async def test_only_a_repeated_ask_reads_a_skipped_flood_again(stream, small_backlog):
    async with stream.agent() as agent:
        await agent.send_artifact(app("a"))
        for n in range(15):
            stream.answer(n=n)
        await until(lambda: agent._receiver._backlog.skipped_from)
        task = asyncio.create_task(agent.ask(pay(10), artifact_id="q"))
        await until(lambda: len(stream.headers) == 2)
        task.cancel()
        await asyncio.wait([task])
        stream.answer("approve")
        await until(lambda: agent._receiver._backlog.latest == 16)
        assert stream.resumed == []
        assert (await agent.ask(pay(10), artifact_id="q")).ref_action == "approve"


async def test_an_unconfirmed_update_that_many_answers_followed_is_no_refusal(stream):
    async def lose_the_reply(frame, send=stream.send):
        await send(frame)
        if len(stream.headers) == 2:
            for n in range(40):
                stream.ledger.admit(hc.inspect(stream.answer(n=n)), sender_id="reader")
            raise ConnectionResetError

    stream.send = lose_the_reply
    async with stream.agent() as agent:
        card = (await agent.send_artifact(app("a"))).artifact_id
        await agent.update_artifact(card, app("a", n=1), final=True)
    assert (stream.shown, stream.inbox.card(card).revision) == (app("a", n=1), 1)


@pytest.mark.parametrize(("has_handler", "kept"), [(False, 10), (True, 45)])
async def test_a_flood_that_cannot_be_read_again_is_cut_only_without_a_handler(
    wire, small_backlog, caplog, has_handler, kept
):
    events = []
    async with wire.agent() as agent:
        await agent.send_artifact(app("a"))
        if has_handler:
            agent.on_event(events.append)
        for n in range(45):
            wire.answer(n=n)
        if not has_handler:
            await until(lambda: not agent._receiver._backlog.unsorted)
            agent.on_event(events.append)
    assert [event.values["n"] for event in events] == list(range(45 - kept, 45))
    assert caplog.text.count("too many answers") == (not has_handler)


async def test_a_flood_that_cannot_be_read_again_costs_no_decision(store, small_backlog):
    wire, events = Wire(store=store), []
    async with wire.agent() as agent:
        for n in range(15):
            await agent.send_artifact(pay(n))
            wire.receive(wire.answer("approve", n=n))  # and its replay
        await agent.send_artifact(app("a"))
        for n in range(100, 130):
            wire.answer(n=n)
        await until(lambda: not agent._receiver._backlog.unsorted)
        assert len(agent._receiver._backlog.in_turn) == 10
        agent.on_event(events.append)
    assert [event.values["n"] for event in events] == [*range(15), *range(120, 130)]
    assert not any(event.redelivered for event in events)


class Flaky:
    """A store that notes the threads that call it, and can be down."""

    def __init__(self, store):
        self.store, self.threads, self.down = store, set(), False

    def __getattr__(self, name):
        def call(*args, **options):
            self.threads.add(threading.current_thread())
            if self.down:
                raise hc.StoreError("store_unavailable", "the store is down")
            return getattr(self.store, name)(*args, **options)

        return call


async def test_store_calls_stay_off_the_loop_and_an_outage_loses_nothing(tmp_path, caplog):
    events = []
    with SQLiteStore(tmp_path / "state.db") as real:
        stream = Stream(store=(store := Flaky(real)))
        async with stream.agent() as agent:
            agent.on_event(events.append)
            card = (await agent.send_artifact(app("a"))).artifact_id
            store.down = True
            stream.answer(n=1)
            with pytest.raises(hc.StoreError):
                await agent.update_artifact(card, app("b"))
            await until(lambda: "will retry" in caplog.text)
            store.down = False
            await until(lambda: events)
            await agent.update_artifact(card, app("c"), revision=5)
            with pytest.raises(TimeoutError):
                await agent.ask(pay(10), timeout=0.05)
    assert (len(events), stream.inbox.card(card).artifact) == (1, app("c"))
    assert store.threads and threading.current_thread() not in store.threads
