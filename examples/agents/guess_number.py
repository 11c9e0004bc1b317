"""Guess the number. The secret stays with the agent: no frame holds it until it is guessed.

hashee-codec play examples/agents/guess_number.py
"""

import random


def card(secret, guesses):
    def hint(number):
        return "too low" if number < secret else "too high" if number > secret else "right"

    payload = {
        "ui": "guess_number",
        "min": 1,
        "max": 100,
        "guesses": [{"number": number, "hint": hint(number)} for number in guesses],
        "message": f"{guesses[-1]} is {hint(guesses[-1])}" if guesses else "I have picked one",
        "over": secret in guesses,
    }
    return {"subtype": "app", "payload": payload}


async def main(agent):
    secret, guesses = random.randint(1, 100), []

    @agent.on_event
    async def guess(event):
        nonlocal secret, guesses
        number = event.values.get("number")
        if event.ref_action == "restart":
            secret, guesses = random.randint(1, 100), []
        elif number in range(1, 101) and number not in guesses and secret not in guesses:
            guesses.append(number)
        await agent.update_artifact(event.ref_artifact, card(secret, guesses))

    await agent.send_artifact(card(secret, guesses), title="Guess the number")
