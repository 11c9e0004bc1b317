"""A relay on FastAPI, with the REST routes of docs/transports.md. It holds no key.

Any number of workers can serve it. `TOKENS` is a JSON object from bearer tokens to sender ids, and every
sender may use every conversation: put your own sign-in and membership check in `sender`.
"""

import asyncio
import hmac
import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Header, HTTPException, Request
from fastapi.responses import JSONResponse

import hashee_codec as hc
from hashee_codec.store import SQLiteStore

DATA = Path(os.environ["DATA"])
TOKENS: dict[str, str] = json.loads(os.environ["TOKENS"])
SCHEMA = """
CREATE TABLE IF NOT EXISTS frames (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT, conversation TEXT, sender TEXT, nonce BLOB, frame TEXT,
    UNIQUE (conversation, sender, nonce)
);
CREATE INDEX IF NOT EXISTS stream ON frames (conversation, cursor);
"""

app = FastAPI()
ledger = hc.Ledger(store=SQLiteStore(DATA / "ledger.db"), rate=20)


def connect() -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(DATA / "frames.db", timeout=30, isolation_level=None))


with connect() as setup:
    setup.executescript(SCHEMA)


def sender(authorization: Annotated[str, Header()] = "") -> str:
    for token, sender_id in TOKENS.items():
        if hmac.compare_digest(authorization.encode(), f"Bearer {token}".encode()):
            return sender_id
    raise HTTPException(401)


def add(conversation: str, sender_id: str, data: bytes) -> int | None:
    header = hc.inspect(data)
    name = conversation, sender_id, header.nonce
    with connect() as db, db:
        db.execute("BEGIN IMMEDIATE")  # frames are stored in the order in which they are admitted
        for (cursor,) in db.execute(
            "SELECT cursor FROM frames WHERE (conversation, sender, nonce) = (?, ?, ?)", name
        ):
            return int(cursor)
        try:
            ledger.admit(header, sender_id=sender_id, conversation_id=conversation)
        except hc.LifecycleError as error:
            if error.code != "duplicate":  # admitted but not stored: a worker died between the two
                raise
        return db.execute("INSERT INTO frames VALUES (NULL, ?, ?, ?, ?)", [*name, data.decode()]).lastrowid


def entries(conversation: str, after: int) -> list[dict[str, Any]]:
    query = "SELECT cursor, frame FROM frames WHERE conversation = ? AND cursor > ? ORDER BY cursor LIMIT 100"
    with connect() as db:
        return [
            {"cursor": cursor, "frame": frame} for cursor, frame in db.execute(query, [conversation, after])
        ]


@app.post("/{conversation}/frames")
async def post(
    conversation: str, request: Request, sender_id: Annotated[str, Depends(sender)]
) -> dict[str, Any]:
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > hc.Limits().max_frame_bytes:
            raise HTTPException(413)
    return {"status": 200, "cursor": await asyncio.to_thread(add, conversation, sender_id, data)}


@app.get("/{conversation}/frames", dependencies=[Depends(sender)])
async def poll(conversation: str, after: int = 0, wait: float = 0) -> dict[str, Any]:
    until = time.monotonic() + min(wait, 30)
    while not (found := await asyncio.to_thread(entries, conversation, after)) and time.monotonic() < until:
        await asyncio.sleep(0.05)
    return {"status": 200, "frames": found}


@app.exception_handler(hc.CodecError)
def refuse(request: Request, error: hc.CodecError) -> JSONResponse:
    wait = getattr(error, "retry_after", None)
    if isinstance(error, hc.StoreError):
        status = 503
    elif isinstance(error, hc.LifecycleError):
        status = 429 if wait else 409
    else:
        status = 400
    return JSONResponse(
        {"status": status, "error": error.code, "message": str(error), "retry_after": wait}, status
    )
