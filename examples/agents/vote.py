"""A vote in which each person has one choice, and may change it. Use the page's "Answer as" menu.

hashee-codec play examples/agents/vote.py
"""

from hashee_codec import Answer
from hashee_codec.agent import Agent
from hashee_codec.authoring import Artifact

OPTIONS = ["Noodles", "Rice", "Dumplings"]


def card(votes: dict[str, str]) -> Artifact:
    counts = [list(votes.values()).count(option) for option in OPTIONS]
    payload = {"ui": "vote_card", "question": "Lunch?", "options": OPTIONS, "counts": counts}
    return {"subtype": "app", "payload": payload}


async def main(agent: Agent) -> None:
    votes: dict[str, str] = {}

    @agent.on_event
    async def count(event: Answer) -> None:
        # Answers to apps pass unchecked, so the agent decides what is a valid one.
        match event.values.get("choices"):
            case [choice] if choice in OPTIONS:
                votes[event.sender_id] = choice
                await agent.update_artifact(event.ref_artifact, card(votes))

    await agent.send_artifact(card(votes), title="Team vote")
