"""The Agent: its calls, and the three tasks that send, listen and run the handlers."""

import asyncio
import inspect
import logging
from collections import deque
from collections.abc import Callable, Collection, Coroutine, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal, Self, TypeVar

import hashee_codec as hc
from hashee_codec.agent._cards import Cards, Event
from hashee_codec.agent._transport import Refused, Transport, Unavailable, backoff

log = logging.getLogger("hashee_codec.agent")

Handler = TypeVar("Handler", bound=Callable[[Event], object])


class Agent:
    """Sends and updates cards in the Codec's conversation. Use it with `async with`.

    A card's updates go `interval` seconds apart. Leaving the block waits up to `close_timeout` seconds
    for what is still to be sent. Pass `outbox` for one that is compact, or restored.
    """

    def __init__(
        self,
        codec: hc.Codec,
        transport: Transport,
        *,
        outbox: hc.Outbox | None = None,
        interval: float = 0.2,
        close_timeout: float = 10,
    ) -> None:
        if not 0 <= interval < 1e9:
            raise ValueError("interval must be seconds, 0 or more")
        self.outbox = hc.Outbox(codec) if outbox is None else outbox
        self._codec, self._transport, self._close_timeout = codec, transport, close_timeout
        self._cards = Cards(self.outbox, codec.limits, interval)
        self._queue: deque[tuple[hc.Frame, asyncio.Future[None] | None]] = deque()
        """Frames in the order of sending, each with the future that its caller awaits, if one does."""
        self._flushes: list[asyncio.Future[None]] = []
        self._unreported: hc.CodecError | None = None
        self._answers: asyncio.Queue[tuple[str, str | bytes]] = asyncio.Queue()
        self._handlers: list[Callable[[Event], object]] = []
        self._has_handler, self._wake = asyncio.Event(), asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        if self._tasks:
            raise RuntimeError("an Agent runs once; make a new one, and pass it this one's outbox")
        jobs: list[Coroutine[Any, Any, None]] = [
            self._transport.listen(self._receive),
            self._send_all(),
            self._handle_all(),
        ]
        self._tasks = [asyncio.create_task(job) for job in jobs]
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                await self._last_flush()
            elif issubclass(kind, Exception):  # a card that reports this very failure should still arrive
                with suppress(Exception):
                    await self._last_flush()
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await self._transport.close()

    async def send_artifact(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        responses: Literal["once", "many"] | None = None,
        responders: Collection[str] | None = None,
        conversation_id: str | None = None,
    ) -> hc.Frame:
        """Sends a new card, and returns once the server has it. The options are those of `Outbox.send`."""
        self._check(conversation_id)
        frame = self.outbox.send(
            artifact,
            title=title,
            summary=summary,
            forwardable=forwardable,
            artifact_id=artifact_id,
            ttl=ttl,
            expires_at=expires_at,
            responses=responses,
            responders=responders,
        )
        await self._deliver(frame)
        return frame

    async def update_artifact(
        self,
        ref_artifact: str,
        artifact: Mapping[str, Any] | None = None,
        *,
        updates: Mapping[str, Mapping[str, Any]] | None = None,
        revision: int | None = None,
        based_on_revision: int | None = None,
        final: bool = False,
        conversation_id: str | None = None,
    ) -> None:
        """Gives a card a new state: `artifact` (whole, or `{"payload": ...}`), or `updates` by block key.

        It returns at once, and the newest state goes in its turn. With `final`, the state goes now and
        the call returns once the server has it. `revision` and `based_on_revision` only refuse a late call.
        """
        self._check(conversation_id)
        if (artifact is None) == (updates is None):
            raise hc.ValidationError([hc.Problem("invalid_argument", "", "pass one of artifact and updates")])
        track = self._cards.track(ref_artifact)
        change = {"updates": updates} if artifact is None else {"artifact": artifact}
        self._cards.change(track, change, revision, based_on_revision)
        if not final:
            self._wake.set()
            await asyncio.sleep(0)  # so that a loop which awaits nothing else lets frames out
        elif frame := self._cards.finish(track):
            await self._deliver(frame)
        else:  # this state is sealed already, but may still be on its way
            await self.flush()

    async def expire_artifact(self, ref_artifact: str, *, conversation_id: str | None = None) -> None:
        """Ends a card, and returns once the server knows."""
        self._check(conversation_id)
        await self._deliver(self._cards.expire(ref_artifact))

    def on_event(self, handler: Handler) -> Handler:
        """Registers a function or coroutine function for each answer that counts. It works as a decorator.

        Answers are handled one at a time, in order. An exception from a handler is logged.
        """
        self._handlers.append(handler)
        self._has_handler.set()
        return handler

    async def flush(self) -> None:
        """Sends every waiting state now, and returns once the server has them all.

        Raises the first refusal, since the last flush, of a frame that no call was awaiting.
        """
        self._check()
        self._flushes.append(done := asyncio.get_running_loop().create_future())
        await self._wait(done)
        error, self._unreported = self._unreported, None
        if error:
            raise error

    async def run_forever(self) -> None:
        """Serves until cancelled, or raises what stopped the Agent, such as a refused token."""
        self._check()
        await self._wait(asyncio.get_running_loop().create_future())

    def _check(self, conversation_id: str | None = None) -> None:
        if conversation_id not in (None, self._codec.conversation_id):
            message = "conversation_id is not this Agent's conversation"
            raise hc.ValidationError([hc.Problem("wrong_conversation", "", message)])
        stopped = [task for task in self._tasks if task.done()]
        if stopped and not stopped[0].cancelled():
            stopped[0].result()
        if stopped or not self._tasks:
            raise RuntimeError("this Agent is not running; call it inside `async with agent:`")

    async def _wait(self, done: asyncio.Future[None]) -> None:
        """Awaits `done`, unless the Agent stops first."""
        self._wake.set()
        try:
            await asyncio.wait([done, *self._tasks], return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                self._check()
            done.result()
        finally:
            done.cancel()

    async def _deliver(self, frame: hc.Frame) -> None:
        self._queue.append((frame, done := asyncio.get_running_loop().create_future()))
        await self._wait(done)

    async def _last_flush(self) -> None:
        try:
            await asyncio.wait_for(self.flush(), self._close_timeout)
        except TimeoutError:
            raise TimeoutError("the Agent closed before the server had taken all its frames") from None

    async def _send_all(self) -> None:
        # States are sealed only once the queue is empty, so an outage spends no updates on a backlog.
        while True:
            self._wake.clear()
            if self._queue:
                await self._send(*self._queue.popleft())
                continue
            try:
                self._enqueue(self._cards.due(hurry=bool(self._flushes)))
                pause = self._cards.next_due()
            except hc.CodecError as error:  # such as a Group that cannot seal until its next grant
                self._report(error)
                pause = 1
            if not self._queue:
                await self._rest(pause)

    def _enqueue(self, frames: list[hc.Frame]) -> None:
        self._queue.extend((frame, None) for frame in frames)

    def _report(self, error: hc.CodecError) -> None:
        log.error("an update was not delivered: %s", error)
        self._unreported = self._unreported or error

    async def _rest(self, seconds: float | None) -> None:
        while self._flushes:
            if not (done := self._flushes.pop()).done():
                done.set_result(None)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wake.wait()

    async def _send(self, frame: hc.Frame, done: asyncio.Future[None] | None) -> None:
        try:
            try:
                await self._insist(frame)
            except Refused as error:
                if error.code not in ("gap", "unknown_artifact") or frame.type != "artifact_update":
                    raise
                await self._send_whole(frame.artifact_id)
        except hc.CodecError as error:
            if frame.type == "artifact":  # nobody has the card, so it should not count as live
                with suppress(hc.CodecError):
                    self.outbox.expire(frame.artifact_id)
            if done is None or done.done():
                self._report(error)
            else:
                done.set_exception(error)
        if done is not None and not done.done():
            done.set_result(None)

    async def _send_whole(self, artifact_id: str) -> None:
        """For a server that lacks an update's base. The whole card also stands for the updates behind it."""
        whole = self.outbox.resend(artifact_id)
        self._queue = deque(
            (whole if frame.artifact_id == artifact_id else frame, done) for frame, done in self._queue
        )
        await self._insist(whole)

    async def _insist(self, frame: hc.Frame) -> None:
        """Sends the same bytes until the server has them: that is how it can tell a repeat."""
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

    def _receive(self, data: str | bytes) -> None:
        try:
            header = hc.inspect(data, limits=self._codec.limits)
        except hc.CodecError as error:
            log.warning("dropped a frame: %s", error)
            return
        if header.type == "artifact_response":
            self._answers.put_nowait((header.artifact_id, data))

    async def _handle_all(self) -> None:
        await self._has_handler.wait()
        while True:
            # An answer is judged only in its turn, as the handler of the last one may have changed the card.
            artifact_id, data = await self._answers.get()
            self._wake.set()  # an answer can make a waiting state due sooner
            try:
                self._enqueue(self._cards.catch_up(artifact_id))
                event = self._cards.receive(data)
            except hc.CodecError as error:
                # Old answers come again after a restart, and others are for other senders' cards.
                routine = error.code in ("duplicate", "unknown_artifact")
                log.log(logging.DEBUG if routine else logging.INFO, "refused an answer: %s", error)
                continue
            for handler in list(self._handlers):
                try:
                    if inspect.isawaitable(result := handler(event)):
                        await result
                except Exception:
                    log.exception("an event handler failed")
