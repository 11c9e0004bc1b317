import os
import sys

import pytest

import hashee_codec as hc


def test_version(cli):
    assert cli("--version") == (0, f"hashee-codec {hc.__version__}\n", "")


@pytest.mark.parametrize(
    "command",
    ["check", "preview", "canonical", "diff", "keygen", "seal", "open", "inspect", "schema", "play"],
)
def test_every_command_has_help(cli, command):
    assert command in cli("--help").out
    result = cli(command, "--help")
    assert result.status == 0
    assert f"hashee-codec {command}" in result.out


@pytest.mark.parametrize(
    "line",
    [
        "",
        "nonsense",
        "check --stric c.json",
        "check - -",
        "diff one.json",
        "diff - -",
        "preview a.json b.json",
        "preview --max-bytes=-1 c.json",
        "preview --max-bytes=many c.json",
        "keygen",
        "keygen -",
        "keygen --identity= k",
        "open - --key-file=-",
        "play -",
        "play c.json --port=65536",
    ],
)
def test_bad_usage_exits_2(cli, line):
    result = cli(*line.split())
    assert result[:2] == (2, "")
    assert "error: " in result.err
    assert os.listdir() == []


def test_options_may_stand_between_files(cli, save, card):
    save("c.json", card)
    assert cli("check", "c.json", "--strict", "c.json") == (0, "c.json: ok\n" * 2, "")


@pytest.mark.parametrize(
    "error, status, said",
    [(KeyboardInterrupt, 130, ""), (MemoryError, 1, "out of memory"), (KeyError, 1, "unexpected KeyError")],
)
def test_nothing_ends_in_a_traceback(cli, save, card, monkeypatch, error, status, said):
    if sys.flags.dev_mode and error is KeyError:
        pytest.skip("development mode shows the traceback")

    def fail(*arguments, **options):
        raise error("secret")

    monkeypatch.setattr(hc, "preview", fail)
    result = cli("preview", save("c.json", card))
    assert result.status == status
    assert said in result.err
    assert "secret" not in result.err


def test_check_imports_nothing_that_it_does_not_use(spawn, save, card):
    result = spawn("check", save("c.json", card), env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "hashee_codec.cli.cards" in imported
    assert not imported & {"asyncio", "aiohttp", "regex", "hashee_codec.authoring", "hashee_codec.playground"}
