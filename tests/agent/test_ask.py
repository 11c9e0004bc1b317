"""`Agent.ask`, in memory and over a store."""

import asyncio
import inspect
import json
import pickle
from uuid import uuid4

import pytest
from agent.rig import app, until
from agent.wire import Stream, pay

import hashee_codec as hc
from hashee_codec.agent import Agent, Event, Refused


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


@pytest.mark.parametrize("subtype", ["tool_call", "approval"])
async def test_a_cards_own_timeout_counts(stream, subtype):
    async with stream.agent() as agent:
        with pytest.raises(TimeoutError, match="nobody answered"):
            await agent.ask({"subtype": subtype, "payload": {"tool_name": "rm", "timeout_ms": 50}})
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


@pytest.mark.parametrize("call", [Agent.ask, Agent.send_artifact])
async def test_every_option_of_the_outbox_is_named_and_passed_on(wire, call, monkeypatch):
    def options_of(function):
        parameters = inspect.signature(function).parameters.values()
        return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}

    def spy(dispatcher, card, **options):
        raise LookupError(options)

    assert {"timeout": None, **options_of(call)} == {"timeout": None, **options_of(hc.Outbox.send)}
    given = {name: name for name in options_of(hc.Outbox.send)}
    for name in ("ask", "send"):
        monkeypatch.setattr(f"hashee_codec._lifecycle.dispatcher.Dispatcher.{name}", spy)
    async with wire.agent() as agent:
        with pytest.raises(LookupError) as caught:
            await call(agent, pay(10), **given)
    assert caught.value.args == (given,)


async def test_a_uuid_and_its_text_name_the_same_card(stream):
    name = uuid4()
    async with stream.agent() as agent:
        task = await asking(stream, agent, artifact_id=name, responders=[uuid4(), "reader"])
        stream.answer("approve")
        assert (await task).ref_artifact == str(name)
        await agent.update_artifact(name, pay(0), revision=7)
        with pytest.raises(hc.LifecycleError, match="moved past"):
            await agent.update_artifact(str(name), pay(1), revision=6)
        await agent.expire_artifact(name)
    assert stream.inbox.live_ids() == []
