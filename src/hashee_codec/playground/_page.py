"""What the page needs besides frames: its files, its text typeset, and the agent's verdicts on answers.

These are the only routes that see any of a card's text. They store and log none of it.
"""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from typing import Any

from aiohttp import web

import hashee_codec as hc
from hashee_codec.playground import _markup

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data: https:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


async def static(request: web.Request) -> web.Response:
    name = request.match_info["name"] or "index.html"
    file = files("hashee_codec.playground") / "static" / name
    if not file.is_file():
        raise web.HTTPNotFound
    kind = _TYPES[name.partition(".")[2]]
    return web.Response(body=file.read_bytes(), content_type=kind, charset="utf-8", headers=HEADERS)


async def render(request: web.Request) -> web.Response:
    with suppress(hc.CodecError):
        match hc.loads(await request.read()):
            case ["markdown", str(text)]:
                nodes = await asyncio.to_thread(_markup.markdown, text)
            case ["code", str(text), str(language)]:
                nodes = await asyncio.to_thread(_markup.code, text, language)
            case ["preview", artifact, title, summary]:
                nodes = [hc.preview(artifact, title=title, summary=summary)]
            case _:
                raise web.HTTPBadRequest(text="expected markdown, code or preview, and its arguments")
        return web.json_response({"nodes": nodes}, headers=HEADERS)
    raise web.HTTPBadRequest(text="the body is not JSON, or holds a card that is not valid")


class Verdicts:
    """Whether each answer counted. An answer is named by its nonce, which its frame shows to anyone."""

    def __init__(self) -> None:
        self._entries: dict[str, dict[str, Any]] = {}
        self._cursor = 0

    def add(self, frame: str | bytes, error: hc.CodecError | None) -> None:
        nonce = hc.loads(frame)["encrypted_payload"][:16]
        # A repeat says nothing of how the first one fared.
        if nonce not in self._entries and (error is None or error.code != "duplicate"):
            self._cursor = max(time.time_ns() // 1000, self._cursor + 1)
            self._entries[nonce] = {"cursor": self._cursor, "nonce": nonce, "refusal": error and str(error)}

    def after(self, cursor: int) -> list[dict[str, Any]]:
        return [entry for entry in self._entries.values() if entry["cursor"] > cursor]
