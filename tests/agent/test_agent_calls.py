"""The Agent over a transport of the test's own, as an SDK would supply one."""

import asyncio
import logging
import subprocess
import sys

import pytest
from agent.rig import app, job, until
from agent.wire import Wire, pay

import hashee_codec as hc
from hashee_codec.agent import Refused, Unavailable


async def test_the_protocols_keywords(wire):
    async with wire.agent() as agent:
        sent = await agent.send_artifact(conversation_id="c1", artifact=job(0), title="Job", forwardable=True)
        assert (sent.preview, wire.shown) == ("Job", job(0))
        updates = {"job": {"state": "done"}}
        await agent.update_artifact(ref_artifact=sent.artifact_id, revision=2, updates=updates, final=True)
        assert wire.shown == job(0, "done")
        await agent.expire_artifact(conversation_id="c1", ref_artifact=sent.artifact_id)
        assert wire.shown is None

        card = (await agent.send_artifact(app("a", n=0))).artifact_id
        await agent.update_artifact(ref_artifact=card, based_on_revision=0, artifact={"payload": {"ui": "b"}})
    assert (wire.shown, wire.closed) == (app("b"), True)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({}, "invalid_argument"),
        ({"artifact": job(5), "updates": {}}, "invalid_argument"),
        ({"artifact": job(101)}, "out_of_range"),
        ({"updates": {"jbo": {"state": "done"}}}, "unknown_block"),
        ({"artifact": {**app("a"), "artifact_id": "another"}}, "id_mismatch"),
        ({"artifact": job(5), "conversation_id": "c2"}, "wrong_conversation"),
        ({"artifact": job(5), "revision": 6}, "stale_revision"),
        ({"artifact": job(5), "based_on_revision": 0}, "stale_revision"),
    ],
)
async def test_a_bad_update_is_refused_by_its_call_and_changes_nothing(wire, options, code):
    async with wire.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        await agent.update_artifact(card, job(1), revision=7, final=True)
        with pytest.raises(hc.CodecError) as caught:
            await agent.update_artifact(card, **options)
    assert (caught.value.code, wire.shown) == (code, job(1))


async def test_updates_are_paced_and_the_newest_arrives(clock):
    wire = Wire(clock=clock)
    async with wire.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        for step in range(1, 501):
            clock.now += 0.01
            await agent.update_artifact(card, job(step / 5))
        await agent.update_artifact(card, job(100, "done"))
        assert 20 <= len(wire.headers) - 1 <= 25
        clock.now += 0.21
        await until(lambda: wire.shown == job(100, "done"))


async def test_a_card_that_is_low_on_updates_holds_a_state_only_so_long(wire, monkeypatch):
    monkeypatch.setattr("hashee_codec._lifecycle.pacing.LONGEST_HOLD", 0.01)
    async with wire.agent() as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        for step in range(1, 99):
            await agent.update_artifact(card, job(step), final=True)
        await agent.update_artifact(card, job(100, "done"))
        await until(lambda: wire.shown == job(100, "done"))


async def test_updates_build_on_states_that_are_still_waiting(wire):
    async with wire.agent(interval=1000) as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        mine = job(50)
        await agent.update_artifact(card, mine)
        mine["blocks"].clear()
        await agent.update_artifact(card, updates={"job": {"state": "done"}})
        assert wire.shown == job(0)
    assert (wire.shown, len(wire.headers)) == (job(50, "done"), 2)


async def test_an_outage_spends_no_updates(wire):
    async with wire.agent(interval=0) as agent:
        card = (await agent.send_artifact(job(0))).artifact_id
        wire.up.clear()
        for step in range(1, 301):
            await agent.update_artifact(card, job(step / 3))
        wire.up.set()
    assert (wire.shown, len(wire.headers)) == (job(100), 3)


async def test_a_card_rolls_over_and_keeps_its_id_for_the_caller(wire):
    events = []
    async with wire.agent(interval=0) as agent:
        agent.on_event(events.append)
        await agent.send_artifact({**app("a", n=0), "artifact_id": "first"}, title="Game")
        for n in range(1, 251):
            await agent.update_artifact("first", {"payload": {"ui": "a", "n": n}})
            await agent.flush()
            assert wire.shown["payload"]["n"] == n
        wire.answer()
        await until(lambda: events)
        (live,) = wire.inbox.live_ids()
        assert (events[0].ref_artifact, wire.inbox.card(live).title) == ("first", "Game")
        await agent.expire_artifact("first")
        with pytest.raises(hc.LifecycleError, match="ended"):
            await agent.update_artifact("first", app("a"))
    assert [header.type for header in wire.headers].count("artifact") == 3
    assert wire.inbox.live_ids() == []


async def test_a_failed_frame_is_sent_again_as_it_was(wire, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    wire.faults = [OSError()] * 9 + [Unavailable("slow down", retry_after=42)]
    async with wire.agent() as agent:
        sent = await agent.send_artifact(job(0))
    assert wire.attempts == [sent.data] * 11
    assert waits[0] <= 0.1 and 5 <= waits[8] <= 10 and waits[:7] == sorted(waits[:7]) and waits[9] == 42


async def test_a_duplicate_counts_as_delivered(wire):
    wire.faults = [Refused("duplicate", "seen")]
    async with wire.agent() as agent:
        sent = await agent.send_artifact(job(0))
        assert agent.outbox.live_ids() == [sent.artifact_id]


async def test_a_server_that_has_lost_a_card_gets_it_whole(wire):
    async with wire.agent() as agent:
        card = (await agent.send_artifact(job(0), title="Job")).artifact_id
        wire.ledger, wire.inbox = hc.Ledger(), hc.Inbox(wire.reader)
        await asyncio.gather(*(agent.update_artifact(card, job(n), final=True) for n in (1, 2, 3)))
    assert (wire.shown, wire.inbox.card(card).title) == (job(3), "Job")


async def test_refusals_reach_the_caller(wire):
    async with wire.agent() as agent:
        wire.faults = [Refused("too_many_live", "full")]
        with pytest.raises(Refused, match="full"):
            await agent.send_artifact(job(0))
        assert agent.outbox.live_ids() == []

        card = (await agent.send_artifact(job(0))).artifact_id
        wire.faults = [Refused("banned", "not now")]
        await agent.update_artifact(card, job(1))
        with pytest.raises(Refused, match="not now"):
            await agent.flush()
        await agent.update_artifact(card, job(1, "done"))
    assert wire.shown == job(1, "done")


async def test_closing_says_when_frames_are_left(wire):
    with pytest.raises(TimeoutError, match="before the relay had taken"):
        async with wire.agent(close_timeout=0.01) as agent:
            card = (await agent.send_artifact(job(0))).artifact_id
            wire.up.clear()
            await agent.update_artifact(card, job(1))
    assert wire.closed
    with pytest.raises(RuntimeError, match="async with"):
        await agent.send_artifact(job(0))


async def test_a_report_of_a_failure_arrives_though_the_block_raises(wire):
    with pytest.raises(ZeroDivisionError):
        async with wire.agent(interval=1000) as agent:
            card = (await agent.send_artifact(job(0))).artifact_id
            await agent.update_artifact(card, job(0, "failed"))
            raise ZeroDivisionError
    assert wire.shown == job(0, "failed")


async def test_only_answers_that_count_reach_handlers_and_in_order(wire, caplog):
    caplog.set_level(logging.DEBUG)
    events = []
    async with wire.agent() as agent:
        card = (await agent.send_artifact(app("a"))).artifact_id
        wire.receive(wire.answer(n=1, note="hush"))  # twice, and before there is a handler
        wire.receive("not a frame")
        wire.receive(wire.attempts[0])
        wire.answer(n=2)
        agent.on_event(lambda event: 1 / 0)

        @agent.on_event
        async def slow_at_first(event):
            await asyncio.sleep(0 if events else 0.02)
            events.append(event)

        await until(lambda: len(events) == 2)
    assert [event.values["n"] for event in events] == [1, 2]
    first = events[0]
    assert (first.conversation_id, first.sender_id, first.ref_artifact) == ("c1", "reader", card)
    assert "ZeroDivisionError" in caplog.text and "hush" not in caplog.text + repr(first)


@pytest.mark.parametrize("outage", [False, True])
async def test_approving_a_card_whose_change_is_still_waiting_does_not_count(wire, caplog, outage):
    caplog.set_level(logging.INFO)
    events = []
    async with wire.agent(interval=1000) as agent:
        agent.on_event(events.append)
        card = (await agent.send_artifact(pay(10))).artifact_id
        if outage:
            wire.up.clear()
            blocked = asyncio.create_task(agent.send_artifact(job(0)))
            await until(lambda: len(wire.attempts) == 2)
        await agent.update_artifact(card, pay(10000))
        wire.answer("approve")
        await until(lambda: events or "refused an answer" in caplog.text)
        if outage:
            wire.up.set()
            await blocked
    assert (events, wire.shown) == ([], pay(10000))


async def test_a_restored_outbox_goes_on_and_refuses_old_answers(wire):
    events = []
    async with wire.agent() as agent:
        agent.on_event(events.append)
        card = (await agent.send_artifact(app("a"))).artifact_id
        old = wire.answer(n=1)
        await until(lambda: events)
    async with wire.agent(outbox=hc.Outbox.restore(wire.codec, agent.outbox.export())) as agent:
        agent.on_event(events.append)
        await agent.update_artifact(card, app("b"), final=True)
        wire.receive(old)
        wire.answer(n=2)
        await until(lambda: len(events) > 1)
    assert ([event.values["n"] for event in events], wire.shown) == ([1, 2], app("b"))


def test_the_core_does_not_import_the_extra():
    code = "import sys, hashee_codec; print({'aiohttp', 'asyncio', 'hashee_codec.agent'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
