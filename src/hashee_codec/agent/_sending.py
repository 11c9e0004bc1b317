"""Carries the Outbox's frames to the relay. The Outbox decides what is due, and records what arrived."""

import asyncio
import logging
from collections import deque

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher
from hashee_codec.agent._calls import POLL_SECONDS, Calls, log, pause
from hashee_codec.agent._transport import Refused, Transport, Unavailable, backoff

Outcome = asyncio.Future[hc.CodecError | None]
"""Set once the relay has a card's state, or has refused it."""


class Sender:
    def __init__(self, outbox: hc.Outbox, cards: Dispatcher, calls: Calls, transport: Transport) -> None:
        self._outbox, self._cards, self._calls, self._transport = outbox, cards, calls, transport
        self.delivered = 0
        self._requests: deque[tuple[str, Outcome]] = deque()
        self.wake = asyncio.Event()
        self.unreported: hc.CodecError | None = None
        """The first refusal of a frame that no call was waiting for."""

    def request(self, artifact_id: str) -> Outcome:
        """Has the card's newest state sent without waiting for its turn."""
        outcome: Outcome = asyncio.get_running_loop().create_future()
        self._requests.append((artifact_id, outcome))
        self.wake.set()
        return outcome

    async def request_all(self, artifact_ids: list[str]) -> list[hc.CodecError | None]:
        return await asyncio.gather(*map(self.request, artifact_ids))

    async def run(self) -> None:
        # Requests and paced states take turns, so that neither can starve the other.
        while True:
            self.wake.clear()
            if self._requests:
                await self._serve(*self._requests.popleft())
            try:
                wait = await self._send_due()
            except hc.CodecError as error:  # such as a Group that cannot seal until its next grant
                self._report(error)
                wait = POLL_SECONDS
            if self._requests or wait == 0:
                await asyncio.sleep(0)  # a transport need not suspend
            else:
                await pause(self.wake, wait)

    async def _serve(self, artifact_id: str, outcome: Outcome) -> None:
        refusal = None
        try:
            await self._send_newest(artifact_id)
        except hc.CodecError as error:
            refusal = error
        if not outcome.done():
            outcome.set_result(refusal)
        elif refusal and outcome.cancelled():
            self._report(refusal)

    async def _send_due(self) -> float | None:
        """Sends the card whose turn it is, if there is one. Returns the seconds until the next turn."""
        frames = await self._calls.insist(self._cards.take)
        if not frames:
            wait = await self._calls.insist(self._cards.next_due)
            return min(POLL_SECONDS if wait is None else wait, POLL_SECONDS) if self._cards.stored else wait
        artifact_id = frames[-1].artifact_id
        try:
            if not await self._send(frames, last_try=False):
                await self._send_newest(artifact_id)
        except hc.CodecError as error:
            # A new card can have its turn before its sender's request does, and is gone once refused.
            waiting = [
                outcome for name, outcome in self._requests if name == artifact_id and not outcome.done()
            ]
            if frames[0].type == "artifact" and waiting:
                waiting[0].set_result(error)
            else:
                self._report(error)
        return 0

    async def _send_newest(self, artifact_id: str) -> None:
        tries = 0
        while not await self._send(
            await self._calls.insist(self._cards.take, artifact_id), last_try=tries > 1
        ):
            tries += 1

    async def _send(self, frames: list[hc.Frame], *, last_try: bool) -> bool:
        """Returns False if the card needs other frames in the place of these. Raises a final refusal."""
        for frame in frames:
            try:
                await self._insist(frame)
            except Refused as error:
                lacks_base = error.code in ("gap", "unknown_artifact") and frame.type == "artifact_update"
                if lacks_base and not last_try:
                    await self._calls.insist(self._outbox.failed, frame)
                elif await self._calls.insist(self._cards.refused, frame, error.code):
                    # A Ledger calls a repeat stale once many answers have followed it, but takes it whole.
                    if last_try or error.code != "stale_revision":
                        raise
                return False
            await self._calls.insist(self._outbox.delivered, frame)
            self.delivered += 1
        return True

    async def _insist(self, frame: hc.Frame) -> None:
        """Sends the same bytes until the relay has them: that is how it can tell a repeat."""
        for delay in backoff():
            try:
                return await self._transport.send(frame.data)
            except Refused as error:
                if error.code == "duplicate":
                    return
                raise
            except OSError as error:
                told = error.retry_after if isinstance(error, Unavailable) else None
                log.log(logging.DEBUG if told or delay < 1 else logging.WARNING, "will retry: %s", error)
                await asyncio.sleep(told or delay)

    def _report(self, error: hc.CodecError) -> None:
        log.error("an update was not delivered: %s", error)
        self.unreported = self.unreported or error
