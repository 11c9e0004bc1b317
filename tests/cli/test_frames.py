"""seal, open and inspect."""

import base64
import json
from pathlib import Path

import pytest

import hashee_codec as hc

SEAL = ("seal", "--conversation=c", "--sender=agent")


@pytest.fixture
def codec(cli):
    """The library's side of the key in the file "key"."""
    cli("keygen", "key")
    key = hc.Key(base64.b64decode(Path("key").read_text()))
    return hc.Codec(key, conversation_id="c", sender_id="agent")


@pytest.fixture
def frame(codec, card):
    frame = codec.seal_artifact(card, title="Secret title", artifact_id="card-1")
    Path("frame").write_bytes(frame.data)
    return frame


def test_the_library_opens_what_seal_writes(cli, save, codec, card):
    save("c.json", {"artifact": card, "title": "T", "artifact_id": "card-1", "conversation_id": "c"})
    data = cli("seal", "c.json", "--key-file=key", "--sender=agent").out.encode()
    message = codec.open(data)
    assert (message.artifact, message.title, message.artifact_id) == (card, "T", "card-1")
    assert data == hc.dumps(hc.loads(data))


def test_open_prints_each_kind_of_frame(cli, codec, card, frame):
    ref = {"ref_artifact": "card-1", "revision": 1}
    updates = {"job": {"state": None}}
    cases = [
        (frame, {"type": "artifact", "artifact": card, "title": "Secret title", "forwardable": False}),
        (codec.seal_update(**ref, updates=updates), {"revision": 1, "change": {"updates": updates}}),
        (codec.seal_response(**ref, ref_action="go", values={}), {"ref_action": "go", "values": {}}),
        (codec.seal_expiry(**ref), {"type": "artifact_expire", "artifact_id": "card-1"}),
    ]
    for sealed, expected in cases:
        Path("frame").write_bytes(sealed.data)
        assert cli("open", "frame", "--key-file=key").json.items() >= expected.items()


def test_a_notification_needs_its_conversation(cli, codec, frame):
    Path("push").write_bytes(codec.seal_push(frame))
    assert cli("open", "push", "--key-file=key").status == 2
    assert cli("open", "push", "--key-file=key", "--conversation=c").json["preview"] == frame.preview
    assert set(cli("inspect", "--json", "push").json) == {"format", "type", "key_id", "size"}


def test_inspect_needs_no_key(cli, frame):
    header = cli("inspect", "--json", "frame").json
    clear = json.loads(frame.data)
    del clear["encrypted_payload"]
    assert header == {**clear, "size": len(frame.data)}
    assert [line.split()[0] for line in cli("inspect", "frame").out.splitlines()] == list(header)


def test_the_key_may_be_in_the_environment_and_a_file_wins(cli, monkeypatch, frame, card):
    monkeypatch.setenv("HASHEE_CODEC_KEY", Path("key").read_text())
    assert cli("open", "frame").json["artifact"] == card
    cli("keygen", "other")
    assert cli("open", "frame", "--key-file=other")[:2] == (1, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_keys_and_frames_survive_a_windows_editor(cli, frame, card, encoding):
    for path in map(Path, ["key", "frame"]):
        path.write_bytes(f"{path.read_text().strip()}\r\n".encode(encoding))
    assert cli("open", "frame", "--key-file=key").json["artifact"] == card


@pytest.mark.parametrize(
    "edit, options, code",
    [
        ({"sender_id": "other"}, [], "cannot_open"),
        ({"format": "hashee-codec/2"}, [], "unknown_format"),
        ({}, ["--conversation=other"], "wrong_conversation"),
    ],
)
def test_open_prints_nothing_of_a_refused_frame(cli, save, frame, edit, options, code):
    result = cli("open", "--json", save("frame", json.loads(frame.data) | edit), "--key-file=key", *options)
    assert result[:2] == (1, "")
    assert json.loads(result.err)["problems"][0]["code"] == code


def test_seal_refuses_a_file_for_another_conversation(cli, save, codec, card):
    result = cli(*SEAL, "--key-file=key", save("c.json", {"artifact": card, "conversation_id": "other"}))
    assert result == (1, "", "c.json: /conversation_id: this differs from --conversation\n")


@pytest.mark.parametrize(
    "content", [b"", b"secret" * 7, b"secret" * 5 + b"!!", b"\xffsecret", "sécret".encode(), b'{"secret":']
)
def test_a_bad_key_is_refused_and_not_shown(cli, frame, content):
    Path("key").write_bytes(content)
    result = cli("open", "frame", "--key-file=key")
    assert result.status == 1
    assert result.err.startswith("--key-file: ")
    assert "cret" not in result.err


@pytest.mark.parametrize("form", [["--key", "{}"], ["--key={}"], ["--key-file", "{}"], ["{}"], ["-k{}"]])
def test_a_key_given_as_an_argument_is_refused_and_not_shown(cli, frame, form):
    key = Path("key").read_text().strip()
    result = cli("open", "frame", *[word.format(key) for word in form])
    assert result.status != 0
    assert key not in result.out + result.err


def test_identities_sign_and_choose_who_can_read(cli, save, card):
    for name in ("agent", "reader", "outsider"):
        cli("keygen", name, f"--identity={name}")
    sealed = cli("seal", save("c.json", card), "--conversation=c", "--key-file=agent", "--member=reader.pub")
    Path("frame").write_text(sealed.out)

    opened = cli("open", "frame", "--key-file=reader", "--member=agent.pub").json
    assert (opened["sender_id"], opened["artifact"]) == ("agent", card)
    assert cli("open", "frame", "--key-file=outsider", "--member=agent.pub")[:2] == (1, "")
    assert cli("open", "frame", "--key-file=reader", "--member=outsider.pub")[:2] == (1, "")
    assert cli("open", "frame", "--key-file=reader", "--member=agent").err.startswith("agent: ")


@pytest.mark.parametrize(
    "options, named",
    [
        (["--conversation=c", "--sender=s"], "--key-file"),
        (["--key-file=key", "--conversation=c"], "--sender"),
        (["--key-file=key", "--sender=s"], "--conversation"),
        (["--key-file=key", "--sender=s", "--conversation="], "conversation_id"),
        (["--key-file=key", "--sender=s", "--conversation=c", "--member=me.pub"], "--member"),
        (["--key-file=me", "--conversation=c"], "--member"),
        (["--key-file=me", "--conversation=c", "--member=me.pub", "--sender=other"], "sender_id"),
    ],
)
def test_seal_says_what_is_missing(cli, save, codec, card, options, named):
    cli("keygen", "me", "--identity=me")
    result = cli("seal", save("c.json", card), *options)
    assert result[:2] == (2, "")
    assert named in result.err.splitlines()[-1]
