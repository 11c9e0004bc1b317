"""Runs a relay, and beside it an agent: the user's own, or one that shows a card's file."""

import asyncio
import inspect
import io
import logging
import runpy
import sys
import tempfile
import threading
import traceback
import webbrowser
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import hashee_codec as hc
from hashee_codec.agent import Agent, HttpTransport
from hashee_codec.cli.play.report import print_verdict
from hashee_codec.cli.play.watch import show_file
from hashee_codec.cli.terminal import say
from hashee_codec.playground import Relay, page_url

Main = Callable[[Agent], Awaitable[object]]


def serve(path: Path, *, port: int = 0, open_browser: bool = True) -> None:
    """Serves a JSON card, or a Python file's `async def main(agent)`, until Ctrl-C."""
    main = load_agent(path) if path.suffix.lower() == ".py" else partial(show_file, path)
    logging.basicConfig(format="%(message)s")
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # so that an agent's own lines reach a pipe as they are printed
        sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="hashee-play-") as folder, suppress(KeyboardInterrupt):
        asyncio.run(_serve(main, Relay(Path(folder, "frames.db"), port=port), open_browser))


def load_agent(path: Path) -> Main:
    sys.path.insert(0, str(path.resolve().parent))  # as `python FILE` does
    with _users_code():
        main: Main | None = runpy.run_path(str(path)).get("main")
    if main is None or not inspect.iscoroutinefunction(main):
        raise hc.CodecError("no_main", "an agent's file must define `async def main(agent)`")
    return main


def agent_for(relay: Relay, key: hc.Key) -> Agent:
    transport = HttpTransport(websocket_url=relay.websocket_url, rest_url=relay.rest_url, token=relay.token)
    agent = Agent(hc.Codec(key, conversation_id=relay.conversation_id, sender_id="agent"), transport)
    agent.on_verdict(relay.report)
    return agent


@contextmanager
def _users_code() -> Iterator[None]:
    """The command line shows no tracebacks, but an agent's author needs them."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        raise hc.CodecError("agent_failed", "the agent raised the exception above") from None


async def _serve(main: Main, relay: Relay, open_browser: bool) -> None:
    key = hc.Key.generate()
    async with relay, agent_for(relay, key) as agent:
        agent.on_verdict(partial(print_verdict, agent.outbox))
        address = page_url(relay, key)
        say(address)
        say("Open this address in a browser. Ctrl-C stops the playground.", error=True)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with _users_code():
            await main(agent)
        await agent.run_forever()
