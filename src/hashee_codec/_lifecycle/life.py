"""The rules of a card's life, for the Outbox, the Inbox and the Ledger alike. They read headers only.

`judge` decides and changes nothing; `record` cannot fail. Whatever else may refuse a frame goes
between the two, and so a refused call changes no state.
"""

from __future__ import annotations

from _thread import RLock
from heapq import heappop, heappush
from typing import Any

import cython
from cython.cimports.hashee_codec._json import capi
from cython.cimports.libc.string import memcmp

from hashee_codec._errors import LifecycleError, uninitialised
from hashee_codec._limits import Limits
from hashee_codec._sealing.header import Header

if not cython.compiled:
    from hashee_codec._limits import read_clock

    # A SPENT card has had its last update and can still be shown. An EXPIRED one was ended by its sender.
    LIVE, SPENT, EXPIRED = range(3)
    State = int
    # The seconds by which a sender's clock may run ahead.
    CLOCK_SKEW = 300

_TAG_BYTES = cython.declare(cython.Py_ssize_t, 6)
_OWNERS_SHARED = 256

_REASONS = {
    "unknown_artifact": "this card is not known here: its lifetime has passed, or its first frame has not"
    " arrived and its sender should resend it",
    "ended": "this card has ended; its sender can send a new one",
    "not_owner": "only the sender who created this card can update or expire it",
    "duplicate": "this frame has arrived before; nothing more needs doing",
    "stale_revision": "the card is at this revision or a later one already; drop this frame",
    "gap": "this change is based on a revision that is not the one held here; its sender should resend",
    "conflict": "a different card is held here under this id and revision; its sender should use a new id",
    "too_many_live": "the conversation has as many live cards as it may; expire one first",
    "stale_response": "this does not answer the card as it now stands; look at it and answer again",
    "reentrant_call": "a callback called the object that was calling it",
}


def refusal(code: str, artifact_id: Any) -> Any:
    return LifecycleError(code, _REASONS[code], artifact_id)


class Conversation:
    id: str
    owner: str | None
    """The newest card's sender. The next card is likely to have the same, and then shares the string."""
    cards: cython.Py_ssize_t
    live: cython.Py_ssize_t


class Life:
    """Where one card stands. It is kept until `expires_at`, after which no frame can begin it again."""

    key: str
    owner: str
    conversation: Conversation
    revision: cython.longlong
    expires_at: cython.longlong
    updates: cython.int
    state: cython.uchar
    unsure: cython.uchar
    """In an Outbox: readers may not hold the current revision, so the next frame must be whole."""
    seen: bytes
    """The start of the nonce of each of the latest frames."""
    content: Any
    """What the Outbox or the Inbox keeps of the card."""

    def __lt__(self, other: Life) -> bool:
        return self.expires_at < other.expires_at


class Lives:
    """A set of cards, and the lock that guards it."""

    cards: dict[str, Life]
    conversations: dict[str, Conversation]
    owners: dict[str, str]
    """Recent senders' ids, so that an agent in many conversations costs one string."""
    by_end: list[Life]
    """A heap, the first to end on top."""
    limits: Limits
    clock: Any
    shared: cython.bint
    """Serves many conversations, so keys name the conversation too."""
    window: cython.Py_ssize_t
    """How many of a card's frames are remembered, to tell a repeat from another late frame."""
    horizon: cython.double
    """The latest end of a forgotten card. Should the clock go back, nothing before this comes alive."""
    acquire: Any
    release: Any
    busy: cython.bint


def new_lives(limits: Limits, clock: Any, shared: cython.bint, window: cython.Py_ssize_t) -> Lives:
    lives: Lives = Lives.__new__(Lives)
    lives.cards, lives.conversations, lives.owners, lives.by_end = {}, {}, {}, []
    lives.limits, lives.clock, lives.shared, lives.window = limits, clock, shared, window
    lock = RLock()
    lives.acquire, lives.release = lock.acquire, lock.release
    return lives


def enter(lives: Lives | None) -> cython.double:
    """Takes the lock, forgets the cards whose time has passed, and returns the time. `leave` must follow."""
    if lives is None:
        raise uninitialised()
    now: cython.double = read_clock(lives.clock)
    lives.acquire()
    if lives.busy:
        lives.release()
        raise refusal("reentrant_call", None)
    lives.busy = True
    while lives.by_end and cython.cast(Life, lives.by_end[0]).expires_at <= now:
        life: Life = heappop(lives.by_end)
        lives.horizon = max(lives.horizon, cython.cast(cython.double, life.expires_at))
        del lives.cards[life.key]
        _end(life, EXPIRED)
        life.conversation.cards -= 1
        if not life.conversation.cards:
            del lives.conversations[life.conversation.id]
    return now


def leave(lives: Lives) -> cython.int:
    lives.busy = False
    lives.release()
    return 0


def key_of(lives: Lives, conversation_id: str, artifact_id: str) -> str:
    # No id holds a control character.
    return f"{conversation_id}\n{artifact_id}" if lives.shared else artifact_id


@cython.cfunc
def _early_end_key(lives: Lives, header: Header) -> str:
    """An expiry can overtake its card. It is kept by sender, since the card's owner is not yet known."""
    return f"{key_of(lives, header.conversation_id, header.artifact_id)}\t{header.sender_id}"


def known(lives: Lives, conversation_id: str, artifact_id: str) -> Life:
    life: Life | None = lives.cards.get(key_of(lives, conversation_id, artifact_id))
    if life is None:
        raise refusal("unknown_artifact", artifact_id)
    return life


def live(lives: Lives, conversation_id: str, artifact_id: str) -> Life:
    life: Life = known(lives, conversation_id, artifact_id)
    if life.state != LIVE:
        raise refusal("ended", artifact_id)
    return life


def judge(lives: Lives, header: Header, now: cython.double) -> Life | None:
    """Raises unless a card, an update or an expiry may follow. Returns the card's life, if it has begun."""
    life: Life | None = lives.cards.get(key_of(lives, header.conversation_id, header.artifact_id))
    if life is None:
        life = lives.cards.get(_early_end_key(lives, header))
    code = _why_not_begin(lives, header, now, False) if life is None else _why_not_follow(life, header)
    if code is not None:
        raise refusal(code, header.artifact_id)
    return life


def judge_beginning(lives: Lives, header: Header, now: cython.double, replacing: cython.bint) -> cython.int:
    """Raises unless a card with a new id may begin. If `replacing`, a live card is about to end."""
    code = _why_not_begin(lives, header, now, replacing)
    if code is not None:
        raise refusal(code, header.artifact_id)
    return 0


def remaining(lives: Lives, life: Life) -> cython.longlong:
    # A card restored under a lower limit still has its last update.
    return max(lives.limits.max_updates - life.updates, 1) if life.state == LIVE else 0


@cython.cfunc
def _why_not_begin(lives: Lives, header: Header, now: cython.double, replacing: cython.bint) -> Any:
    if header.expires_at is not None and header.expires_at <= max(now, lives.horizon):
        return "ended"
    if header.type == "artifact_expire":
        return None
    if header.expires_at is None:  # an update that does not hold all there is to know
        return "unknown_artifact"
    conversation: Conversation | None = lives.conversations.get(header.conversation_id)
    full: cython.bint = conversation is not None and conversation.live - replacing >= lives.limits.max_live
    return "too_many_live" if full and header.revision < lives.limits.max_updates else None


@cython.cfunc
def _why_not_follow(life: Life, header: Header) -> Any:
    ending: cython.bint = header.type == "artifact_expire"
    if header.sender_id != life.owner:
        return "not_owner"
    if _has_seen(life, header):
        return "duplicate"
    # Saying again where the card stands, in a new frame, spends nothing: that is how losses are made good.
    again: cython.bint = header.revision == life.revision
    if life.state == EXPIRED:
        return None if ending and again else "ended"
    if not ending and header.expires_at is not None:
        if header.expires_at != life.expires_at:
            return "conflict"
        if again:
            return None
    if life.state == SPENT:
        return "ended"
    if header.revision <= life.revision:
        return "stale_revision"
    if (
        header.subtype is None
        and header.based_on_revision is not None
        and header.based_on_revision != life.revision
    ):
        return "gap"
    return None


def judge_response(lives: Lives, header: Header) -> Life:
    """Raises unless the card can be answered at the header's revision."""
    life: Life = known(lives, header.conversation_id, header.artifact_id)
    if _has_seen(life, header):
        raise refusal("duplicate", header.artifact_id)
    if life.state != LIVE or header.revision > life.revision:
        raise refusal("ended" if life.state != LIVE else "stale_response", header.artifact_id)
    return life


def record(lives: Lives, life: Life | None, header: Header, now: cython.double) -> Life:
    """Moves a card on by a frame that `judge` has passed."""
    ending: cython.bint = header.type == "artifact_expire"
    if life is None:
        key = (
            _early_end_key(lives, header)
            if ending
            else key_of(lives, header.conversation_id, header.artifact_id)
        )
        end = header.expires_at
        if end is None:  # an expiry that does not say how long its card had to live
            end = int(now) + lives.limits.max_lifetime + CLOCK_SKEW
        life = add(lives, key, header.conversation_id, header.sender_id, end, LIVE)
    if ending:
        _end(life, EXPIRED)
    elif header.revision > life.revision:
        # An Outbox skips no revision, so its whole frames tell how many updates went before, seen or not.
        told: cython.longlong = header.revision if header.expires_at is not None else 0
        life.updates = min(max(life.updates + 1, told), 1 << 30)
        if life.updates >= lives.limits.max_updates:
            _end(life, SPENT)
    life.revision = header.revision
    remember(lives, life, header)
    return life


def add(
    lives: Lives, key: str, conversation_id: str, owner: str, expires_at: cython.longlong, state: State
) -> Life:
    conversation: Conversation | None = lives.conversations.get(conversation_id)
    if conversation is None:
        conversation = lives.conversations[conversation_id] = Conversation.__new__(Conversation)
        conversation.id = conversation_id
    if conversation.owner != owner:
        if len(lives.owners) >= _OWNERS_SHARED:
            lives.owners.clear()
        conversation.owner = lives.owners.setdefault(owner, owner)
    conversation.cards += 1
    conversation.live += state == LIVE
    life: Life = Life.__new__(Life)
    life.key, life.conversation, life.owner = key, conversation, conversation.owner
    life.expires_at, life.state, life.seen = expires_at, state, b""
    lives.cards[key] = life
    heappush(lives.by_end, life)
    return life


@cython.cfunc
@cython.exceptval(-1)
def _end(life: Life, state: State) -> cython.int:
    life.conversation.live -= life.state == LIVE
    life.state = state
    if state == EXPIRED:
        life.content = None
    return 0


def remember(lives: Lives, life: Life, header: Header) -> cython.int:
    if lives.window:
        life.seen = header.nonce[:_TAG_BYTES] + life.seen[: _TAG_BYTES * (lives.window - 1)]
    return 0


@cython.cfunc
@cython.exceptval(-1)
def _has_seen(life: Life, header: Header) -> cython.bint:
    seen: cython.p_uchar = capi.bytes_data(capi.ref(life.seen))
    index: cython.Py_ssize_t
    for index in range(len(life.seen) // _TAG_BYTES):
        if memcmp(seen + index * _TAG_BYTES, capi.bytes_data(capi.ref(header.nonce)), _TAG_BYTES) == 0:
            return True
    return False
