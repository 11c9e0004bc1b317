"""An Agent on a store, which logs each step and kills itself at a given line.

Arguments: a folder with the store's pickled opener, REST URL, WebSocket URL, token, key in hex, K and N. It
dies at the Nth line that the package or this file runs after K handlers have ended, or never if N is 0.
"""

import asyncio
import itertools
import json
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import hashee_codec as hc
from hashee_codec.agent import Agent, HttpTransport, _client, _receiving

folder, rest_url, websocket_url, token, key, spared, last_line = sys.argv[1:]
_client.LEASE_SECONDS = _receiving.LEASE_SECONDS = 0.5
_receiving.POLL_SECONDS = 0.1
lines, ended = itertools.count(1), []


def trace(frame, event, _):
    if not frame.f_code.co_filename.startswith((os.path.dirname(hc.__file__), __file__)):
        return None
    if len(ended) >= int(spared) and next(lines) == int(last_line):
        os.kill(os.getpid(), signal.SIGKILL)
    return trace


def note(*step):
    with open(Path(folder) / "steps", "a") as steps:
        steps.write(json.dumps(step) + "\n")


async def main():
    codec = hc.Codec(hc.Key(bytes.fromhex(key)), conversation_id="playground", sender_id="agent")
    transport = HttpTransport(rest_url=rest_url, websocket_url=websocket_url, token=token)
    outbox = hc.Outbox(codec, store=pickle.loads((Path(folder) / "opener").read_bytes())())
    if int(last_line):
        threading.settrace(trace)
        sys.settrace(trace)
    async with Agent(codec, transport, outbox=outbox, interval=0) as agent:

        @agent.on_event
        async def handle(event):
            note("began", event.values["n"], event.id, event.redelivered)
            await agent.update_artifact("tally", {"payload": {"ui": "tally", **event.values}})
            await agent.flush()
            note("ended", event.values["n"], event.id, event.redelivered)
            ended.append(event)

        with suppress(hc.LifecycleError):
            await agent.send_artifact({"subtype": "app", "payload": {"ui": "tally"}}, artifact_id="tally")
        event = await agent.ask({"subtype": "approval", "payload": {"text": "Pay?"}}, artifact_id="pay")
        note("asked", event.ref_action, event.id, False)
        await agent.run_forever()


asyncio.run(main())
