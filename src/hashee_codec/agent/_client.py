"""The Agent: its calls, and the life of the tasks that send, listen and run the handlers."""

import asyncio
import math
import time
from collections.abc import Callable, Collection, Coroutine, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, Literal, Self, TypeVar
from uuid import UUID

import hashee_codec as hc
from hashee_codec._artifact.card import check_new
from hashee_codec._errors import invalid
from hashee_codec._lifecycle.dispatcher import Dispatcher
from hashee_codec._lifecycle.responses import timeout_of
from hashee_codec._sealing.header import id_argument
from hashee_codec.agent._calls import POLL_SECONDS, Calls, pause
from hashee_codec.agent._receiving import LEASE_SECONDS, Receiver
from hashee_codec.agent._sending import Sender
from hashee_codec.agent._transport import Refused, Transport

Handler = TypeVar("Handler", bound=Callable[[hc.Answer], object])
Observer = TypeVar("Observer", bound=Callable[[str | bytes, hc.CodecError | None], object])
T = TypeVar("T")

CATCH_UP_SECONDS = 5
"""How long a repeated `ask` whose time has run out still waits for an answer that is on the relay."""


class Agent:
    """Sends and updates cards in the Codec's conversation. Use it with `async with`.

    A card's updates go `interval` seconds apart. Leaving the block finishes the running handler and sends
    what is left, and gives up after `close_timeout` seconds without progress. Pass `outbox` for one that
    is stored, restored or compact.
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
        self._codec, self._transport = codec, transport
        self._interval, self._close_timeout = interval, close_timeout
        self._cards = Dispatcher(self.outbox, lease=LEASE_SECONDS)
        self._calls = Calls(blocking=self._cards.stored)
        self._sender = Sender(self.outbox, self._cards, self._calls, transport)
        # An answer can make a waiting state due sooner.
        self._receiver = Receiver(self._cards, self._calls, transport, codec.limits, self._sender.wake.set)
        self._numbered: dict[str, int] = {}
        """The highest `revision` that the caller has given for each card, the least recent first."""
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        if self._tasks:
            raise RuntimeError("an Agent runs once; make a new one, and pass it this one's outbox")
        await self._receiver.load_cursor()
        jobs = [self._receiver.listen(), self._receiver.sort(), self._receiver.handle(), self._sender.run()]
        self._tasks = [asyncio.create_task(job) for job in jobs]
        return self

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                await self._finish()
            elif issubclass(kind, Exception):  # a card that reports this very failure should still arrive
                with suppress(Exception):
                    await self._finish()
        finally:
            for task in self._tasks:
                task.cancel()
            try:
                await asyncio.gather(*self._tasks, return_exceptions=True)
                await self._receiver.hand_over()
            finally:
                self._calls.close()
                await self._transport.close()

    async def send_artifact(
        self,
        artifact: Mapping[str, Any],
        *,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | UUID | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        responses: Literal["first", "once", "many"] | None = None,
        responders: Collection[str | UUID] | None = None,
        actions: Collection[str] | None = None,
        conversation_id: str | UUID | None = None,
    ) -> hc.Frame:
        """Sends a new card, and returns once the relay has it. The options are those of `Outbox.send`."""
        self._check()
        frame = await self._change(
            self._cards.send,
            artifact,
            title=title,
            summary=summary,
            forwardable=forwardable,
            artifact_id=artifact_id,
            ttl=ttl,
            expires_at=expires_at,
            responses=responses,
            responders=responders,
            actions=actions,
            conversation_id=conversation_id,
        )
        await self._deliver(frame.artifact_id)
        return frame

    async def update_artifact(
        self,
        ref_artifact: str | UUID,
        artifact: Mapping[str, Any] | None = None,
        *,
        updates: Mapping[str, Mapping[str, Any]] | None = None,
        revision: int | None = None,
        based_on_revision: int | None = None,
        final: bool = False,
        conversation_id: str | UUID | None = None,
    ) -> None:
        """Gives a card a new state: `artifact` (whole, or `{"payload": ...}`), or `updates` by block key.

        It returns at once, and the newest state goes in its turn. With `final`, the state goes now and
        the call returns once the relay has it. `revision` and `based_on_revision` only refuse a late call.
        """
        self._check(conversation_id)
        ref_artifact = id_argument("ref_artifact", ref_artifact)
        if (artifact is None) == (updates is None):
            raise invalid("invalid_argument", "", "pass one of artifact and updates")
        change = {"updates": updates} if artifact is None else {"artifact": artifact}
        await self._change(self._stage, ref_artifact, change, revision, based_on_revision, final)
        if final:
            await self._deliver(ref_artifact)
        else:
            await asyncio.sleep(0)  # so that a loop which awaits nothing else lets frames out

    async def expire_artifact(
        self, ref_artifact: str | UUID, *, conversation_id: str | UUID | None = None
    ) -> None:
        """Ends a card, and returns once the relay knows."""
        self._check(conversation_id)
        ref_artifact = id_argument("ref_artifact", ref_artifact)
        await self._change(self._cards.expire, ref_artifact)
        await self._deliver(ref_artifact)

    async def ask(
        self,
        card: Mapping[str, Any],
        *,
        timeout: float | None = None,
        title: str | None = None,
        summary: str | None = None,
        forwardable: bool = False,
        artifact_id: str | UUID | None = None,
        ttl: float | timedelta | None = None,
        expires_at: float | None = None,
        responses: Literal["first", "once"] | None = None,
        responders: Collection[str | UUID] | None = None,
        actions: Collection[str] | None = None,
        conversation_id: str | UUID | None = None,
    ) -> hc.Answer:
        """Sends a card and returns the first answer that counts. The options are those of `Outbox.send`.

        After `timeout` seconds it ends the card and raises TimeoutError. Called again with the same
        `artifact_id` and card, it sends nothing, and returns the stored answer or goes on waiting.
        """
        self._check()
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise invalid("invalid_argument", "", "timeout must be seconds, 0 or more")
        checked = check_new(card, self._codec.limits)
        chosen = checked.own_id if artifact_id is None else id_argument("artifact_id", artifact_id)
        repeated = await self._calls.once(self._cards.was_asked, chosen) if chosen else False
        key, sent_at = await self._change(
            self._cards.ask,
            card,
            title=title,
            summary=summary,
            forwardable=forwardable,
            artifact_id=artifact_id,
            ttl=ttl,
            expires_at=expires_at,
            responses=responses,
            responders=responders,
            actions=actions,
            conversation_id=conversation_id,
        )
        if repeated:  # only then can its answer be among those that were skipped
            self._receiver.read_skipped()
        limits = timeout, timeout_of(checked.artifact)  # no answer counts after the card's own
        limit = min((seconds for seconds in limits if seconds is not None), default=math.inf)
        return await self._answer_within(key, sent_at, limit)

    def on_event(self, handler: Handler) -> Handler:
        """Registers a function or coroutine function for each answer that counts. It works as a decorator.

        Answers are handled one at a time, in order. An exception from a handler is logged; if it is an
        outage of the Agent's store, the answer comes again.
        """
        self._receiver.handlers.append(handler)
        self._receiver.wake.set()
        return handler

    def on_verdict(self, callback: Observer) -> Observer:
        """Registers a function that gets each judged response's frame, and its refusal or None."""
        self._receiver.observers.append(callback)
        return callback

    async def flush(self) -> None:
        """Sends every waiting state now, and returns once the relay has them all.

        Raises a refusal of one of them, or the first since the last flush that no call was waiting for.
        """
        self._check()
        pending = await self._calls.once(self._cards.pending)
        refusals = await self._wait(asyncio.create_task(self._sender.request_all(pending)))
        earlier, self._sender.unreported = self._sender.unreported, None
        for error in filter(None, [earlier, *refusals]):
            raise error

    async def run_forever(self) -> None:
        """Serves until cancelled, or raises what stopped the Agent, such as a refused token."""
        self._check()
        await self._wait(asyncio.get_running_loop().create_future())

    def _check(self, conversation_id: str | UUID | None = None) -> None:
        self._codec._same_conversation(conversation_id)
        stopped = [task for task in self._tasks if task.done()]
        if stopped and not stopped[0].cancelled():
            stopped[0].result()
        if stopped or not self._tasks:
            raise RuntimeError("this Agent is not running; call it inside `async with agent:`")

    async def _wait(self, done: asyncio.Future[T]) -> T:
        """Awaits `done`, unless the Agent stops first."""
        try:
            watched: list[asyncio.Future[Any]] = [done, *self._tasks]
            await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                self._check()
            return done.result()
        finally:
            done.cancel()

    async def _change(self, call: Callable[..., T], /, *args: Any, **options: Any) -> T:
        try:
            return await self._calls.once(call, *args, **options)
        finally:
            self._sender.wake.set()  # also if the caller has stopped waiting

    async def _deliver(self, artifact_id: str) -> None:
        if refusal := await self._wait(self._sender.request(artifact_id)):
            raise refusal

    def _stage(
        self, artifact_id: str, change: dict[str, Any], revision: int | None, base: int | None, final: bool
    ) -> None:
        if revision is not None or base is not None:
            # Coalescing keeps the Outbox's numbers at or below the caller's, so only a late call is refused.
            current = self.outbox.card(self.outbox.latest_id(artifact_id)).revision
            highest = max(current, self._numbered.get(artifact_id, 0))
            if (revision is not None and revision <= highest) or (base is not None and base < current):
                raise hc.LifecycleError(
                    "stale_revision", "the card has moved past this revision", artifact_id
                )
        self._cards.change(artifact_id, change, interval=self._interval, final=final)
        if revision is not None:
            self._numbered.pop(artifact_id, None)
            self._numbered[artifact_id] = revision
            if len(self._numbered) > 10 * self._codec.limits.max_live:
                del self._numbered[next(iter(self._numbered))]

    async def _answer_within(self, artifact_id: str, sent_at: float, limit: float) -> hc.Answer:
        left = sent_at + limit - (self._codec.clock or time.time)()
        news = asyncio.Event()
        self._receiver.asks[news] = artifact_id
        try:
            async with asyncio.timeout(None if left == math.inf else max(left, min(limit, CATCH_UP_SECONDS))):
                return await self._first_answer(artifact_id, news)
        except TimeoutError:
            pass
        except hc.LifecycleError as error:  # an earlier call may have ended the card for this same timeout
            if error.code != "ended" or left > 0:
                raise
        finally:
            del self._receiver.asks[news]
        return await self._give_up(artifact_id)

    async def _first_answer(self, artifact_id: str, news: asyncio.Event) -> hc.Answer:
        sent = False
        while True:
            news.clear()
            if answer := await self._calls.insist(self._answer_to, artifact_id):
                return answer
            if not sent:
                await self._deliver(artifact_id)
                sent = True
            else:
                await self._wait(asyncio.ensure_future(pause(news, POLL_SECONDS)))

    def _answer_to(self, artifact_id: str) -> hc.Answer | None:
        """Raises if none can come any more."""
        try:
            ended = self.outbox.card(self.outbox.latest_id(artifact_id)).ended
            answers = self._cards.answers(artifact_id)
        except hc.LifecycleError:  # the card's lifetime has passed
            raise TimeoutError from None
        if ended and not answers:
            raise hc.LifecycleError("ended", "this card ended without an answer", artifact_id)
        return answers[0] if answers else None

    async def _give_up(self, artifact_id: str) -> hc.Answer:
        with suppress(hc.LifecycleError):  # it has ended already
            await self._change(self._cards.expire, artifact_id)
            with suppress(TimeoutError, Refused):  # the expiry is in the state, and goes when it can
                await asyncio.wait_for(self._deliver(artifact_id), POLL_SECONDS)
        with suppress(hc.LifecycleError):  # an answer may have come just before the end
            if answers := await self._calls.once(self._cards.answers, artifact_id):
                return answers[0]
        raise TimeoutError("nobody answered the card in time")

    async def _finish(self) -> None:
        self._receiver.closing = True
        self._receiver.wake.set()
        handled = await self._with_progress(self._receiver.drained.wait(), lambda: self._receiver.finished)
        if not await self._with_progress(self.flush(), lambda: self._sender.delivered):
            raise TimeoutError("the Agent closed before the relay had taken all its frames")
        if not handled:
            raise TimeoutError("the Agent closed before a handler had finished")

    async def _with_progress(self, job: Coroutine[Any, Any, object], progress: Callable[[], int]) -> bool:
        """Runs `job`. Returns False if it gave up after `close_timeout` seconds without progress."""
        task, now = asyncio.create_task(job), asyncio.get_running_loop().time
        seen, deadline = progress(), now() + self._close_timeout
        try:
            while not task.done():
                await asyncio.wait([task], timeout=0.05)
                if progress() != seen:
                    seen, deadline = progress(), now() + self._close_timeout
                elif not task.done():
                    self._check()
                    if now() >= deadline:
                        return False
            task.result()
            return True
        finally:
            task.cancel()
