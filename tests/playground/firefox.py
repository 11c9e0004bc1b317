"""An ordinary Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import asyncio
import re
import subprocess
from contextlib import asynccontextmanager

import aiohttp
from agent.rig import PATIENCE

ENTER = "\ue006"


@asynccontextmanager
async def firefox(path, profile):
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    process = await asyncio.create_subprocess_exec(
        *command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    try:
        async for line in process.stderr:
            if found := re.search(r"ws://\S+", line.decode()):
                break
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{found[0]}/session") as socket:
            tab = Tab(socket)
            await tab.call("session.new", capabilities={})
            tab.context = (await tab.call("browsingContext.create", type="tab"))["context"]
            yield tab
    finally:
        process.terminate()
        await process.communicate()


class Tab:
    def __init__(self, socket):
        self.socket = socket

    async def call(self, method, **params):
        await self.socket.send_json({"id": 1, "method": method, "params": params})
        reply = await self.socket.receive_json()
        assert reply["type"] == "success", reply
        return reply["result"]

    async def goto(self, url):
        await self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def run(self, script):
        outcome = await self.call(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        return outcome["result"].get("value")

    async def type(self, selector, text):
        await self.run(f"{{ const box = document.querySelector({selector!r}); box.focus(); box.select(); }}")
        presses = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        actions = [{"type": "key", "id": "keyboard", "actions": presses}]
        await self.call("input.performActions", context=self.context, actions=actions)

    async def shows(self, words):
        async with asyncio.timeout(PATIENCE):
            while words not in await self.run("document.body.innerText"):
                await asyncio.sleep(0.05)
