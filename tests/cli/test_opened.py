"""`check` and `preview` take what `open` prints."""

import base64
from pathlib import Path

import pytest

import hashee_codec as hc

KEY = hc.Key.generate()
CODEC = hc.Codec(KEY, conversation_id="c", sender_id="s", clock=lambda: 1000.0)  # so its cards have expired


@pytest.fixture
def opened(cli, monkeypatch):
    monkeypatch.setenv("HASHEE_CODEC_KEY", base64.b64encode(KEY.export()).decode())

    def save(frame):
        Path("frame.json").write_bytes(frame.data)
        Path("opened.json").write_text(cli("open", "frame.json").out, encoding="utf-8")
        return "opened.json"

    return save


@pytest.fixture
def frames(card):
    outbox = hc.Outbox(CODEC)
    first = outbox.send(card, title="Build", summary="3 steps")
    return first, outbox.update(first.artifact_id, {**card, "blocks": [{"tag": "divider"}]})


def test_a_new_card_and_a_whole_update(cli, opened, frames):
    for frame in frames:
        assert cli("check", "--strict", opened(frame)) == (0, "opened.json: ok\n", "")
        assert cli("preview", "opened.json").out == f"{CODEC.open(frame.data).preview}\n"


def test_paths_point_into_the_message(cli, opened, card):
    outbox = hc.Outbox(CODEC)
    first = outbox.send({**card, "x": 1})
    assert "opened.json: /artifact/x: " in cli("check", "--strict", opened(first)).out
    whole = outbox.update(first.artifact_id, {**card, "x": 2})
    assert "opened.json: /change/artifact/x: " in cli("check", "--strict", opened(whole)).out


def test_a_message_without_a_card_says_so(cli, opened):
    outbox = hc.Outbox(CODEC)
    card_id = outbox.send({"subtype": "progress", "payload": {"percent": 1}}).artifact_id
    step = outbox.update(card_id, {"subtype": "progress", "payload": {"percent": 2}})
    response = CODEC.seal_response(ref_artifact=card_id, revision=1, ref_action="go", values={})
    for frame in (step, response, outbox.expire(card_id)):
        result = cli("preview", opened(frame))
        assert (result.status, "holds no whole card" in result.err) == (1, True)
