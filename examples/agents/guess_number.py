"""Guess the number. The secret stays with the agent: no frame holds it until it is guessed.

hashee-codec play examples/agents/guess_number.py
"""

import random

from hashee_codec import Answer
from hashee_codec.agent import Agent
from hashee_codec.authoring import Artifact


def hint(secret: int, number: int) -> str:
    return "too low" if number < secret else "too high" if number > secret else "right"


def card(secret: int, guesses: list[int], message: str = "I have picked one") -> Artifact:
    payload = {
        "ui": "guess_number",
        "min": 1,
        "max": 100,
        "guesses": [{"number": number, "hint": hint(secret, number)} for number in guesses],
        "message": message,
        "over": secret in guesses,
    }
    return {"subtype": "app", "payload": payload}


async def main(agent: Agent) -> None:
    secret = random.randint(1, 100)
    guesses: list[int] = []

    @agent.on_event
    async def guess(event: Answer) -> None:
        nonlocal secret, guesses
        number, over = event.values.get("number"), secret in guesses
        # A second press of "Play again" can arrive when the next game has begun.
        if event.ref_action == "restart" and over:
            secret, guesses = random.randint(1, 100), []
            await agent.update_artifact(event.ref_artifact, card(secret, guesses))
        elif type(number) is int and 1 <= number <= 100 and not over:
            if number in guesses:
                message = f"You have tried {number} already: it is {hint(secret, number)}"
            else:
                message = f"{number} is {hint(secret, number)}"
                guesses.append(number)
            await agent.update_artifact(event.ref_artifact, card(secret, guesses, message))

    await agent.send_artifact(card(secret, guesses), title="Guess the number")
