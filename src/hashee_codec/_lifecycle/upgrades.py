"""Turns version 1 of each export into version 2. What it does not touch is checked when it is loaded."""

from __future__ import annotations

from hashee_codec._lifecycle.record import NUMBER
from hashee_codec._lifecycle.responses import timeout_of
from hashee_codec._sealing.stored import COUNT, State, member


def ledger_from_1(state: State) -> State:
    return {**state, "trimmed": {}, "doubted": 0}


def inbox_from_1(state: State) -> State:
    for card in member(state, "cards", list):
        changed = member(card, "revision", COUNT) > 0
        card["changed"] = changed
    return ledger_from_1(state)


def outbox_from_1(state: State) -> State:
    for card in member(state, "cards", list):
        if member(card, "state", str) == "expired":
            responses: State = {"policy": None, "responders": None, "past": [], "senders": {}}
            card.update(responses=responses, ttl=1, sent_at=0, interval=0, awaited=False)
        card.update(began_at=0, revised_at=0, first_id=card.get("artifact_id"), successor=None)
        card.update(unsure=True, unsent=None, due=None, pace="", whole_bytes=0, asked=None)
        _responses_from_1(member(card, "responses", dict), card)
    return {**ledger_from_1(state), "cursor": None, "unfinished": []}


def _responses_from_1(responses: State, card: State) -> None:
    senders = member(responses, "senders", dict)
    for replays in senders.values():
        replays["dropped"] = {
            revision: [0, last] for revision, last in member(replays, "dropped", dict).items()
        }
    for run in member(responses, "past", list):
        member(run, "first", COUNT)
        run["decision"] = False
    artifact = card.get("artifact")
    timeout = timeout_of(artifact) if type(artifact) is dict else None
    deadline = None if timeout is None else member(card, "sent_at", NUMBER) + timeout
    decision = type(artifact) is dict and artifact.get("subtype") in ("approval", "tool_call")
    responses.update(actions=None, hashes={}, answers=[], carried=None, deadline=deadline)
    responses["decided"] = decision and bool(senders)
