"""`Agent.ask`, in memory and over a store."""

import asyncio
import json
import pickle

import pytest
from agent.rig import app, until
from agent.wire import Stream, pay

import hashee_codec as hc
from hashee_codec.agent import Event, Refused


async def asking(stream, agent, card=None, **options):
    """A task that is waiting in `ask`, once its card has arrived."""
    sent = len(stream.headers)
    task = asyncio.create_task(agent.ask(card or pay(10), **options))
    await until(lambda: len(stream.headers) > sent)
    return task


async def test_it_returns_the_first_answer_that_counts_and_no_handler_gets_it(stream):
    handled, verdicts = [], []
    async with stream.agent() as agent:
        agent.on_event(handled.append)
        agent.on_verdict(lambda frame, error: verdicts.append(error and error.code))
        task = await asking(stream, agent, title="Invoice", actions=["approve", "deny"])
        for action in ["shrug", "deny", "approve"]:
            stream.answer(action, why="late")
        event = await task
        await until(lambda: len(verdicts) == 3)
    assert (type(event), event.ref_action, event.values) == (Event, "deny", {"why": "late"})
    assert (verdicts, handled) == (["unknown_action", None, "already_answered"], [])
    assert pickle.loads(pickle.dumps(event)) == event
    assert json.loads(json.dumps(event.to_dict()))["ref_artifact"] == stream.headers[0].artifact_id


async def test_a_handler_can_ask(stream):
    decisions = []
    async with stream.agent() as agent:

        @agent.on_event
        async def confirm(event):
            decisions.append((await agent.ask(pay(10))).ref_action)

        await agent.send_artifact(app("a"))
        stream.answer()
        await until(lambda: len(stream.headers) == 2)
        stream.answer("approve")
        assert await until(lambda: decisions) == ["approve"]


async def test_a_timeout_ends_the_card_and_a_second_call_times_out_too(stream):
    async with stream.agent() as agent:
        for _ in range(2):
            with pytest.raises(TimeoutError):
                await agent.ask(pay(10), artifact_id="q", timeout=0.5)
    assert [header.type for header in stream.headers] == ["artifact", "artifact_expire"]


async def test_a_tool_calls_own_timeout_counts(stream):
    async with stream.agent() as agent:
        with pytest.raises(TimeoutError):
            await agent.ask({"subtype": "tool_call", "payload": {"tool_name": "rm", "timeout_ms": 50}})
    assert stream.inbox.live_ids() == []


async def test_a_timeout_holds_while_the_server_is_down(stream):
    stream.up.clear()
    async with stream.agent() as agent:
        with pytest.raises(TimeoutError):
            await agent.ask(pay(10), timeout=0.05)
        stream.up.set()
    assert stream.inbox.live_ids() == []


@pytest.mark.parametrize("answered", ["before", "between", "after"])
async def test_after_a_restart_it_sends_no_second_card(stream, answered):
    async with stream.agent() as agent:
        task = await asking(stream, agent, artifact_id="q")
        if answered == "before":
            stream.answer("approve")
            await task
            await agent.update_artifact("q", pay(0), final=True)
            await agent.expire_artifact("q")
        task.cancel()
    if answered == "between":
        stream.answer("approve")
    handled = []
    async with stream.after(agent) as agent:
        agent.on_event(handled.append)
        await asyncio.sleep(0.02)
        task = asyncio.create_task(agent.ask(pay(10), artifact_id="q"))
        if answered == "after":
            await asyncio.sleep(0.02)
            stream.answer("approve")
        assert (await task).ref_action == "approve"
        assert (await agent.ask(pay(10), artifact_id="q")).id == task.result().id
    assert ([header.type for header in stream.headers].count("artifact"), handled) == (1, [])


async def test_an_answer_given_during_a_long_outage_is_found_before_the_timeout_ends_the_card(store, clock):
    stream = Stream(store=store, clock=clock)
    async with stream.agent() as agent:
        (await asking(stream, agent, artifact_id="q", timeout=60)).cancel()
    stream.answer("approve")
    clock.now += 3600
    async with stream.after(agent) as agent:
        assert (await agent.ask(pay(10), artifact_id="q", timeout=60)).ref_action == "approve"


async def test_the_same_id_for_another_card_is_refused(stream):
    async with stream.agent() as agent:
        task = await asking(stream, agent, artifact_id="q")
        stream.answer("approve")
        await task
        with pytest.raises(hc.LifecycleError) as caught:
            await agent.ask(pay(10_000), artifact_id="q")
    assert caught.value.code == "id_in_use"


async def test_it_raises_when_the_card_is_refused_or_ended(stream):
    async with stream.agent() as agent:
        stream.faults = [Refused("too_many_live", "full")]
        with pytest.raises(Refused, match="full"):
            await agent.ask(pay(10), artifact_id="q")
        task = await asking(stream, agent, artifact_id="q")
        await agent.expire_artifact("q")
        with pytest.raises(hc.LifecycleError, match="without an answer"):
            await task


@pytest.mark.parametrize("options", [{"timeout": -1}, {"timeout": "5"}, {"responses": "many"}], ids=str)
async def test_bad_options_send_nothing(stream, options):
    async with stream.agent() as agent:
        with pytest.raises(hc.ValidationError):
            await agent.ask(pay(10), **options)
    assert stream.attempts == []
