"""The side of an Outbox that the Agent drives. Every frame comes out of `take`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping
from typing import Any

from hashee_codec._artifact.card import apply, check_new
from hashee_codec._errors import invalid
from hashee_codec._json.writer import canonical
from hashee_codec._lifecycle import progress
from hashee_codec._lifecycle.card import Answer
from hashee_codec._lifecycle.outbox import Outbox, interval_argument
from hashee_codec._lifecycle.receiving import accept, open_response
from hashee_codec._lifecycle.record import LIVE
from hashee_codec._lifecycle.responses import answer_of, answer_state
from hashee_codec._lifecycle.rules import CLOCK_SKEW, known, refusal
from hashee_codec._lifecycle.sender import Cards
from hashee_codec._lifecycle.sent_card import FINAL, ROLLING, STALLED, draft_of, latest
from hashee_codec._sealing.frame import Frame, sha256
from hashee_codec._sealing.header import count_argument, id_argument
from hashee_codec._sealing.stored import State

_BEGUN_REMEMBERED = 1000
_NOT_HELD = ("conflict", "not_owner", "ended", "too_many_live", "too_many_ended", "lifetime_too_long")
"""The refusals of a new card by which a Ledger says that it does not hold that card."""


class Dispatcher:
    """Each call is one atomic change, and takes a card's first id or any later one.

    From now on `outbox` waits for each frame to be confirmed. An accepted answer is this Dispatcher's to
    handle for `lease` seconds, after which another worker may claim it.
    """

    def __init__(self, outbox: Outbox, *, lease: float = 5.0) -> None:
        self._outbox, self._sender, self._run = outbox, outbox._sender, outbox._cards.run
        self._codec, self._limits, self._lease = outbox.codec, outbox.codec.limits, lease
        self._name = os.urandom(8).hex()
        self._begun: deque[str] = deque(maxlen=_BEGUN_REMEMBERED)
        """The latest cards begun here. Any other may have reached readers, though it was never confirmed."""
        self._sender.confirms = True
        self.stored = self._sender.stored
        """Calls wait for a store."""

    def send(self, artifact: Mapping[str, Any], **options: Any) -> Frame:
        """Begins a card. `take` gives the same frame."""
        frame = self._outbox.send(artifact, **options)
        self._begun.append(frame.artifact_id)
        return frame

    def ask(
        self, artifact: Mapping[str, Any], *, ttl: Any = None, expires_at: Any = None, **options: Any
    ) -> tuple[str, float]:
        """Begins a card, unless it was asked under its id on the same terms. Returns the id and its time."""
        if options.get("responses") == "many":
            raise invalid("invalid_argument", "", 'a card that is asked takes responses="first" or "once"')
        self._codec._same_conversation(options.pop("conversation_id", None))
        draft = draft_of(
            self._limits, artifact, **{**options, "responses": options.get("responses") or "first"}
        )
        key = draft.artifact_id or draft.card.own_id
        terms = [draft.title, draft.summary, draft.responses.policy]
        names = [
            None if it is None else sorted(it) for it in (draft.responses.responders, draft.responses.actions)
        ]
        asked = sha256(canonical([*terms, *names]) + draft.card.data).hex()

        def step(table: Cards) -> tuple[str, float, bool]:
            record = found = table.get(key) if key else None
            if record is None:
                record = known(table, self._sender.send(table, draft, ttl, expires_at).artifact_id)
                record.asked = asked
            elif record.asked != asked:
                raise refusal("id_in_use", key)
            return record.key, record.began_at, found is None

        artifact_id, began_at, new = self._run(step)
        if new:
            self._begun.append(artifact_id)
        return artifact_id, began_at

    def change(
        self, artifact_id: str, change: Mapping[str, Any], *, interval: float = 0.2, final: bool = False
    ) -> None:
        """Applies a change to the card's newest state, and holds the result for `take`."""
        key, interval = id_argument("artifact_id", artifact_id), interval_argument(interval)

        def step(table: Cards) -> None:
            record = latest(table, key)
            newest = record.staged or record.card
            if newest is None or (record.state != LIVE and not record.unsure):
                raise refusal("ended", key)
            card = check_new(apply(newest.artifact, change, limits=self._limits), self._limits)
            if record.first_id != record.key:
                card = self._sender.without_id(card, (record.first_id,))
            if record.state == LIVE:
                self._sender.hold(table, record, card, interval, FINAL if final else ROLLING)
            elif card.data == newest.data:
                record.pace = FINAL
                self._sender.fail(table, record)
            else:
                raise refusal("ended", key)

        self._run(step)

    def expire(self, artifact_id: str) -> None:
        key = id_argument("artifact_id", artifact_id)
        self._run(lambda table: self._sender.expire(table, latest(table, key)))

    def take(self, artifact_id: str | None = None) -> list[Frame]:
        """The frames of the card whose turn has come, or at once those of the given card."""
        if artifact_id is None:
            return self._run(self._next)
        return self._run(self._now, id_argument("artifact_id", artifact_id))

    def next_due(self) -> float | None:
        """Seconds until `take` has a frame, or None if only another call can give it one."""
        return self._run(self._sender.next_wait, "")

    def pending(self) -> list[str]:
        """The cards with a held state, or with a frame that is not confirmed."""

        def step(table: Cards) -> list[str]:
            due = list(table.listed("due"))  # first, or a state that another worker seals could be missed
            return list(dict.fromkeys([*table.listed("unsent"), *due]))

        return self._run(step)

    def refused(self, frame: Frame, code: str) -> bool:
        """Notes that the relay will not take a frame. Returns False if a later one has replaced it."""

        def step(table: Cards) -> bool:
            record = table.get(frame.artifact_id)
            if record is None or not self._sender.is_unsent(record, frame.header.nonce):
                return False
            unanswered = record.first_id == record.key and not record.responses.senders
            nobody_has_it = unanswered and (record.key in self._begun or code in _NOT_HELD)
            if frame.type == "artifact" and nobody_has_it:
                table.remove(record)
                self._sender.used_ids.pop(record.key, None)
            elif code == "ended":
                self._sender.give_up(table, record)
            else:
                if record.staged is None:  # else the newer state may fare better
                    record.pace = STALLED
                self._sender.fail(table, record)
            return True

        return self._run(step)

    def accept(self, data: Any, cursor: int | None = None, *, handle: bool = True) -> Answer:
        """As `Outbox.receive`. In the same change it moves the cursor, and notes the answer as unfinished."""
        message = open_response(self._codec, data)
        place = None if cursor is None else count_argument("cursor", cursor)

        def step(table: Cards) -> Answer:
            state = answer_state(message, accept(table, message, self._limits).first_id)
            answer = answer_of(state, self._codec.conversation_id)
            if place is not None:
                progress.advance_cursor(table, place)
            if handle:
                self._hold(table, {"id": answer.id, "answer": state, "at": table.now})
            return answer

        return self._run(step)

    def set_aside(self, data: Any) -> Answer | None:
        """As `accept`, for an answer that no handler can take yet. It waits for the first `claim`.

        An answer to a card that takes "many" gives None and is not recorded, which bounds the state.
        """
        message = open_response(self._codec, data)

        def step(table: Cards) -> Answer | None:
            if latest(table, message.header.artifact_id).policy == "many":
                return None
            state = answer_state(message, accept(table, message, self._limits).first_id)
            answer = answer_of(state, self._codec.conversation_id)
            entry = {"id": answer.id, "answer": state, "at": table.now, "holder": "", "lease": [0, 0]}
            progress.set_unfinished(table, answer.id, {**entry, "fresh": True})
            return answer

        return self._run(step)

    def answers(self, artifact_id: str) -> list[Answer]:
        key = id_argument("artifact_id", artifact_id)
        return self._run(lambda table: self._outbox._answers(latest(table, key).responses.answers))

    def was_asked(self, artifact_id: str) -> bool | None:
        """Whether `ask` began the card, or None if the card is not known."""

        def step(table: Cards) -> bool | None:
            record = table.get(artifact_id)
            return None if record is None else record.asked is not None

        return self._run(step)

    def cursor(self) -> int | None:
        return self._run(progress.cursor_of)

    def advance(self, cursor: int) -> None:
        self._run(progress.advance_cursor, count_argument("cursor", cursor))

    def claim(self) -> Answer | None:
        """The oldest unfinished answer that no worker holds, which is now this one's."""

        def step(table: Cards) -> Answer | None:
            for listed in progress.unfinished(table):
                entry = progress.get_unfinished(table, listed["id"])
                if entry is not None and not self._is_held(entry, table.now):
                    answer = answer_of(entry["answer"], self._codec.conversation_id, "fresh" not in entry)
                    self._hold(table, entry)
                    return answer
            return None

        return self._run(step)

    def renew(self, answer_id: str) -> None:
        def step(table: Cards) -> None:
            entry = progress.get_unfinished(table, answer_id)
            if entry is not None and entry["holder"] == self._name:
                self._hold(table, entry)

        self._run(step)

    def release(self, answer_id: str) -> None:
        def step(table: Cards) -> None:
            entry = progress.get_unfinished(table, answer_id)
            if entry is not None and entry["holder"] == self._name:
                progress.set_unfinished(table, answer_id, {**entry, "holder": "", "lease": [0, 0]})

        self._run(step)

    def finish(self, answer_id: str) -> None:
        self._run(progress.set_unfinished, answer_id, None)

    def _hold(self, table: Cards, entry: State) -> None:
        held = {**entry, "holder": self._name, "lease": [table.now, table.now + self._lease]}
        held.pop("fresh", None)
        progress.set_unfinished(table, entry["id"], held)

    def _is_held(self, entry: State, now: float) -> bool:
        if not self.stored:  # there is no other worker, only an earlier Dispatcher
            return bool(entry["holder"] == self._name)
        start, end = entry["lease"]
        return bool(start - CLOCK_SKEW <= now < end)  # a lease from a wrong clock does not hold

    def _next(self, table: Cards) -> list[Frame]:
        if record := self._sender.first_unsent(table, ""):
            return [self._sender.unsent_frame(table, record)]
        return self._sender.next_frames(table, False)

    def _now(self, table: Cards, artifact_id: str) -> list[Frame]:
        named, goes_on = table.get(artifact_id), latest(table, artifact_id)
        frames = []
        for record in [goes_on] if named is None or named is goes_on else [named, goes_on]:
            if record.due is not None:
                frames += self._sender.owed(table, record, False)
            elif record.unsent is not None:
                frames.append(self._sender.unsent_frame(table, record))
        return frames
