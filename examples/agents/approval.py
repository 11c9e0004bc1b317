"""Asks one person whether a tool may run, and waits for the decision.

hashee-codec play examples/agents/approval.py
"""

from hashee_codec.agent import Agent
from hashee_codec.authoring import Artifact

CALL = {
    "tool_name": "delete_branches",
    "arguments": {"repository": "website", "branches": ["old-header", "test-fonts"]},
    "permission_scope": "repo:write",
    "timeout_ms": 300_000,  # `ask` waits this long, and then ends the card
}


def notice(icon: str, outcome: str) -> Artifact:
    return {"subtype": "info", "payload": {"icon": icon, "body": f"**{outcome}**: `{CALL['tool_name']}`"}}


async def main(agent: Agent) -> None:
    try:
        # Only person-1 may answer: try the page's other people too.
        answer = await agent.ask(
            {"subtype": "tool_call", "payload": CALL}, title="Delete two branches?", responders=["person-1"]
        )
    except TimeoutError:
        print("Not answered in time")
        await agent.send_artifact(notice("warning", "Not answered in time"))
        return

    icon, outcome = ("check", "Approved") if answer.ref_action == "approve" else ("error", "Denied")
    print(f"{outcome} by {answer.sender_id}")
    await agent.update_artifact(answer.ref_artifact, notice(icon, outcome), final=True)
