"""An Agent on a store is killed with SIGKILL at random lines, again and again, and loses nothing."""

import asyncio
import json
import os
import pickle
import random
import signal
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from agent.rig import PATIENCE, FaultyRelay, until
from store.servers import KINDS

import hashee_codec as hc

WORKER = Path(__file__).with_name("worker.py")
KILLS = int(os.environ.get("AGENT_KILLS", "9"))


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="this platform has no SIGKILL")
@pytest.mark.parametrize("server", KINDS, indirect=True)
async def test_each_accepted_answer_is_handled(tmp_path, server, opener):
    key, chance, answered = hc.Key.generate(), random.Random(type(server).__name__), []
    (tmp_path / "opener").write_bytes(pickle.dumps(opener))
    inbox = hc.Inbox(hc.Codec(key, conversation_id="playground", sender_id="person"))
    (log := tmp_path / "steps").touch()

    def steps(kind):
        return [step[1:] for step in map(json.loads, log.read_text().splitlines()) if step[0] == kind]

    def start(spared, last_line):
        where = [tmp_path, relay.rest_url, relay.websocket_url, relay.token, key.export().hex()]
        return asyncio.create_subprocess_exec(sys.executable, WORKER, *where, str(spared), str(last_line))

    async def person():
        """Reads every frame in order, approves once, and keeps three presses ahead of the handler."""
        seen = 0
        while True:
            for frame in relay.frames()[seen:]:
                seen, header = seen + 1, hc.inspect(frame)
                if header.sender_id == "agent":
                    inbox.receive(frame)
                    if header.artifact_id == "pay":
                        assert relay._admit(inbox.respond("pay", "approve").data)["status"] == 200
            tallies = [name for name in inbox.live_ids() if name != "pay"]  # a long run rolls over
            while pressing and tallies and len(answered) < len(steps("ended")) + 3:
                press = inbox.respond(tallies[-1], "press", {"n": len(answered)})
                assert relay._admit(press.data)["status"] == 200
                answered.append(len(answered))
            await asyncio.sleep(0.01)

    async with FaultyRelay(rate=None) as relay, asyncio.TaskGroup() as tasks:
        pressing, answering = True, tasks.create_task(person())
        for number in range(KILLS):
            # Every third dies while it starts, and the others within about one answer's worth of lines.
            worker = await start(number % 3, chance.randrange(1, 10_000))
            try:
                assert await asyncio.wait_for(worker.wait(), PATIENCE) == -signal.SIGKILL
            finally:
                if worker.returncode is None:
                    worker.kill()
        worker = await start(0, 0)
        try:
            await until(lambda: steps("asked") and answered)
            pressing = False
            await until(lambda: {step[0] for step in steps("ended")} == set(answered))
        finally:
            worker.kill()
            await worker.wait()
        answering.cancel()
        cards = [
            header.artifact_id for header in map(hc.inspect, relay.frames()) if header.type == "artifact"
        ]

    assert (cards.count("pay"), cards.count("tally")) == (1, 1)
    assert [action for action, _ in {tuple(step[:2]) for step in steps("asked")}] == ["approve"]
    runs = defaultdict(list)
    for n, answer_id, redelivered in steps("began"):
        runs[n].append((answer_id, redelivered))
    for first, *again in runs.values():
        assert again == [(first[0], True)] * len(again)
    assert len(answered) >= KILLS and any(len(found) > 1 for found in runs.values())
    assert len({found[0][0] for found in runs.values()}) == len(answered)
    assert sum(map(len, runs.values())) <= len(answered) + KILLS
