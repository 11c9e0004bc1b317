"""The agent behind `play card.json`: it shows the file whenever it is saved, and prints the answers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import hashee_codec as hc
from hashee_codec.agent import Agent, Event
from hashee_codec.cli.cards import read_options
from hashee_codec.cli.files import InputError, blamed_on, read
from hashee_codec.cli.terminal import printable, say, say_json

_POLL_SECONDS = 0.05
_PROBLEMS_ON_PAGE = 20


class Slot:
    """A place on the page for one card, updated in place wherever an update can say the change."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._id: str | None = None
        self._options: dict[str, Any] = {}

    async def show(self, artifact: dict[str, Any], **options: Any) -> None:
        if self._id is not None and options == self._options:
            with suppress(hc.LifecycleError):  # it has ended
                return await self._agent.update_artifact(self._id, artifact)
        await self.clear()
        sent = await self._agent.send_artifact(artifact, responses="many", **options)
        self._id, self._options = sent.artifact_id, options

    async def clear(self) -> None:
        if self._id is not None:
            with suppress(hc.LifecycleError):
                await self._agent.expire_artifact(self._id)
        self._id = None


async def show_file(path: Path, agent: Agent) -> None:
    agent.on_event(_print_answer)
    card, problems = Slot(agent), Slot(agent)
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


def _print_answer(event: Event) -> None:
    names = ("sender_id", "revision", "ref_action", "values")
    say_json({name: getattr(event, name) for name in names}, indent=False)


def _problems_card(problems: list[hc.Problem]) -> dict[str, Any]:
    shown = problems[:_PROBLEMS_ON_PAGE]
    rows = [[printable(one.path)[:200] or "the file", printable(one.message)[:500]] for one in shown]
    if len(problems) > len(shown):
        rows.append(["", f"{len(problems) - len(shown)} more are in the terminal"])
    table = {"tag": "table", "key": "problems", "columns": ["Where", "What"], "rows": rows}
    return {"a2h": "0.3", "subtype": "error", "blocks": [table]}
