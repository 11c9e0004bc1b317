"""Which responses to one card count: who may answer, which revision, how often, and no replays."""

from __future__ import annotations

from typing import Any

import cython

from hashee_codec._artifact import rules
from hashee_codec._errors import LifecycleError, invalid
from hashee_codec._limits import Limits
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import COUNT, damaged, member

if not cython.compiled:
    from hashee_codec._json.tree import same
    from hashee_codec._lifecycle.answers import check_answer, question_of
    from hashee_codec._lifecycle.life import refusal
    from hashee_codec._sealing.ids import id_argument, is_count, is_id

RECORDS_A_SENDER = 64

_ANSWERED_ONCE = cython.declare(
    frozenset, frozenset([name for name, shape in rules.PAYLOADS.items() if shape.answered_once])
)


class Responses:
    policy: str | None
    """"once", "many", or None to follow the kind of card, which an update may change."""
    responders: frozenset[str] | None
    past: list[Any]
    """The earlier revisions that can still be answered: {"first", "last", "question"} for each run."""
    senders: dict[str, Any]
    """For each sender, "latest" is its newest answers as nonce: (revision, sequence), and "dropped" the
    highest sequence dropped from there for each revision.

    An answer no newer than that is refused, so dropping a record never lets its replay in.
    """


def new_responses(policy: Any, responders: Any) -> Responses:
    if policy is not None and (type(policy) is not str or policy not in ("once", "many")):
        raise invalid("invalid_argument", "", 'responses must be "once" or "many"')
    if responders is not None and type(responders) not in (list, tuple, set, frozenset):
        raise invalid("invalid_argument", "", "responders must be a list or a set of sender ids")
    responses: Responses = Responses.__new__(Responses)
    responses.policy, responses.past, responses.senders = policy, [], {}
    if responders is not None:
        responses.responders = frozenset([id_argument("each of responders", name) for name in responders])
    return responses


@cython.cfunc
@cython.exceptval(-1)
def _is_once(responses: Responses, artifact: dict[str, Any]) -> cython.bint:
    if responses.policy is not None:
        return responses.policy == "once"
    return "blocks" in artifact or artifact["subtype"] in _ANSWERED_ONCE


def supersede(responses: Responses, artifact: dict[str, Any], revision: cython.longlong) -> cython.int:
    """Notes what `revision` asked, now that a later one follows it, if it can still be answered."""
    if not _is_once(responses, artifact):
        question = question_of(artifact)
        run = responses.past[-1] if responses.past else None
        if run is not None and run["last"] == revision - 1 and same(run["question"], question):
            run["last"] = revision
        else:
            responses.past.append({"first": revision, "last": revision, "question": question})
    return 0


def accept(
    responses: Responses,
    artifact: dict[str, Any],
    staged: dict[str, Any] | None,
    revision: cython.longlong,
    message: Message,
    limits: Limits,
) -> cython.int:
    """Raises unless `message` counts as an answer to the card, now at `revision`. Only then records it."""
    header = message.header
    if responses.responders is not None and header.sender_id not in responses.responders:
        raise LifecycleError("not_a_responder", "this sender may not answer this card", header.artifact_id)
    records: dict[str, Any] = responses.senders.get(header.sender_id) or {"latest": {}, "dropped": {}}
    latest, dropped, nonce = records["latest"], records["dropped"], header.nonce.hex()
    if nonce in latest:
        raise refusal("duplicate", header.artifact_id)
    questions = [question_of(artifact)] if header.revision == revision else []
    if _is_once(responses, artifact):
        # A held state is what the sender now means, though no reader has seen it.
        if not questions or (staged is not None and not same(staged, artifact)):
            raise refusal("stale_response", header.artifact_id)
        if str(revision) in dropped or any([earlier[0] == revision for earlier in latest.values()]):
            reason = "this sender has answered this revision"
            raise LifecycleError("already_answered", reason, header.artifact_id)
    else:
        questions += [
            run["question"] for run in responses.past if run["first"] <= header.revision <= run["last"]
        ]
        if not questions or message.sequence <= dropped.get(str(header.revision), -1):
            raise refusal("stale_response", header.artifact_id)
    if header.sender_id not in responses.senders and len(responses.senders) >= limits.max_responders:
        reason = f"{limits.max_responders:,} senders have answered this card, which is the limit"
        raise LifecycleError("too_many_responders", reason, header.artifact_id)
    check_answer(questions[0], cython.cast(str, message.ref_action), message.values)
    latest[nonce] = (header.revision, message.sequence)
    if len(latest) > RECORDS_A_SENDER:
        answered, sequence = latest.pop(min([(place[1], key) for key, place in latest.items()])[1])
        dropped[str(answered)] = max(sequence, dropped.get(str(answered), 0))
    responses.senders[header.sender_id] = records
    return 0


def responses_state(responses: Responses) -> dict[str, Any]:
    return {
        "policy": responses.policy,
        "responders": None if responses.responders is None else sorted(responses.responders),
        "past": responses.past,
        "senders": responses.senders,
    }


def restore_responses(state: Any) -> Responses:
    """The caller checks each past question, which is a card."""
    policy = member(state, "policy", (str, type(None)))
    responders = member(state, "responders", (list, type(None)))
    if policy not in (None, "once", "many") or not all([is_id(name) for name in responders or ()]):
        raise damaged("a card's rule for responses is not valid")
    responses: Responses = new_responses(policy, responders)
    for run in member(state, "past", list):
        first, last = member(run, "first", COUNT), member(run, "last", COUNT)
        responses.past.append(
            {"first": first, "last": last, "question": member(run, "question", (dict, type(None)))}
        )
    for sender_id, records in member(state, "senders", dict).items():
        latest, dropped = member(records, "latest", dict), member(records, "dropped", dict)
        counts = list(dropped.values())
        for place in latest.values():
            counts += place if type(place) is list and len(place) == 2 else [None]
        if not all([is_count(count) for count in counts]):
            raise damaged("a record of a response is not valid")
        responses.senders[sender_id] = {"latest": latest, "dropped": dropped}
    return responses
