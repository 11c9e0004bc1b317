"""A relay, an agent and a page in real Chromium."""

import asyncio
import os
import runpy
import shutil
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import pytest
from agent.rig import PATIENCE, FaultyRelay, until
from playwright.async_api import async_playwright, expect

import hashee_codec as hc
from hashee_codec.cli.play.serve import agent_for
from hashee_codec.playground import page_url

EXAMPLES = Path(__file__).parents[2] / "examples"
FLAGS = ["--disable-gpu", "--disable-quic"]
PLAY = [sys.executable, "-m", "hashee_codec", "play", "--no-browser"]
# A shell that runs the tests in the background has them ignore Ctrl-C, and a child would inherit that.
OPTIONS = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}

expect.set_options(timeout=PATIENCE * 1000)


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"there is no {names[0]} on PATH")
    return path


@pytest.fixture(scope="session")
def browser(runner):
    path = program("chromium", "chromium-browser", "google-chrome")
    playwright = runner.run(async_playwright().start())
    try:
        yield runner.run(playwright.chromium.launch(executable_path=path, args=FLAGS))
    finally:
        runner.run(playwright.stop())


@pytest.fixture
def stage(runner, browser, tmp_path):
    stack = AsyncExitStack()
    yield runner.run(stack.enter_async_context(staged(browser, tmp_path / "frames.db")))
    runner.run(stack.aclose())


@asynccontextmanager
async def staged(browser, database, **context_options):
    stage = Stage()
    stage.key, stage.database, stage.events, stage.refusals = hc.Key.generate(), database, [], []
    stage.relay = await FaultyRelay(database, rate=None).__aenter__()
    try:
        async with agent_for(stage.relay, stage.key) as stage.agent:
            stage.agent.on_event(stage.events.append)
            stage.agent.on_verdict(lambda frame, error: error and stage.refusals.append(error))
            async with watched_page(browser, **context_options) as stage.page:
                await stage.page.goto(page_url(stage.relay, stage.key))
                await expect(stage.page.locator("#link")).to_have_text("WebSocket")
                yield stage
    finally:
        await stage.relay.__aexit__()


@asynccontextmanager
async def watched_page(browser, **options):
    """A page that fails the test if a script throws or breaks the Content-Security-Policy."""
    faults = []
    async with await browser.new_context(locale="en-US", **options) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = await context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text)
        )
        yield page
    assert faults == []


@asynccontextmanager
async def started(path):
    """`hashee-codec play` as a process, and the address that it printed."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(*PLAY, path, **pipes, **OPTIONS)
    try:
        yield process, (await process.stdout.readline()).decode().strip()
        process.send_signal(signal.SIGINT)
        assert await process.wait() == 0
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


@asynccontextmanager
async def playing(path, browser):
    async with started(path) as (process, address), watched_page(browser) as page:
        await page.goto(address)
        yield process, page


class Stage:
    async def show(self, artifact, **options):
        """Sends a card, and returns its id and its place on the page."""
        card = (await self.agent.send_artifact(artifact, **options)).artifact_id
        drawn = self.page.locator(f".row[data-id='{card}'] .card")
        await drawn.wait_for()
        return card, drawn

    async def update(self, card, artifact):
        await self.agent.update_artifact(card, artifact, final=True)
        revision = self.agent.outbox.card(card).revision
        await self.page.locator(f".row[data-id='{card}'][data-revision='{revision}']").wait_for()

    async def answer(self):
        """The action and values of the next answer that the agent's Outbox accepts."""
        event = (await until(lambda: self.events)).pop(0)
        return event.ref_action, event.values

    async def restart_relay(self, meanwhile):
        old = self.relay
        await old.__aexit__()
        self.relay = FaultyRelay(self.database, token=old.token, port=old.port, rate=None)
        try:
            await meanwhile()
        finally:
            await self.relay.__aenter__()


def example_agent(name):
    return runpy.run_path(str(EXAMPLES / "agents" / f"{name}.py"))


def blocks(*blocks, subtype="form"):
    return {"a2h": "0.3", "subtype": subtype, "blocks": list(blocks)}


def button(scope, name):
    return scope.get_by_role("button", name=name)
