"""Starts a relay and an agent with two workers each, answers as a person, and kills a worker meanwhile.

pip install ".[agent]" fastapi uvicorn
python examples/service/run.py
"""

import asyncio
import json
import os
import secrets
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

import hashee_codec as hc
from hashee_codec.agent import HttpTransport

HERE = Path(__file__).parent


async def person(key: hc.Key, url: str, token: str, after_answer: Callable[[], None]) -> dict[str, str]:
    """Approves what costs under 1,000 euros, and waits until all four cards show an outcome."""
    inbox = hc.Inbox(hc.Codec(key, conversation_id="c1", sender_id="user-1"))
    transport = HttpTransport(rest_url=url, token=token)
    frames: asyncio.Queue[str | bytes] = asyncio.Queue()
    outcomes: dict[str, str] = {}
    listening = asyncio.create_task(transport.listen(lambda frame, cursor=None: frames.put_nowait(frame)))
    try:
        while len(outcomes) < 4:
            header = hc.inspect(frame := await frames.get())
            if header.sender_id != "agent" or not (artifact := inbox.receive(frame)):
                continue
            card = artifact["payload"]
            if "body" in card:
                outcomes[header.artifact_id] = card["body"]
                continue
            action = "approve" if card["euros"] < 1000 else "deny"
            answer = inbox.respond(header.artifact_id, action, revision=header.revision)
            await transport.send(answer.data)
            after_answer()
    finally:
        listening.cancel()
        await asyncio.wait([listening])
        await transport.close()
    return outcomes


def main() -> None:
    key, agent_token, user_token = hc.Key.generate(), secrets.token_urlsafe(), secrets.token_urlsafe()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/c1/frames"
    with ExitStack() as stack:
        data = stack.enter_context(tempfile.TemporaryDirectory())

        def start(*arguments: str | Path, **variables: str) -> "subprocess.Popen[bytes]":
            environment = {**os.environ, "DATA": data, **variables}
            process = stack.enter_context(subprocess.Popen([sys.executable, *arguments], env=environment))
            stack.callback(process.terminate)
            return process

        options = f"--port {port} --workers 2 --log-level critical --timeout-graceful-shutdown 1".split()
        tokens = json.dumps({agent_token: "agent", user_token: "user-1"})
        start("-m", "uvicorn", "relay:app", "--app-dir", HERE, *options, TOKENS=tokens)
        workers = [
            start(HERE / "worker.py", KEY=key.export().hex(), RELAY_URL=url, TOKEN=agent_token)
            for _ in range(2)
        ]
        outcomes = asyncio.run(asyncio.wait_for(person(key, url, user_token, workers[0].kill), 120))
        for invoice in sorted(outcomes):
            print(f"{invoice}: {outcomes[invoice]}")
        with closing(sqlite3.connect(Path(data) / "bank.db")) as bank:
            print(bank.execute("SELECT count(*) FROM payments").fetchone()[0], "payments")


if __name__ == "__main__":
    main()
