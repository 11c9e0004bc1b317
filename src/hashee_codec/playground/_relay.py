"""Serves the page, and passes sealed frames between it and an agent as docs/transports.md describes."""

import asyncio
import hmac
import logging
import math
import re
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

import hashee_codec as hc
from hashee_codec.playground._page import HEADERS, Verdicts, render, static
from hashee_codec.playground._store import Store

log = logging.getLogger("hashee_codec.playground")
# aiohttp quotes the line that it could not parse, which may be the one with the token.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))

_PROTOCOL = "hashee-codec"
_LONGEST_WAIT = 30

_Feed = Callable[[int], list[dict[str, Any]]]
"""Gives the entries after a cursor."""


class Relay:
    """A blind relay for one conversation, on 127.0.0.1. Use it with `async with`.

    One started with the same `database`, `token` and `port` goes on where the last left off. Each sender
    may post `rate` frames a second.
    """

    conversation_id: str
    token: str
    """What a client must show. It is random unless one is given."""
    port: int
    """Once the relay has started, the port that it listens on."""

    def __init__(
        self,
        database: Path | str = ":memory:",
        *,
        conversation_id: str = "playground",
        token: str | None = None,
        port: int = 0,
        rate: float | None = 5,
    ) -> None:
        if token is not None and not re.fullmatch(r"[A-Za-z0-9_-]+", token):
            raise ValueError("token must be letters, digits, - and _, as secrets.token_urlsafe() gives")
        self.conversation_id, self.token, self.port = conversation_id, token or secrets.token_urlsafe(), port
        self._database, self._rate = database, rate
        self._news, self._verdicts = asyncio.Event(), Verdicts()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    @property
    def rest_url(self) -> str:
        return f"{self.url}frames"

    @property
    def websocket_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/socket"

    def report(self, frame: str | bytes, error: hc.CodecError | None) -> None:
        """Tells the page that an answer counted, or why it did not. Pass this to `Agent.on_verdict`."""
        self._verdicts.add(frame, error)
        self._announce()

    async def __aenter__(self) -> Self:
        self._store = Store(self._database, self.conversation_id, self._rate)
        app = web.Application(middlewares=[self._guard], client_max_size=hc.Limits().max_frame_bytes + 1)
        app.add_routes(
            [
                web.post("/frames", self._post),
                web.get("/frames", partial(self._poll, "frames", self._store.after)),
                web.get("/socket", self._socket),
                web.get("/verdicts", partial(self._poll, "verdicts", self._verdicts.after)),
                web.post("/render", render),
                web.get(r"/{name:([a-z]+\.(css|js))?}", static, name="static"),
            ]
        )
        # Sockets and long polls never end by themselves, and clients resume from their cursors.
        self._runner = web.AppRunner(
            app, logger=log, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        try:
            await self._runner.setup()
            await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        except BaseException:
            await self.__aexit__()
            raise
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        self._store.close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another site can point its own name at 127.0.0.1, and would then be its own origin here.
        host = request.headers.get("Host", "")
        if (host if ":" in host else f"{host}:80") not in (
            f"127.0.0.1:{self.port}",
            f"localhost:{self.port}",
        ):
            return _respond(_error(403, "wrong_host", "this relay answers only as 127.0.0.1 and localhost"))
        if request.match_info.route.name != "static":
            # A browser names the origin of every request from another site; other programs name none.
            if request.headers.get("Origin") not in (None, f"http://{host}"):
                return _respond(_error(403, "wrong_origin", "this relay serves only its own page"))
            if not hmac.compare_digest(_token(request).encode(errors="replace"), self.token.encode()):
                return _respond(_error(401, "wrong_token", "the token is missing, or is not this run's"))
        return await handler(request)

    def _admit(self, frame: str | bytes) -> dict[str, Any]:
        try:
            cursor = self._store.add(frame)
        except hc.LifecycleError as error:
            if error.retry_after is None:
                return _error(409, error.code, str(error))
            return {**_error(429, error.code, str(error)), "retry_after": error.retry_after}
        except hc.CodecError as error:
            return _error(413 if isinstance(error, hc.LimitError) else 400, error.code, str(error))
        except sqlite3.Error as error:
            return _error(503, "storage_failed", f"the frame could not be stored: {error}")
        self._announce()
        return {"status": 200, "cursor": cursor}

    def _announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def _next(self, feed: _Feed, cursor: int) -> list[dict[str, Any]]:
        while not (entries := feed(cursor)):
            await self._news.wait()
        return entries

    async def _post(self, request: web.Request) -> web.Response:
        try:
            return _respond(self._admit(await request.read()))
        except web.HTTPRequestEntityTooLarge:
            return _respond(_error(413, "too_large", "the frame is over the limit on its size"))

    async def _poll(self, name: str, feed: _Feed, request: web.Request) -> web.Response:
        entries = []
        with suppress(TimeoutError):
            async with asyncio.timeout(min(_number(request, "wait"), _LONGEST_WAIT)):
                entries = await self._next(feed, int(_number(request, "after")))
        return _respond({"status": 200, name: entries})

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        cursor = int(_number(request, "after"))
        # aiohttp logs the subprotocols offered if it speaks none of them, and one may be the token.
        if _subprotocols(request)[:1] not in ([], [_PROTOCOL]):
            raise web.HTTPBadRequest(text=f"the first subprotocol must be {_PROTOCOL}")
        socket = web.WebSocketResponse(
            protocols=[_PROTOCOL], compress=False, max_msg_size=2 * hc.Limits().max_frame_bytes
        )
        await socket.prepare(request)
        pushing = asyncio.create_task(self._push(socket, cursor))
        try:
            with suppress(ConnectionError):
                async for message in socket:
                    if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                        # A page cannot send a ping, so an empty message stands for one.
                        await socket.send_json(self._admit(message.data) if message.data else {"status": 204})
        finally:
            pushing.cancel()
        return socket

    async def _push(self, socket: web.WebSocketResponse, cursor: int) -> None:
        with suppress(ConnectionError):
            while True:
                for entry in await self._next(self._store.after, cursor):
                    await socket.send_json(entry)
                    cursor = entry["cursor"]


def page_url(relay: Relay, key: hc.Key) -> str:
    """The page's address. Browsers do not send a fragment, so the relay never sees the key."""
    secrets = {"conversation": relay.conversation_id, "token": relay.token, "key": key.export().hex()}
    return f"{relay.url}#{urlencode(secrets)}"


def _subprotocols(request: web.Request) -> list[str]:
    return request.headers.get("Sec-WebSocket-Protocol", "").replace(",", " ").split()


def _token(request: web.Request) -> str:
    """A page cannot set a WebSocket's headers, and URLs get logged, so it sends a subprotocol."""
    offered = [name for name in _subprotocols(request) if name.startswith("bearer.")]
    if offered:
        return offered[0].removeprefix("bearer.")
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _number(request: web.Request, name: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(request.query.get(name, 0))) < 2**53:
            return number
    raise web.HTTPBadRequest(text=f"{name} must be a number, 0 or more")


def _error(status: int, code: str, message: str) -> dict[str, Any]:
    return {"status": status, "error": code, "message": message}


def _respond(reply: dict[str, Any]) -> web.Response:
    response = web.json_response(reply, status=reply["status"], headers=HEADERS)
    if "retry_after" in reply:
        response.headers["Retry-After"] = str(math.ceil(reply["retry_after"]))
    return response
