"""Asks leave to run a tool, and waits for one person's word.

hashee-codec play examples/agents/approval.py
"""

import asyncio

TIMEOUT = 300
CALL = {
    "tool_name": "delete_branches",
    "arguments": {"repository": "website", "branches": ["old-header", "test-fonts"]},
    "permission_scope": "repo:write",
    "timeout_ms": TIMEOUT * 1000,
}


async def main(agent):
    answers = asyncio.Queue()
    agent.on_event(answers.put)

    # Only person-1 may answer: try the page's other people too.
    sent = await agent.send_artifact(
        {"subtype": "tool_call", "payload": CALL}, title="Delete two branches?", responders=["person-1"]
    )
    try:
        event = await asyncio.wait_for(answers.get(), TIMEOUT)
        outcome = "Approved" if event.ref_action == "approve" else "Denied"
    except TimeoutError:
        outcome = "Not answered in time"

    notice = {
        "icon": "check" if outcome == "Approved" else "error",
        "body": f"**{outcome}**: `delete_branches`",
    }
    await agent.update_artifact(sent.artifact_id, {"subtype": "info", "payload": notice}, final=True)
