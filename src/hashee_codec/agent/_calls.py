"""Runs an Agent's calls to its Outbox in order, and off the event loop where they reach a store."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar

import hashee_codec as hc
from hashee_codec.agent._transport import backoff

log = logging.getLogger("hashee_codec.agent")

P = ParamSpec("P")
T = TypeVar("T")

POLL_SECONDS = 1.0
"""How often an Agent looks for what other workers have changed or left behind."""


class Calls:
    def __init__(self, *, blocking: bool) -> None:
        # One thread, so that changes reach the store in the order in which they were asked for.
        self._thread = ThreadPoolExecutor(1, "hashee-codec-store") if blocking else None

    async def once(self, call: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        if self._thread is None:
            return call(*args, **options)
        return await asyncio.get_running_loop().run_in_executor(self._thread, partial(call, *args, **options))

    async def insist(self, call: Callable[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """As `once`, but waits for a store that is down."""
        delays = backoff()
        while True:
            try:
                return await self.once(call, *args, **options)
            except hc.StoreError as error:
                if not is_outage(error):
                    raise
                log.warning("will retry: %s", error)
            await asyncio.sleep(next(delays))

    def close(self) -> None:
        if self._thread is not None:
            self._thread.shutdown(wait=False)


def is_outage(error: Exception) -> bool:
    """Whether a store has failed in a way that waiting can cure."""
    return isinstance(error, hc.StoreError) and error.code in ("store_unavailable", "store_busy")


async def pause(wake: asyncio.Event, seconds: float | None) -> None:
    """Waits until `wake` is set, or for `seconds` at most."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await wake.wait()
