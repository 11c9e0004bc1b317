"""Two worker processes share one card through SQLite, by compare-and-swap.

Run it with `python examples/sqlite_workers.py`. Both workers are handed every vote, as when a webhook
is delivered twice. Each vote is still counted once, and the reader sees the count rise one at a time.
"""

import sqlite3
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import hashee_codec as hc

VOTERS = 40


def poll(votes):
    return {"subtype": "app", "payload": {"ui": "vote_card", "question": "Ship it?", "votes": votes}}


def codec_for(secret, sender_id):
    return hc.Codec(hc.Key(secret), conversation_id="team", sender_id=sender_id)


def connect(path):
    return closing(sqlite3.connect(path, timeout=60))


def create(db, codec):
    """Makes the tables, and returns the id of a new poll."""
    outbox = hc.Outbox(codec)
    frame = outbox.send(poll(0), responses="many")
    with db:
        db.execute("CREATE TABLE cards (id TEXT PRIMARY KEY, version INTEGER, state BLOB)")
        db.execute("CREATE TABLE frames (position INTEGER PRIMARY KEY, data BLOB)")
        db.execute("INSERT INTO cards VALUES (?, 0, ?)", (frame.artifact_id, outbox.export()))
        db.execute("INSERT INTO frames (data) VALUES (?)", (frame.data,))
    return frame.artifact_id


def change(db, codec, card, step):
    """Runs `step(outbox)` on the newest state until its result is stored, and queues the frame it returns."""
    while True:
        [(version, state)] = db.execute("SELECT version, state FROM cards WHERE id = ?", (card,))
        outbox = hc.Outbox.restore(codec, state)
        frame = step(outbox)
        with db:  # one transaction, so that a crash cannot keep the state and lose the frame
            swap = "UPDATE cards SET version = version + 1, state = ? WHERE id = ? AND version = ?"
            if db.execute(swap, (outbox.export(card), card, version)).rowcount:
                db.execute("INSERT INTO frames (data) VALUES (?)", (frame.data,))
                return
        # The other worker came first. This frame is dropped: its revision now belongs to another state.


def count_vote(data, outbox):
    card = outbox.receive(data).artifact_id
    return outbox.update(card, poll(outbox.card(card).artifact["payload"]["votes"] + 1))


def work(path, secret, votes):
    """Returns how many of the votes this worker counted."""
    codec, counted = codec_for(secret, "agent"), 0
    with connect(path) as db:
        for data in votes:
            try:
                change(db, codec, hc.inspect(data).artifact_id, partial(count_vote, data))
                counted += 1
            except hc.LifecycleError as error:
                if error.code != "duplicate":
                    raise
    return counted


def main():
    secret = hc.Key.generate().export()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cards.db"
        with connect(path) as db:
            card = create(db, codec_for(secret, "agent"))
        votes = [
            codec_for(secret, f"voter-{number}").seal_response(ref_artifact=card, ref_action="yes").data
            for number in range(VOTERS)
        ]
        with ProcessPoolExecutor(2) as pool:
            first, second = pool.map(partial(work, path, secret), [votes, votes[::-1]])
        inbox = hc.Inbox(codec_for(secret, "reader"))
        with connect(path) as db:
            shown = [
                inbox.receive(data) for (data,) in db.execute("SELECT data FROM frames ORDER BY position")
            ]
    print(f"The workers counted {first} and {second} votes.")
    print("The reader saw:", *[artifact["payload"]["votes"] for artifact in shown])


if __name__ == "__main__":
    main()
