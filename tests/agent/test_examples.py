"""The examples of `ask`, and the service with two workers on each side."""

import asyncio
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from agent.rig import until

EXAMPLES = Path(__file__).parents[2] / "examples"


def main_of(name):
    return runpy.run_path(str(EXAMPLES / name))["main"]


async def test_a_form_is_asked_until_it_is_valid(wire):
    async with wire.agent() as agent:
        running = asyncio.create_task(main_of("ask_form.py")(agent))
        await until(lambda: wire.headers)
        wire.answer("submit", start="2030-05-04", end="2030-05-01")
        await until(lambda: len(wire.headers) == 3)
        [card] = wire.inbox.live_ids()
        assert "start must be before end" in wire.inbox.card(card).summary
        wire.answer("submit", start="2030-05-01", end="2030-05-04")
        await running
    assert wire.shown["blocks"][0]["content"] == "Booked for 3 nights"


@pytest.mark.parametrize(("action", "outcome"), [("approve", "Refunded 40 euros"), ("deny", "denied")])
async def test_a_tool_runs_only_if_approved_and_a_rerun_does_not_ask_again(wire, action, outcome):
    pytest.importorskip("pydantic_ai")
    main = main_of("ask_approval.py")
    async with wire.agent() as agent:
        running = asyncio.create_task(main(agent, "run-1"))
        await until(lambda: wire.headers or running.done())
        assert wire.shown["payload"]["arguments"] == {"order": "A-17", "euros": 40}
        wire.answer(action)
        await running
        await main(agent, "run-1")
    assert [header.subtype for header in wire.headers] == ["tool_call", "info", "info"]
    assert outcome in wire.shown["payload"]["body"]


def test_the_service_pays_each_approved_invoice_once():
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / "service" / "run.py"], text=True, timeout=180
    )
    assert printed.splitlines() == [
        "invoice-1: paid",
        "invoice-2: paid",
        "invoice-3: not paid",
        "invoice-4: paid",
        "3 payments",
    ]
