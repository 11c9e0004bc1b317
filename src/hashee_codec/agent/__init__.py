"""An asyncio client that sends cards, keeps them up to date and hands over the answers.

It needs the `agent` extra, which installs aiohttp.
"""

from hashee_codec import Answer as Event
from hashee_codec.agent._client import Agent
from hashee_codec.agent._http import HttpTransport
from hashee_codec.agent._transport import Receive, Refused, Transport, Unavailable

__all__ = ["Agent", "Event", "HttpTransport", "Receive", "Refused", "Transport", "Unavailable"]
