"""Runs `async def` tests, and gives them a relay that can be made to fail."""

import asyncio
import inspect
import time

import pytest
from aiohttp import web

from hashee_codec.playground import Relay

PATIENCE = 60


@pytest.fixture(scope="session", autouse=True)
def runner():
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        yield runner


def pytest_pyfunc_call(pyfuncitem):
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    pyfuncitem.funcargs["runner"].run(asyncio.wait_for(pyfuncitem.obj(**arguments), 3 * PATIENCE))
    return True


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def job(progress, state="running"):
    block = {"tag": "status", "key": "job", "state": state, "progress": progress}
    return {"a2h": "0.3", "subtype": "status", "blocks": [block]}


def app(ui, **payload):
    return {"subtype": "app", "payload": {"ui": ui, **payload}}


class FaultyRelay(Relay):
    """Counts how frames came, and can cut its WebSockets."""

    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.connections, self.replies = [], []
        self.posts = 0
        self.sockets_allowed = True
        self.lose_next_reply = False
        self.busy_until = self.busy_for = 0
        """Frames get a 429 for `busy_for` seconds, counted from the next one."""

    def cut(self, *, for_good=False):
        self.sockets_allowed = not for_good
        while self.connections:
            self.connections.pop().abort()

    def frames(self):
        frames, cursor = [], 0
        while entries := self._store.after(cursor):
            frames += [entry["frame"] for entry in entries]
            cursor = entries[-1]["cursor"]
        return frames

    async def _socket(self, request):
        if not self.sockets_allowed:
            raise web.HTTPBadGateway
        self.connections.append(request.transport)
        return await super()._socket(request)

    async def _post(self, request):
        self.posts += 1
        return await super()._post(request)

    def _admit(self, frame):
        if self.busy_for:
            self.busy_until, self.busy_for = time.monotonic() + self.busy_for, 0
        wait = self.busy_until - time.monotonic()
        busy = {"status": 429, "error": "rate_limited", "retry_after": wait + 0.02}
        self.replies.append(busy if wait > 0 else super()._admit(frame))
        if self.lose_next_reply:
            self.lose_next_reply = False
            self.cut()
        return self.replies[-1]
