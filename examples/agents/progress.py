"""A long task that reports every step. The Agent sends five a second, and always the newest.

hashee-codec play examples/agents/progress.py
"""

import asyncio

from hashee_codec.agent import Agent

FILES = 500


async def main(agent: Agent) -> None:
    job = {"tag": "status", "key": "job", "state": "running", "label": "Starting", "progress": 0}
    sent = await agent.send_artifact({"a2h": "0.3", "subtype": "status", "blocks": [job]}, title="Indexing")

    for number in range(1, FILES + 1):
        await asyncio.sleep(0.01)  # the work
        step = {"label": f"File {number} of {FILES}", "progress": 100 * number / FILES}
        await agent.update_artifact(sent.artifact_id, updates={"job": step})

    done = {"state": "done", "label": f"Indexed {FILES} files"}
    await agent.update_artifact(sent.artifact_id, updates={"job": done}, final=True)
