"""Chooses and seals the frame that brings readers to a card's next state, and notes what became of it."""

from __future__ import annotations

import os
from typing import Any

from hashee_codec._artifact.card import Checked, check_held, revise
from hashee_codec._artifact.change import compacted, is_whole, make_change
from hashee_codec._errors import ValidationError
from hashee_codec._lifecycle import pacing, rules
from hashee_codec._lifecycle.record import CONTINUED, EXPIRED, LIVE, SPENT
from hashee_codec._lifecycle.rules import refusal
from hashee_codec._lifecycle.sent_card import FINAL, PACED, ROLLING, Draft, SentCard
from hashee_codec._lifecycle.table import Table
from hashee_codec._sealing.codec import Codec, expiry_of
from hashee_codec._sealing.frame import Frame
from hashee_codec._sealing.header import Header, check_own_id

Cards = Table[SentCard]

_IDS_REMEMBERED = 1000


class Sender:
    """The steps of one Outbox. If it `confirms`, a frame counts as unsent until `delivered` is called."""

    def __init__(self, codec: Codec, compact: bool, stored: bool) -> None:
        self.codec, self.limits, self.compact = codec, codec.limits, compact
        self.stored = self.confirms = stored
        self.used_ids: dict[str, None] = {}
        """The latest ids that the caller chose, since an old card's updates would fit a new one of its id."""
        self._name = os.urandom(6).hex()

    @property
    def carrier(self) -> str:
        return f"{self._name}-{os.getpid()}"  # a forked worker is another carrier

    def send(self, table: Cards, draft: Draft, ttl: object, expires_at: object) -> Frame:
        end = expiry_of(ttl, expires_at, table.now, self.limits)
        draft.responses.start_timer(None, draft.card.artifact, table.now)
        return self.begin(table, draft, end, None)[0]

    def begin(self, table: Cards, draft: Draft, expires_at: int, replaced: SentCard | None) -> list[Frame]:
        """The expiry of the `replaced` card, if that is live, and then the new card's frame."""
        card, title, summary, forwardable = draft.card, draft.title, draft.summary, draft.forwardable
        now, chosen = table.now, draft.artifact_id or card.own_id
        frame = self.codec._seal_whole(
            card, draft.artifact_id, 0, expires_at, title, summary, forwardable, now
        )
        key = frame.header.artifact_id
        if chosen and (key in self.used_ids or table.get(key) or any(table.listed(f"latest {key}"))):
            raise refusal("id_in_use", key)
        ending = replaced is not None and replaced.state == LIVE
        if table.has_live("", self.limits.max_live + ending):
            raise refusal("too_many_live", key)
        frames = [self.expire(table, replaced, True), frame] if replaced and ending else [frame]

        record = SentCard(key, frame.header.sender_id, expires_at)
        record.title, record.summary, record.forwardable = title, summary, forwardable
        record.responses, record.whole_bytes = draft.responses, len(frame.data)
        record.began_at = record.revised_at = record.sent_at = now
        record.ttl = max(int(expires_at - now), 1)
        record.show(card)
        table.add(record)
        if replaced is not None:
            record.ttl, record.interval, record.asked = replaced.ttl, replaced.interval, replaced.asked
            if replaced.successor is None:  # a spent card can roll over twice, and then the first goes on
                record.first_id, replaced.successor = replaced.first_id, key
                table.reindex(replaced)
                table.reindex(record)
        if self.confirms:
            self._hand_out(table, record, frame)
        if chosen and not self.stored:
            self.used_ids[key] = None
            if len(self.used_ids) > _IDS_REMEMBERED:
                del self.used_ids[next(iter(self.used_ids))]
        return frames

    def update(self, table: Cards, artifact_id: str, artifact: Any, final: bool) -> Frame | None:
        """Seals and records the step to `artifact`, or returns None if readers have it already."""
        record = rules.known(table, artifact_id)
        # A spent card passes only to have its last frame made good.
        if record.card is None or (record.state != LIVE and not record.unsure):
            raise refusal("ended", artifact_id)
        new, change = revise(record.card, artifact, self.limits)
        return self._step(table, record, new, change, final)

    def stage(self, table: Cards, artifact_id: str, artifact: Any, interval: float) -> Frame | None:
        """As `update` if the card's turn has come, and otherwise holds the state."""
        record, limits = rules.known_live(table, artifact_id), self.limits
        assert record.card is not None
        new, change = revise(record.card, artifact, limits)
        gap = pacing.stretched(record, interval, limits)
        if rules.updates_left(record, limits) == 1 or pacing.after(record, gap, table.now):
            self.hold(table, record, new, interval, PACED)
            return None
        frame = self._step(table, record, new, change, False)
        record.interval = interval
        return frame

    def _step(
        self, table: Cards, record: SentCard, new: Checked, change: dict[str, Any], final: bool
    ) -> Frame | None:
        artifact_id, old, limits = record.key, record.card, self.limits
        assert old is not None
        if not change:
            frame = self.again(record) if record.unsure else None
            record.staged = None
            if frame is None:
                pacing.schedule(table, record, limits)
            else:
                self._hand_out(table, record, frame)
            return frame
        if record.state != LIVE:
            raise refusal("ended", artifact_id)
        if record.updates + 1 >= limits.max_updates and not final:
            raise refusal("last_update", artifact_id)

        same_kind = "updates" in change
        if self.compact and not record.unsure:
            change = compacted(change, old.artifact, new.artifact)
        if record.unsure or (not same_kind and is_whole(change)):
            frame = self._whole(record, new, record.revision + 1)
            record.whole_bytes = len(frame.data)
        else:
            self.check_sendable(record, new)
            frame = self.codec._seal_step(artifact_id, record.revision + 1, change)

        if record.policy == "many":
            record.responses.keep_answerable(record.revision, old.artifact, record.shown())
        if same_kind:
            record.card = new
        else:
            record.show(new)
            record.responses.start_timer(old.artifact, new.artifact, table.now)
        rules.advance(table, record, frame.header, limits)
        record.staged, record.awaited = None, False
        record.revised_at = record.sent_at = table.now
        if self.confirms or record.unsure or record.due is not None:
            self._hand_out(table, record, frame)
        return frame

    def check_sendable(self, record: SentCard, card: Checked) -> None:
        """Raises unless a state could go in a whole frame, as a resend must."""
        if card.own_id is not None:
            check_own_id(card.own_id, record.key)
        # Base64 adds a third. The margin is for a longer preview and header.
        if not 0 < record.whole_bytes <= self.limits.max_frame_bytes - len(card.data) * 4 // 3 - 2048:
            self._whole(record, card, record.revision + 1)

    def hold(self, table: Cards, record: SentCard, card: Checked, interval: float, pace: str) -> None:
        self.check_sendable(record, card)  # now, since a state that could never go would fail in every flush
        record.staged, record.interval, record.pace = card, interval, pace
        if record.due != pacing.due(record, self.limits, table.now):
            pacing.schedule(table, record, self.limits)

    def expire(self, table: Cards, record: SentCard, goes_on: bool = False) -> Frame:
        if record.state == LIVE:
            # A later end than the card's own tells a Ledger to let answers through.
            frame = self.codec._seal_end(record.key, record.revision + 1, record.expires_at + goes_on)
            if goes_on and record.card is not None:
                self._keep_last_revision(record, record.card)
            rules.advance(table, record, frame.header, self.limits)
        elif record.state != SPENT and record.unsure:
            frame = self.again(record)
        else:
            raise refusal("ended", record.key)
        self._hand_out(table, record, frame)
        return frame

    def again(self, record: SentCard) -> Frame:
        """A new frame that says where the card stands. It spends no update."""
        if record.card is not None:
            return self._whole(record, record.card, record.revision)
        return self.codec._seal_end(
            record.key, record.revision, record.expires_at + (record.state == CONTINUED)
        )

    def rollover(self, table: Cards, old: SentCard, card: Checked | None) -> list[Frame]:
        # A spent card can roll over again, but two cards that go on from one decision would give two.
        if old.card is None or (old.successor is not None and old.policy == "first"):
            raise refusal("ended", old.key)
        shown = self.without_id(old.card, (old.key, old.first_id))
        card = self.without_id(card or old.staged or old.card, (old.key, old.first_id))
        asks_the_same = old.state == LIVE and old.policy != "many" and shown.data == card.data
        responses = old.responses.successor(old.key if asks_the_same else None, old.revision)
        responses.start_timer(shown.artifact, card.artifact, table.now)
        draft = Draft(card, None, old.title, old.summary, old.forwardable, responses)
        return self.begin(table, draft, int(table.now) + old.ttl, old)

    def without_id(self, card: Checked, left_behind: tuple[str, ...]) -> Checked:
        """`card`, less an id of its own that a rollover leaves behind."""
        if card.own_id is None or card.own_id not in left_behind:
            return card
        rest = {name: value for name, value in card.artifact.items() if name != "artifact_id"}
        return check_held(rest, self.limits)

    def next_frames(self, table: Cards, final: bool) -> list[Frame]:
        """The frames of the card whose turn came first."""
        error = None
        for key in table.listed("due"):
            record = table.get(key)
            if record is None or record.due is None:
                continue
            if not final and pacing.wait(record, self.limits, table.now):
                break
            try:
                if frames := self.owed(table, record, final):
                    return frames
            except ValidationError as caught:  # such as under lower limits; it must not hold up the others
                error = error or caught
        if error:
            raise error
        return []

    def next_wait(self, table: Cards, skip: str) -> float | None:
        if self.first_unsent(table, skip):
            return 0
        for key in table.listed("due"):
            if (record := table.get(key)) and record.due is not None:
                wait = pacing.wait(record, self.limits, table.now)
                return wait if wait < 1e99 else None
        return None

    def first_unsent(self, table: Cards, skip: str) -> SentCard | None:
        for key in table.listed("unsent", skip):
            record = table.get(key)
            if record is not None and record.unsent is not None and not record.failed:
                return record
        return None

    def owed(self, table: Cards, record: SentCard, final: bool) -> list[Frame]:
        """The frames for a card's held state or failed delivery."""
        staged, card = record.staged, record.card
        if staged is not None and card is not None:
            last = rules.updates_left(record, self.limits) == 1 and staged.data != card.data
            if last and record.pace == ROLLING:
                return self.rollover(table, record, None)
            if final or not last or record.pace == FINAL:
                # It was checked when it was held, perhaps by an earlier release with looser rules.
                change = {} if staged.data == card.data else make_change(card.artifact, staged.artifact, 0)
                frame = self._step(table, record, staged, change, True)
                return [] if frame is None else [frame]
        frame = self.again(record)  # a held state goes on waiting for the last update
        self._hand_out(table, record, frame)
        return [frame]

    def unsent_frame(self, table: Cards, record: SentCard) -> Frame:
        """The card's unsent frame. One that another Outbox sealed for other readers is sealed afresh."""
        frame = record.unsent
        if frame is None or (record.carrier != self.carrier and not self._has_current_key(frame.header)):
            frame = self.again(record)
            self._hand_out(table, record, frame)
        return frame

    def carry(self, table: Cards, record: SentCard) -> Frame:
        """Hands out the unsent frame that another Outbox sealed, once."""
        frame = self.unsent_frame(table, record)
        record.unsent, record.carrier = (frame, self.carrier) if self.confirms else (None, "")
        table.reindex(record)
        return frame

    def is_unsent(self, record: SentCard, frame_nonce: bytes) -> bool:
        return record.unsent is not None and record.unsent.header.nonce == frame_nonce

    def settle(self, table: Cards, record: SentCard) -> None:
        """Notes that readers have been sent the card as it stands."""
        record.unsent, record.carrier, record.unsure, record.failed = None, "", False, False
        if record.staged is None:
            record.pace = PACED
        pacing.schedule(table, record, self.limits)

    def fail(self, table: Cards, record: SentCard) -> None:
        record.failed = record.unsure = True
        pacing.schedule(table, record, self.limits)

    def give_up(self, table: Cards, record: SentCard) -> None:
        """Ends a card that the relay says has ended."""
        if record.state == LIVE:
            table.end(record, EXPIRED)
        self.settle(table, record)

    def _hand_out(self, table: Cards, record: SentCard, frame: Frame) -> None:
        listed = self.confirms or record.due is not None or record.unsent is not None
        record.sent_at, record.awaited = table.now, False
        record.unsure, record.failed = self.confirms, False
        record.unsent, record.carrier = (frame, self.carrier) if self.confirms else (None, "")
        if record.staged is None:
            record.pace = PACED
        if listed:
            pacing.schedule(table, record, self.limits)

    def _has_current_key(self, header: Header) -> bool:
        key = self.codec.sealer.sealing_key(header.conversation_id, header.sender_id)
        return bool(set(key.wraps) == set(header.wraps or ()) if key.wraps else key.key_id == header.key_id)

    def _whole(self, record: SentCard, card: Checked, revision: int) -> Frame:
        """A frame with all there is to know of a card, which even a reader who has seen nothing can take."""
        return self.codec._seal_whole(
            card, record.key, revision, record.expires_at, record.title, record.summary, record.forwardable, 0
        )

    def _keep_last_revision(self, record: SentCard, card: Checked) -> None:
        shown = record.shown()
        if record.policy == "many":
            record.responses.keep_answerable(record.revision, card.artifact, shown)
        else:  # for the card that goes on, should it show the same
            record.responses.past, record.responses.hashes = [], {str(record.revision): shown}
