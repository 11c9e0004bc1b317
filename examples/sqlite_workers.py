"""Two worker processes share one card through a SQLite store.

Run it with `python examples/sqlite_workers.py`. Both workers are handed every vote, as when a webhook
is delivered twice. Each vote is still counted once, and the reader sees the count rise one at a time.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import hashee_codec as hc
from hashee_codec.store import SQLiteStore

VOTERS = 40
POLL = {
    "subtype": "app",
    "payload": {"ui": "vote_card", "question": "Ship it?", "options": ["Yes"], "votes": 0},
}


def codec_for(secret: bytes, sender_id: str) -> hc.Codec:
    return hc.Codec(hc.Key(secret), conversation_id="team", sender_id=sender_id)


def add_vote(poll: dict[str, Any]) -> dict[str, Any]:
    poll["payload"]["votes"] += 1
    return poll


def work(path: Path, secret: bytes, votes: list[bytes]) -> list[bytes]:
    """Counts the votes that the other worker has not, and returns the frames that it sent."""
    sent = []
    with SQLiteStore(path) as store:
        outbox = hc.Outbox(codec_for(secret, "agent"), store=store)
        for data in votes:
            try:
                vote = outbox.receive(data)
            except hc.LifecycleError as error:
                if error.code == "duplicate":
                    continue
                raise
            if frame := outbox.update(vote.artifact_id, add_vote):
                sent.append(frame.data)  # this stands for your network
                outbox.delivered(frame)
    return sent


def main() -> None:
    secret = hc.Key.generate().export()
    inbox = hc.Inbox(codec_for(secret, "reader"))
    with tempfile.TemporaryDirectory() as folder, SQLiteStore(path := Path(folder) / "cards.db") as store:
        outbox = hc.Outbox(codec_for(secret, "agent"), store=store)
        poll = outbox.send(POLL)
        outbox.delivered(poll)
        voters = [codec_for(secret, f"voter-{number}") for number in range(VOTERS)]
        votes = [
            voter.seal_response(ref_artifact=poll.artifact_id, ref_action="yes").data for voter in voters
        ]
        with ProcessPoolExecutor(2) as pool:
            first, second = pool.map(partial(work, path, secret), [votes, votes[::-1]])
    frames = sorted([poll.data, *first, *second], key=lambda data: hc.inspect(data).revision)
    print(f"The workers counted {len(first)} and {len(second)} votes.")
    print("The reader saw:", *[card["payload"]["votes"] for card in map(inbox.receive, frames) if card])


if __name__ == "__main__":
    main()
