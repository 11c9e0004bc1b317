"""The transport for the routes in docs/transports.md: a WebSocket while there is one, or else REST."""

import asyncio
import time
import urllib.request
from collections import deque
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from ipaddress import ip_address
from typing import Any

import aiohttp
from yarl import URL

import hashee_codec as hc
from hashee_codec.agent._calls import log
from hashee_codec.agent._transport import Receive, Refused, Unavailable, backoff

# These are logged by type alone and never chained, since aiohttp's errors hold the request's headers.
_BROKEN = (aiohttp.ClientError, OSError)
_STEADY_SECONDS = 5
_LONGEST_RETRY = 3600


class HttpTransport:
    """Sends by WebSocket and falls back to REST. Without `websocket_url` it uses REST alone.

    `timeout` is the seconds that connecting, or the answer to one frame, may take. It follows no
    redirect, and uses the proxy that the environment names for any host but this machine.
    """

    def __init__(
        self, *, rest_url: str, websocket_url: str | None = None, token: str, timeout: float = 10
    ) -> None:
        if not token or not token.isascii() or not token.isprintable():
            raise ValueError("token must be printable ASCII; strip any line break from it")
        self._rest_url = _address("rest_url", rest_url, "http")
        self._websocket_url = websocket_url and _address("websocket_url", websocket_url, "ws")
        # Not among the session's headers, which aiohttp also sends to a proxy.
        self._headers, self._timeout = {"Authorization": f"Bearer {token}"}, timeout
        self._cursor = 0
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._replies: deque[asyncio.Future[Any]] = deque()
        self._first_attempt = asyncio.Lock()

    async def send(self, frame: bytes) -> None:
        async with self._first_attempt:  # or a new Agent's first frame would always miss the WebSocket
            socket = self._socket
        reply = None if socket is None else await self._ask(socket, frame)
        if type(_check(reply or await self._request("POST", data=frame)).get("cursor")) is not int:
            raise _bad_reply()  # a sign-in page or a catch-all route, whose "OK" must not pass for a delivery

    def resume(self, cursor: int) -> None:
        self._cursor = cursor

    async def listen(self, receive: Receive) -> None:
        now = asyncio.get_running_loop().time
        async with self._first_attempt:
            await self._connect()
        reconnects, polls = backoff(), backoff()
        while True:
            began = now()
            await self._follow(receive)
            if now() - began > _STEADY_SECONDS:
                reconnects = backoff()
            until = now() + next(reconnects)
            while (wait := until - now()) > 0:
                try:
                    entries = _check(await self._request("GET", wait=wait))["frames"]
                    before = self._cursor
                    for entry in entries:
                        self._take(entry, receive)
                    polls = backoff()
                    if self._cursor == before:  # a relay that ignores `wait` must not be polled flat out
                        await asyncio.sleep(min(until - now(), 1))
                except Unavailable as error:
                    await asyncio.sleep(error.retry_after or next(polls))
            await self._connect()

    async def close(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        tracing = aiohttp.TraceConfig()  # `ws_connect` has no `allow_redirects`
        tracing.on_request_redirect.append(_refuse_redirect)
        return aiohttp.ClientSession(trace_configs=[tracing])

    async def _connect(self) -> None:
        if not self._websocket_url:
            return
        try:
            async with asyncio.timeout(self._timeout):
                self._socket = await self._session.ws_connect(
                    self._websocket_url.update_query(after=self._cursor),
                    headers=self._headers,
                    proxy=_proxy_for(self._websocket_url),
                    heartbeat=2 * self._timeout,
                    timeout=aiohttp.ClientWSTimeout(ws_close=min(self._timeout, 1)),
                )
        except _BROKEN as error:
            log.info("no WebSocket (%s); using REST", type(error).__name__)

    async def _follow(self, receive: Receive) -> None:
        """Reads the WebSocket, if there is one, until it closes."""
        socket = self._socket
        if socket is None:
            return
        try:
            async for message in socket:
                entry = _object(message.data if message.type is aiohttp.WSMsgType.TEXT else "")
                if "frame" in entry:
                    self._take(entry, receive)
                elif type(entry.get("status")) is int and self._replies:
                    _settle(self._replies.popleft(), entry)
        finally:
            self._socket = None
            while self._replies:
                _settle(self._replies.popleft(), None)
            await socket.close()

    async def _ask(self, socket: aiohttp.ClientWebSocketResponse, frame: bytes) -> Any:
        """The relay's reply, or None if the socket failed first. Replies come in the order of the frames."""
        reply = asyncio.get_running_loop().create_future()
        self._replies.append(reply)
        with suppress(*_BROKEN):
            async with asyncio.timeout(self._timeout):
                await socket.send_frame(frame, aiohttp.WSMsgType.TEXT)
                return await reply
        await socket.close()
        return None

    async def _request(self, method: str, *, data: bytes | None = None, wait: float = 0) -> dict[str, Any]:
        try:
            async with self._session.request(
                method,
                self._rest_url,
                params=None if data else {"after": self._cursor, "wait": f"{wait:.3f}"},
                data=data,
                headers={**self._headers, "Content-Type": "application/json"} if data else self._headers,
                proxy=_proxy_for(self._rest_url),
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=self._timeout + wait),
            ) as response:
                body = _object(await response.read())
                if response.status < 300 and not data and type(body.get("frames")) is not list:
                    raise _bad_reply()
                return {"retry_after": _retry_after(response), **body, "status": response.status}
        except _BROKEN as error:
            cause = type(error).__name__
        raise Unavailable(f"the relay cannot be reached ({cause})")

    def _take(self, entry: Any, receive: Receive) -> None:
        if (
            type(entry) is not dict
            or type(entry.get("cursor")) is not int
            or type(entry.get("frame")) is not str
        ):
            log.warning("dropped an entry without a cursor or a frame")
        elif entry["cursor"] > self._cursor:
            self._cursor = entry["cursor"]
            receive(entry["frame"], self._cursor)


def _address(name: str, text: str, scheme: str) -> URL:
    url = URL(text)
    if url.scheme not in (scheme, f"{scheme}s") or not url.host:
        raise ValueError(f"{name} must start with {scheme}s:// or {scheme}://")
    return url


def _proxy_for(url: URL) -> str | None:
    """aiohttp's own `trust_env` has no proxy for ws:// and wss://, and lets .netrc clash with the token."""
    host = url.host or ""
    with suppress(ValueError):
        host = "localhost" if ip_address(host).is_loopback else host
    if host == "localhost" or urllib.request.proxy_bypass(f"{host}:{url.port}"):
        return None
    proxy = urllib.request.getproxies().get("https" if url.scheme in ("https", "wss") else "http")
    return proxy if proxy is None or "://" in proxy else f"http://{proxy}"


async def _refuse_redirect(*_: object) -> None:
    raise ConnectionError("redirected")


def _retry_after(response: aiohttp.ClientResponse) -> float | None:
    """The header's seconds, or its date measured against the relay's own clock."""
    header = response.headers.get("Retry-After", "")
    if header.isdecimal():
        return float(header)
    until = _date(header)
    return until and until - (_date(response.headers.get("Date", "")) or time.time())


def _date(text: str) -> float | None:
    with suppress(ValueError, OverflowError):
        return mktime_tz(parts) if (parts := parsedate_tz(text)) else None
    return None


def _bad_reply() -> Refused:
    return Refused("bad_reply", "the server does not answer as a relay does")


def _object(text: str | bytes) -> dict[str, Any]:
    """A JSON object, or an empty one for anything else, such as a proxy's error page."""
    with suppress(hc.CodecError):
        if isinstance(value := hc.loads(text), dict):
            return value
    return {}


def _settle(reply: asyncio.Future[Any], value: Any) -> None:
    if not reply.done():
        reply.set_result(value)


def _check(reply: dict[str, Any]) -> dict[str, Any]:
    status, wait = reply["status"], reply.get("retry_after")
    if status < 300:
        return reply
    if status in (408, 429) or status >= 500:
        told = min(wait, _LONGEST_RETRY) if isinstance(wait, (int, float)) and wait > 0 else None
        raise Unavailable(f"the relay answered {status}", told)
    reason = reply.get("message", "no reason given")
    raise Refused(str(reply.get("error", f"http_{status}")), f"the relay answered {status}: {reason!r}")
