"""The rules of a card's life, for the Outbox, the Inbox and the Ledger alike. They read headers only.

`judge` decides and changes nothing; `advance` cannot fail. Whatever else may refuse a frame goes
between the two, and so a refused call changes no state.
"""

from __future__ import annotations

from hashee_codec._errors import LifecycleError
from hashee_codec._lifecycle.record import CONTINUED, EXPIRED, LIVE, SPENT, R, Record, unseen_key
from hashee_codec._lifecycle.table import Table
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header

CLOCK_SKEW = 300
"""The seconds by which two parties' clocks may differ."""

_TAG_BYTES = 6
"""How much of a frame's nonce is remembered, to tell a repeat from another late frame."""

_REASONS = {
    "unknown_artifact": "this card is not known here: its lifetime has passed, or its first frame has not"
    " arrived and its sender should resend it",
    "ended": "this card has ended; its sender can send a new one",
    "not_owner": "only the sender who created this card can update or expire it",
    "duplicate": "this frame has arrived before; nothing more needs doing",
    "stale_revision": "the card is at this revision or a later one already; drop this frame",
    "gap": "this change is based on a revision that is not the one held here; its sender should resend",
    "conflict": "a different card is held here under this id and revision; its sender should use a new id",
    "id_in_use": "a card with this id has been sent; use a new id",
    "last_update": "only the last update is left: pass final=True to end the card, or call rollover()",
    "too_many_live": "the conversation has as many live cards as it may; expire one first",
    "too_many_ended": "this sender has more ended cards than are remembered here, and this may be one of"
    " them; if it is new, send it with a longer ttl",
    "stale_response": "this does not answer the card as it now stands; look at it and answer again",
    "revision_required": "this card has changed since it arrived; pass the revision that the person saw",
    "missing_shown": "an answer to this card must carry the hash of what was shown; seal it with"
    " Inbox.respond, or pass shown= to seal_response",
    "timed_out": "this answer came after the card's timeout_ms",
    "not_a_responder": "this sender may not answer this card",
    "reentrant_call": "a callback called the object that was calling it",
}


def refusal(code: str, artifact_id: str | None) -> LifecycleError:
    return LifecycleError(code, _REASONS[code], artifact_id)


def known(table: Table[R], artifact_id: str, scope: str = "") -> R:
    record = table.get(scope + artifact_id)
    if record is None:
        raise refusal("unknown_artifact", artifact_id)
    return record


def known_live(table: Table[R], artifact_id: str) -> R:
    record = known(table, artifact_id)
    if record.state != LIVE:
        raise refusal("ended", artifact_id)
    return record


def updates_left(record: Record, limits: Limits) -> int:
    # A card restored under a lower limit still has its last update.
    return max(limits.max_updates - record.updates, 1) if record.state == LIVE else 0


def judge(table: Table[R], key: str, header: Header, limits: Limits) -> R | None:
    """Raises unless a card, an update or an expiry may follow. Returns the card's record, if it has one."""
    record = table.get(key) or table.get(unseen_key(key, header.sender_id))
    if record is None:
        code = _why_not_begin(table, key[: key.rfind("\n") + 1], header, limits)
    elif header.sender_id != record.owner:
        code = "not_owner"
    elif header.revision <= record.revision or record.state != LIVE:
        code = _why_not_again(record, header)
    elif header.subtype is None:
        code = (
            None if header.based_on_revision is None or header.based_on_revision == record.revision else "gap"
        )
    else:
        code = None if header.expires_at is None or header.expires_at == record.expires_at else "conflict"
    if code is not None:
        raise refusal(code, header.artifact_id)
    return record


def _why_not_begin(table: Table[R], scope: str, header: Header, limits: Limits) -> str | None:
    if header.expires_at is None:  # an expiry, or an update that does not hold all there is to know
        return None if header.type == "artifact_expire" else "unknown_artifact"
    aged, trimmed = table.horizon(scope, header.sender_id)
    expires_at, now = header.expires_at, table.now
    if expires_at <= now or expires_at <= aged:
        return "ended"
    if header.type == "artifact_expire":
        return None
    if expires_at <= trimmed:
        return "too_many_ended"
    if header.revision < limits.max_updates and table.has_live(scope, limits.max_live):
        return "too_many_live"
    return None


def _why_not_again(record: Record, header: Header) -> str | None:
    """For a frame that cannot move the card on. Saying again where it stands is how losses are made good."""
    if _has_seen(record, header):
        return "duplicate"
    ending, again = header.type == "artifact_expire", header.revision == record.revision
    if record.state in (EXPIRED, CONTINUED):
        return None if ending and again else "ended"
    if not ending and header.expires_at is not None:
        if header.expires_at != record.expires_at:
            return "conflict"
        if again:
            return None
    return "ended" if record.state == SPENT else "stale_revision"


def judge_response(table: Table[R], scope: str, header: Header) -> R:
    """Raises unless the card can be answered at the header's revision."""
    record = known(table, header.artifact_id, scope)
    if _has_seen(record, header):
        raise refusal("duplicate", header.artifact_id)
    if record.state not in (LIVE, CONTINUED):
        raise refusal("ended", header.artifact_id)
    if header.revision > record.revision:
        raise refusal("stale_response", header.artifact_id)
    return record


def _has_seen(record: Record, header: Header) -> bool:
    return record.seen.find(header.nonce[:_TAG_BYTES]) >= 0


def remember(record: Record, header: Header, frames: int) -> None:
    """Notes a frame as the newest of a card's latest `frames`, which are known again if they are repeated."""
    seen = header.nonce[:_TAG_BYTES] + record.seen
    record.seen = seen if len(seen) <= _TAG_BYTES * frames else seen[: _TAG_BYTES * frames]


def begin(table: Table[R], kind: type[R], key: str, header: Header, limits: Limits) -> R:
    """Adds the record of a card whose first frame here `judge` has passed. `advance` must follow."""
    expires_at = header.expires_at
    if expires_at is None:  # an expiry that does not say how long its card had to live, or a grant
        expires_at = int(table.now) + limits.max_lifetime + CLOCK_SKEW
    if header.subtype is None:
        record = kind(unseen_key(key, header.sender_id), header.sender_id, expires_at)
        record.end(EXPIRED)
    else:
        record = kind(key, header.sender_id, expires_at)
        if header.revision >= limits.max_updates:
            record.state = SPENT
    table.add(record)
    return record


def advance(table: Table[R], record: R, header: Header, limits: Limits) -> None:
    """Moves a card on by a frame that `judge` has passed."""
    if header.type == "artifact_expire":
        goes_on = header.expires_at is not None and header.expires_at > record.expires_at
        if record.state == LIVE:
            table.end(record, CONTINUED if goes_on else EXPIRED)
    elif header.revision > record.revision:
        record.updates += 1
        if header.expires_at is not None:
            # An Outbox skips no revision, so its whole frames tell how many updates went before, seen or not.
            record.updates = max(record.updates, header.revision)
        if record.updates >= limits.max_updates:
            table.end(record, SPENT)
    record.revision = header.revision


def drop_sender(table: Table[R], scope: str, sender_id: str) -> list[str]:
    """Ends a sender's live cards, and returns their ids."""
    found = [record for key in table.live(scope) if (record := table.get(key))]
    dropped = [record for record in found if record.owner == sender_id and record.state == LIVE]
    for record in dropped:
        table.end(record, EXPIRED)
    table.trim(scope, sender_id)
    return [record.artifact_id for record in dropped]
