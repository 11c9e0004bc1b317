"""examples/own_sealer.py"""

import os
import runpy
from pathlib import Path

import pytest
from keys import forge
from keys.cast import card, codec, refused

import hashee_codec as hc

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_sealer.py"))
Keyring = EXAMPLE["Keyring"]


@pytest.fixture
def keyring():
    return Keyring("k1", os.urandom(32))


def test_the_example_runs(capsys):
    EXAMPLE["main"]()
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("first ") and "'percent': 10}" in first
    assert second.startswith("second ") and "'percent': 100}" in second


def test_old_frames_open_after_a_rotation(keyring):
    agent = codec(keyring, sender_id="agent")
    old = agent.seal_artifact(card()).data
    keyring.add("k2", os.urandom(32))
    with pytest.raises(ValueError, match="exists"):
        keyring.add("k1", os.urandom(32))
    opened = [agent.open(data) for data in [old, agent.seal_artifact(card()).data]]
    assert [(message.header.key_id, message.artifact) for message in opened] == [
        ("k1", card()),
        ("k2", card()),
    ]


def test_it_gets_the_codecs_guards(keyring):
    agent = codec(keyring, sender_id="agent")
    data = agent.seal_artifact(card()).data
    with refused("cannot_open"):
        agent.open(forge.edited(data, sender_id="bob"))
    with refused("cannot_open"):
        codec(Keyring("k1", os.urandom(32))).open(data)
    with refused("wrong_key"):
        codec(Keyring("k2", os.urandom(32))).open(data)


def test_a_push_stays_in_its_conversation_although_the_key_is_shared(keyring):
    agent = codec(keyring, sender_id="agent")
    push = agent.seal_push(agent.seal_artifact(card(), title="Pay?"))
    assert agent.open(push).preview == "Pay?"
    with refused("invalid_content"):
        hc.Codec(keyring, conversation_id="c2").open(push)
