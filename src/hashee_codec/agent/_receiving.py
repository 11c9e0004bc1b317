"""Reads the stream, has the Outbox judge each response, and runs the handlers of those that count."""

import asyncio
import inspect
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher
from hashee_codec.agent._backlog import Backlog, Entry
from hashee_codec.agent._calls import POLL_SECONDS, Calls, is_outage, log, pause
from hashee_codec.agent._transport import Transport

LEASE_SECONDS = 5.0
"""How long after a worker's last sign of life another may take over the answer that it was handling."""


class Receiver:
    """`listen`, `sort` and `handle` each run as a task."""

    def __init__(
        self,
        cards: Dispatcher,
        calls: Calls,
        transport: Transport,
        limits: hc.Limits,
        on_answer: Callable[[], None],
    ) -> None:
        self._cards, self._calls, self._transport, self._limits = cards, calls, transport, limits
        self._on_answer = on_answer
        self.handlers: list[Callable[[hc.Answer], object]] = []
        self.observers: list[Callable[[str | bytes, hc.CodecError | None], object]] = []
        self.asks: dict[asyncio.Event, str] = {}
        """What each waiting `ask` is woken by, and its card."""
        self.wake, self.drained = asyncio.Event(), asyncio.Event()
        self.closing = False
        self.finished = 0
        self._backlog, self._arrived = Backlog(), asyncio.Event()
        self._listening: asyncio.Timeout | None = None
        self._stored_cursor: int | None = None
        self._unfinished: str | None = None
        self._warned = self._has_set_aside = False

    async def load_cursor(self) -> None:
        self._backlog.latest = self._stored_cursor = await self._calls.once(self._cards.cursor)

    async def listen(self) -> None:
        while True:
            if self._backlog.latest is not None and hasattr(self._transport, "resume"):
                self._transport.resume(self._backlog.latest)
            try:
                async with asyncio.timeout(None) as listening:
                    self._listening = listening
                    return await self._transport.listen(self._receive)
            except TimeoutError:
                if not listening.expired():
                    raise
            finally:
                self._listening = None
            self._backlog.rewind()

    def read_skipped(self) -> None:
        """Has `listen` start again from the first response that the backlog had no room for."""
        if self._backlog.skipped_from is not None and self._listening and not self._listening.expired():
            self._listening.reschedule(0)

    def _receive(self, frame: str | bytes, cursor: int | None = None) -> None:
        cursor = cursor if hasattr(self._transport, "resume") else None
        try:
            header = hc.inspect(frame, limits=self._limits)
        except hc.CodecError as error:
            log.warning("dropped a frame: %s", error)
        else:
            if header.type == "artifact_response":
                self._keep(header.artifact_id, frame, cursor)
        self._backlog.latest = cursor

    def _keep(self, artifact_id: str, frame: str | bytes, cursor: int | None) -> None:
        awaited = artifact_id in self.asks.values()
        if self.closing and cursor is None and not awaited:
            return
        if cursor is None or self._backlog.has_room(awaited=awaited):
            self._backlog.add(artifact_id, frame, cursor)
            self._arrived.set()
        else:
            self._backlog.skip()
            self._warn_once("further ones are left on the relay until there is room")

    def _warn_once(self, fate: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("too many answers are waiting for a handler; %s", fate)

    async def sort(self) -> None:
        """Judges at once what no handler will get, so that `ask` need not wait for the handlers."""
        backlog = self._backlog
        while True:
            self._arrived.clear()
            while backlog.unsorted:
                entry = backlog.unsorted[0]
                if await self._calls.insist(self._cards.was_asked, entry.artifact_id) is False:
                    backlog.in_turn.append(backlog.unsorted.popleft())
                else:
                    # With no cursor, since others before it may be unjudged.
                    await self._judge(entry, partial(self._cards.accept, handle=False))
                    backlog.remove_first(backlog.unsorted)
                while not self.handlers and (excess := backlog.take_excess()):
                    if await self._judge(excess, self._cards.set_aside):
                        self._has_set_aside = True
                self.wake.set()
            if not backlog.in_turn:
                self.read_skipped()
            await pause(self._arrived, POLL_SECONDS)
            if not self._arrived.is_set():
                await self._save_cursor()

    async def handle(self) -> None:
        while True:
            self.wake.clear()
            if answer := await self._next_answer():
                await self._run_handlers(answer)
            elif not self._has_turn():
                if self.closing and not self._backlog.unsorted:
                    self.drained.set()
                await pause(self.wake, POLL_SECONDS if self._cards.stored else None)

    def _has_turn(self) -> bool:
        """While closing, what the relay will give again is left to the next Agent."""
        waiting = self._backlog.in_turn
        return bool(self.handlers and waiting and not (self.closing and waiting[0].cursor is not None))

    async def _next_answer(self) -> hc.Answer | None:
        if self.handlers and (self._has_set_aside or not self.closing):
            if answer := await self._calls.insist(self._cards.claim):
                return answer
            self._has_set_aside = False
        if not self._has_turn():
            return None
        # An answer is judged only in its turn, as the handler of the last one may have changed the card.
        entry = self._backlog.in_turn[0]
        answer = await self._judge(entry, partial(self._cards.accept, cursor=entry.cursor))
        self._backlog.remove_first(self._backlog.in_turn)
        if not self._backlog.in_turn:
            self._arrived.set()
        return answer

    async def _judge(
        self, entry: Entry, accept: Callable[[str | bytes], hc.Answer | None]
    ) -> hc.Answer | None:
        answer, refusal = None, None
        try:
            if (answer := await self._calls.insist(accept, entry.data)) is None:
                self._warn_once('the oldest to cards with responses="many" are dropped')
                return None
        except hc.StoreError:  # no verdict on the answer, so the Agent stops rather than pass it by
            raise
        except hc.CodecError as error:
            refusal = error
            # Every worker gets every answer, and some are repeats or are for other senders.
            routine = error.code in ("duplicate", "unknown_artifact")
            log.log(logging.DEBUG if routine else logging.INFO, "refused an answer: %s", error)
        for observer in list(self.observers):
            try:
                observer(entry.data, refusal)
            except Exception:
                log.exception("a verdict callback failed")
        for news in self.asks:  # after a refusal too, since another worker may have accepted it
            news.set()
        self._on_answer()
        return answer

    async def _run_handlers(self, answer: hc.Answer) -> None:
        self._unfinished, done = answer.id, threading.Event()
        if self._cards.stored:  # in a thread, because a handler may block the loop for longer than a lease
            threading.Thread(target=self._renew, args=(answer.id, done), daemon=True).start()
        try:
            for handler in list(self.handlers):
                error = await _run_alone(handler, answer)
                if error is not None and self._cards.stored and is_outage(error):
                    break  # the lease runs out, and the answer comes again
            else:
                await self._calls.insist(self._cards.finish, answer.id)
        finally:
            done.set()
        self._unfinished = None
        self.finished += 1

    def _renew(self, answer_id: str, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / 5):
            with suppress(hc.StoreError):
                self._cards.renew(answer_id)

    async def _save_cursor(self) -> None:
        cursor = self._backlog.judged_up_to()
        if cursor is not None and cursor != self._stored_cursor:
            with suppress(hc.StoreError):  # an older cursor only makes the next Agent read more
                await self._calls.once(self._cards.advance, cursor)
                self._stored_cursor = cursor

    async def hand_over(self) -> None:
        """Leaves the state ready for the next Agent, once the tasks have stopped."""
        await self._save_cursor()
        if self._unfinished is not None:
            with suppress(hc.StoreError):  # the lease then runs out by itself
                await self._calls.once(self._cards.release, self._unfinished)


async def _run_alone(handler: Callable[[hc.Answer], object], answer: hc.Answer) -> Exception | None:
    """In its own task, so that a cancellation that a handler lets out ends only that handler."""
    task = asyncio.create_task(_call(handler, answer))
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise
    if task.cancelled():
        log.error("an event handler ended with CancelledError")
        return None
    return task.result()


async def _call(handler: Callable[[hc.Answer], object], answer: hc.Answer) -> Exception | None:
    try:
        if inspect.isawaitable(result := handler(answer)):
            await result
    except Exception as error:
        log.exception("an event handler failed")
        return error
    return None
