"""The agent behind `play card.json`: it shows the file whenever it is saved."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import hashee_codec as hc
from hashee_codec.agent import Agent
from hashee_codec.cli.cards import read_options
from hashee_codec.cli.files import InputError, blamed_on, read
from hashee_codec.cli.terminal import printable, say

_POLL_SECONDS = 0.05
_PROBLEMS_ON_PAGE = 20


class Place:
    """A place on the page, which draws the latest card whose id starts with "play:NAME:".

    Each save is a new card, since an update cannot change a title, and a card has only 100 of them.
    """

    def __init__(self, agent: Agent, name: str) -> None:
        self._agent = agent
        self._ids = (f"play:{name}:{number}" for number in count(1))
        self._shown: str | None = None

    async def show(self, artifact: dict[str, Any], **options: Any) -> None:
        sent = await self._agent.send_artifact(
            artifact, artifact_id=next(self._ids), responses="many", **options
        )
        await self.clear()  # only now, so that the place is never empty
        self._shown = sent.artifact_id

    async def clear(self) -> None:
        if self._shown is not None:
            with suppress(hc.LifecycleError):  # its time has run out
                await self._agent.expire_artifact(self._shown)
        self._shown = None


async def show_file(path: Path, agent: Agent) -> None:
    agent.on_event(lambda answer: None)  # an Agent judges answers only once it has a handler
    card, problems = Place(agent, "card"), Place(agent, "problems")
    async for _ in _saves(path):
        try:
            with blamed_on(str(path)):
                options = read_options(read(str(path)))
                # Ids belong to a real conversation, and one that has ended could not be sent again.
                for name in ("conversation_id", "artifact_id"):
                    options.pop(name, None)
                options["artifact"].pop("artifact_id", None)
                await card.show(**options)
        except InputError as error:
            for line in error.lines():
                say(line, error=True)
            await problems.show(_problems_card(error.problems), title=f"Problems in {printable(path.name)}")
        else:
            await problems.clear()
            say(f"{path}: shown", error=True)


async def _saves(path: Path) -> AsyncIterator[None]:
    """Yields once the file has changed and then held still, since editors save in several steps."""
    previous = shown = object()
    while True:
        current: object = None
        with suppress(OSError):
            status = path.stat()
            current = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        if current == previous != shown:
            shown = current
            yield
        previous = current
        await asyncio.sleep(_POLL_SECONDS)


def _problems_card(problems: list[hc.Problem]) -> dict[str, Any]:
    lines = [printable(str(problem))[:600] for problem in problems[:_PROBLEMS_ON_PAGE]]
    if len(problems) > len(lines):
        lines.append(f"{len(problems) - len(lines)} more are in the terminal")
    return {"a2h": "0.3", "subtype": "error", "blocks": [{"tag": "code", "content": "\n".join(lines)}]}
