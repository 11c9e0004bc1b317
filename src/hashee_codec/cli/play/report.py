"""Prints each answer that an agent judges: as JSON if it counted, and with the reason if it did not."""

from contextlib import suppress

import hashee_codec as hc
from hashee_codec.cli.terminal import say, say_json


def print_verdict(outbox: hc.Outbox, frame: str | bytes, refusal: hc.CodecError | None) -> None:
    try:
        answer = outbox.codec.open(frame)
    except hc.CodecError as error:
        return say(f"refused a frame that does not open: {error}", error=True)
    if refusal is None:
        names = ("sender_id", "revision", "ref_action", "values")
        say_json({name: getattr(answer, name) for name in names}, indent=False)
    elif refusal.code != "duplicate":
        card = answer.artifact_id
        with suppress(hc.LifecycleError):  # the Outbox has forgotten it
            if preview := outbox.card(card).preview:
                card = f'"{preview}" ({card})'
        say(f'refused "{answer.ref_action}" from {answer.sender_id} on card {card}: {refusal}', error=True)
