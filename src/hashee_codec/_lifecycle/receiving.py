"""Which answers to an Outbox's cards count: from whom, to what, how often, until when, and no replays."""

from __future__ import annotations

from typing import Any

from hashee_codec._errors import LifecycleError
from hashee_codec._lifecycle import pacing
from hashee_codec._lifecycle.questions import check_answer, default_policy
from hashee_codec._lifecycle.record import CONTINUED, LIVE
from hashee_codec._lifecycle.replays import Replays
from hashee_codec._lifecycle.responses import answer_state
from hashee_codec._lifecycle.rules import CLOCK_SKEW, judge_response, known, refusal
from hashee_codec._lifecycle.sent_card import SentCard, latest
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits
from hashee_codec._sealing.codec import Codec
from hashee_codec._sealing.message import Message
from hashee_codec._sealing.stored import State
from hashee_codec._sealing.wire import read_frame


def open_response(codec: Codec, data: Any) -> Message:
    message = codec._open(read_frame(data, codec.limits))
    if message.header.type != "artifact_response":
        raise LifecycleError("wrong_type", "an Outbox takes only answers", message.header.artifact_id)
    return message


def accept(table: Table[SentCard], message: Message, limits: Limits) -> SentCard:
    """Raises unless `message` counts. Only then records it, and returns the live card that it counts on."""
    header = message.header
    artifact_id, sender_id, revision = header.artifact_id, header.sender_id, header.revision
    nonce = header.nonce.hex()
    answered = record = goes_on = judge_response(table, "", header)
    responders = record.responses.responders
    if sender_id == record.owner if responders is None else sender_id not in responders:
        raise refusal("not_a_responder", artifact_id)
    if answered.state == CONTINUED:
        goes_on = latest(table, artifact_id)
        if goes_on.state != LIVE:
            raise refusal("ended", artifact_id)
        if goes_on.responses.carried == artifact_id and revision == answered.revision - 1:
            record, revision = goes_on, 0  # one question under two ids, so one record of its answers

    responses = record.responses
    replays = responses.senders.get(sender_id) or Replays()
    if nonce in replays.latest or (record is not answered and _has_nonce(answered, sender_id, nonce)):
        raise refusal("duplicate", artifact_id)
    question, decision = _asked(record, revision, replays, message)
    _check_shown(answered, message, decision, table.now)
    if responses.deadline is not None and table.now > responses.deadline:
        raise refusal("timed_out", artifact_id)
    if sender_id not in responses.senders and len(responses.senders) >= limits.max_responders:
        reason = f"{limits.max_responders:,} senders have answered this card, which is the limit"
        raise LifecycleError("too_many_responders", reason, artifact_id)
    check_answer(question, message.ref_action or "", message.values, responses.actions)

    if record.card is not None and record.policy != "many":
        responses.keep(answer_state(message, record.first_id))
        responses.decided |= record.policy == "first"
    replays.add(nonce, revision, message.sequence)
    responses.senders[sender_id] = replays
    goes_on.awaited = True
    if goes_on.due is not None:
        pacing.schedule(table, goes_on, limits)
    return goes_on


def answers_to(table: Table[SentCard], artifact_id: str) -> list[State]:
    """A card's accepted answers, with those that a rollover overtook, which the next card keeps."""
    record = known(table, artifact_id)
    answers = list(record.responses.answers)
    successor = table.get(record.successor) if record.successor else None
    if successor is not None:
        kept = {answer["nonce"] for answer in answers}
        for answer in successor.responses.answers:
            if answer["artifact_id"] == artifact_id and answer["nonce"] not in kept:
                answers.append(answer)
    return answers


def _has_nonce(record: SentCard, sender_id: str, nonce: str) -> bool:
    replays = record.responses.senders.get(sender_id)
    return replays is not None and nonce in replays.latest


def _asked(record: SentCard, revision: int, replays: Replays, message: Message) -> tuple[Any, bool]:
    """The card or question that this sender may answer at `revision`, and whether it asks for a decision."""
    artifact_id, card = message.header.artifact_id, record.card
    once = card is not None and record.policy != "many"
    if once and record.policy == "first" and record.responses.decided:
        raise LifecycleError("already_answered", "this card has been decided", artifact_id)
    if not once and replays.may_have_dropped(revision, message.sequence):
        raise refusal("stale_response", artifact_id)
    if card is not None and revision == record.revision:
        # A held state is what the sender now means, though no reader has seen it.
        if once and record.staged is not None and record.staged.data != card.data:
            raise refusal("stale_response", artifact_id)
        if once and replays.has_answered(revision):
            raise LifecycleError("already_answered", "this sender has answered this revision", artifact_id)
        return card.artifact, default_policy(card.artifact) == "first"
    if not once:
        for run in record.responses.past:
            if run["first"] <= revision <= run["last"]:
                return run["question"], run["decision"]
    raise refusal("stale_response", artifact_id)


def _check_shown(record: SentCard, message: Message, required: bool, now: float) -> None:
    header = message.header
    current = record.card is not None and header.revision == record.revision
    if message.shown is not None:
        # Version 1 of the export kept no hashes of earlier revisions.
        shown = record.shown() if current else record.responses.hashes.get(str(header.revision))
        if shown is not None and shown != message.shown:
            raise refusal("stale_response", header.artifact_id)
    elif required:
        raise refusal("missing_shown", header.artifact_id)
    elif message.sequence < (min(record.revised_at if current else record.began_at, now) - CLOCK_SKEW) * 1e6:
        raise refusal("stale_response", header.artifact_id)  # it was sealed for an earlier card of this id
