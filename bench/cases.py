"""Every valid card, with the groups whose means it counts in."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import cards
import held_out
import peers
import pytest

import hashee_codec as hc

VECTORS = Path(__file__).parents[2] / "shared" / "vectors"
key = hc.Key(peers.SECRET)
codec = hc.Codec(key, conversation_id=peers.CONVERSATION, sender_id=peers.SENDER)


@dataclass
class Case:
    name: str
    groups: list[str]
    sends: list[dict]

    @property
    def artifacts(self):
        return [options["artifact"] for options in pickle.loads(pickle.dumps(self.sends))]

    @property
    def is_plain(self):
        """Whether it holds only JSON's own types, which is all that some peers take."""
        try:
            return bool(json.dumps(self.artifacts))
        except TypeError:
            return False


def cases_of(sends, *groups):
    return [
        Case(f"{name}, {len(hc.dumps(options['artifact'])) / 1024:.1f} KB", list(groups), [options])
        for name, options in sends.items()
    ]


def public_cards():
    """Adaptive Cards and Slack views as `app` payloads, timed as one case; none where they are absent."""
    paths = sorted([*VECTORS.glob("adaptive-cards/**/*.json"), *VECTORS.glob("slack-block-kit/*.json")])
    sends = [
        cards.send(cards.app("imported", card=json.loads(path.read_bytes())), path.stem) for path in paths
    ]
    sends = [options for options in sends if len(json.dumps(options)) < 65_000]
    return [Case(f"{len(sends)} public cards, together", ["data"], sends)] if sends else []


CASES = [
    *cases_of(cards.COMMON, "common"),
    *cases_of(held_out.COMMON, "common", "held out"),
    *cases_of(cards.DATA, "data"),
    *public_cards(),
    *cases_of(held_out.DATA, "data", "held out"),
]
every_card = pytest.mark.parametrize(
    "card", CASES, indirect=True, ids=lambda case: "-".join([*case.groups, case.name]).replace(" ", "_")
)
