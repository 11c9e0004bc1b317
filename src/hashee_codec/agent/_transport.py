"""What an Agent needs of a network, so that an SDK can put its own underneath."""

import random
from collections.abc import Iterator
from typing import Protocol

import hashee_codec as hc


class Refused(hc.CodecError):
    """The relay will not take this frame or this client, and trying again would not help."""


class Unavailable(ConnectionError):
    """The frame may or may not have arrived. `retry_after` is the seconds to wait, if the relay said."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Receive(Protocol):
    """Takes one frame of the conversation, and its cursor if the transport can `resume`."""

    def __call__(self, frame: str | bytes, cursor: int | None = None, /) -> None: ...


class Transport(Protocol):
    """Carries the frames of one conversation.

    One whose relay numbers its frames also has `resume(cursor)`, after which the next `listen` begins
    with the frame that follows that cursor.
    """

    async def send(self, frame: bytes) -> None:
        """Makes one attempt, and returns once the relay has the frame.

        After an OSError, such as `Unavailable`, the Agent sends the same bytes again. It takes
        `Refused` with the code "duplicate" for success.
        """

    async def listen(self, receive: Receive) -> None:
        """Calls `receive` with each of the conversation's frames, in order, until cancelled.

        It reconnects by itself. An exception from it stops the Agent.
        """

    async def close(self) -> None:
        """Frees what the transport holds."""


def backoff() -> Iterator[float]:
    """Seconds to wait after each failure in a row. Jitter keeps clients from all returning at once."""
    delay = 0.1
    while True:
        yield random.uniform(delay / 2, delay)
        delay = min(delay * 2, 10)
