"""Real cards of other formats as `app` payloads, and the JSON Patch suite's before and after pairs."""

import itertools
import json

import pytest
import rfc8785
from core import payload, refusal

import hashee_codec as hc


@pytest.mark.parametrize("folder", ["adaptive-cards", "slack-block-kit"])
def test_real_cards_are_sent_and_updated(vectors, folder):
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
    sent = []
    for path in sorted((vectors / folder).rglob("*.json")):
        artifact = payload("app", ui=folder, card=json.loads(path.read_bytes()))
        excess = len(rfc8785.dumps(artifact)) - 65_536
        if excess > 0:
            assert refusal(codec.seal_artifact, artifact).excess == excess
            continue
        assert rfc8785.dumps(artifact) in hc.encode(artifact), path.name
        assert codec.open(codec.seal_artifact(artifact).data).artifact == artifact, path.name
        sent.append(artifact)
    assert len(sent) >= 10
    for old, new in itertools.pairwise(sent):
        assert hc.apply(old, hc.diff(old, new)) == new


@pytest.mark.parametrize("name", ["tests.json", "spec_tests.json"])
def test_json_patch_pairs(vectors, name):
    records = json.loads((vectors / "json-patch-tests" / name).read_bytes())
    pairs = [(r["doc"], r["expected"]) for r in records if "expected" in r and not r.get("disabled")]
    assert len(pairs) >= 10
    for before, after in pairs:
        old, new = payload("reply", doc=before), payload("reply", doc=after)
        change = hc.diff(old, new)
        assert hc.dumps(hc.apply(old, change)) == rfc8785.dumps(new)
        assert (change == {}) == (rfc8785.dumps(before) == rfc8785.dumps(after))
