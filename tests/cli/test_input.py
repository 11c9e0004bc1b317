import json
import os
import subprocess
from pathlib import Path

import pytest

import hashee_codec as hc
from hashee_codec.cli.cards import read_options
from hashee_codec.cli.files import MAX_FILE_BYTES

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX devices")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_as_people_save_it_reads_as_a_clean_one(cli, card, encoding):
    data = json.dumps(card, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    Path("c.json").write_bytes(data)
    assert read_options(data) == {"artifact": card}
    assert cli("canonical", "c.json").out == hc.dumps(card).decode()


@pytest.mark.parametrize(
    "data, cause",
    [('{\n"a": "café"}'.encode("cp1252"), "line 2, column 10"), ('{"a": 1}'.encode("utf-16")[:-1], "UTF-16")],
)
def test_text_that_does_not_decode_is_refused_with_the_cause(data, cause):
    with pytest.raises(hc.CodecError, match=cause) as raised:
        read_options(data)
    assert "UTF-8" in str(raised.value)
    assert raised.value.__context__ is None


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input(spawn, card, arguments):
    result = spawn("check", *arguments, input=hc.dumps(card))
    assert (result.returncode, result.stdout.strip()) == (0, b"<stdin>: ok")


@pytest.mark.parametrize("command", ["preview", "canonical", "inspect"])
@pytest.mark.parametrize("name", ["folder", "absent", ""])
def test_what_cannot_be_read_is_named(cli, command, name):
    os.mkdir("folder")
    result = cli(command, "--json", name)
    report = json.loads(result.err)
    assert (result.status, report["file"], report["problems"][0]["code"]) == (1, name, "io_error")


def test_the_limit_on_a_file(cli, card):
    Path("c.json").write_bytes(hc.dumps(card).ljust(MAX_FILE_BYTES))
    assert cli("check", "c.json").status == 0
    Path("c.json").write_bytes(hc.dumps(card).ljust(MAX_FILE_BYTES + 1))
    assert cli("check", "c.json") == (1, "c.json: the file is over the limit of 16,777,216 bytes\n", "")


@posix
@pytest.mark.parametrize("command", ["preview", "canonical", "inspect"])
def test_endless_input_is_refused(spawn, command):
    with open("/dev/zero", "rb") as endless:
        result = spawn(command, stdin=endless)
    assert result.returncode == 1
    assert b"over the limit" in result.stderr


@posix
def test_closed_standard_input(spawn):
    result = spawn("preview", stdin=subprocess.DEVNULL, preexec_fn=lambda: os.close(0))
    assert result.returncode == 1
    assert result.stderr.startswith(b"<stdin>: ")


@posix
def test_does_not_wait_in_silence_at_a_terminal(spawn):
    ours, theirs = os.openpty()
    with open(ours, "rb"), open(theirs, "rb") as terminal:
        assert spawn("check", stdin=terminal).returncode == 2
