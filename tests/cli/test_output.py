import json
import os
import select
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashee_codec as hc
from hashee_codec.cli.terminal import printable

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and terminals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, or any bytes in a file's name")

DRIVERS = "\x1b\x07\r\x08\x7f\x9b\x9d\u202e\u2066\u2028"
HOSTILE = f"a{DRIVERS}[2J\nb"


def harmless(text):
    return not set(text) & set(DRIVERS)


def app(text):
    return {"subtype": "app", "payload": {"ui": "x", text: text}}


def test_no_control_or_separator_is_printable():
    everything = printable("".join(map(chr, range(0x10000))))
    assert not {unicodedata.category(char) for char in everything} & {"Cc", "Cs", "Zl", "Zp"}
    overrides = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    assert not {unicodedata.bidirectional(char) for char in everything} & overrides


def test_ordinary_text_is_unchanged():
    text = "Café 项目 👩\u200d💻 می\u200cخواهم שלום C:\\cards"
    assert printable(text) == text


@given(st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from(DRIVERS + '\\"')))
def test_json_keeps_its_value(text):
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_no_command_passes_on_a_card_s_controls(cli, save, form):
    save("old.json", app("plain"))
    save("new.json", {"artifact": app(HOSTILE), "title": HOSTILE, "artifact_id": "\x9b2J\u202e"})
    save("bad.json", {"artifact": app("plain"), HOSTILE: 1})
    cli("keygen", "key")
    sealed = cli("seal", "new.json", "--key-file=key", "--conversation=c", "--sender=s")
    Path("frame").write_text(sealed.out, encoding="utf-8")

    for command, status in [
        (["check", "bad.json"], 1),
        (["check", HOSTILE], 1),
        (["preview", "bad.json"], 1),
        (["preview", "new.json"], 0),
        (["diff", "old.json", "new.json"], 0),
        (["inspect", "frame"], 0),
        (["open", "frame", "--key-file=key"], 0),
        (["check", f"--{DRIVERS}"], 2),
    ]:
        result = cli(*command, *form)
        assert result.status == status
        assert harmless(result.out + result.err), command
    assert cli("open", "frame", "--key-file=key", *form).json["artifact"] == app(HOSTILE)


@posix
def test_canonical_is_escaped_at_a_terminal(spawn, save):
    ours, theirs = os.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        spawn("canonical", save("v.json", [HOSTILE]), stdout=terminal)
        assert select.select([screen], [], [], 60)[0], "the command printed nothing"
        shown = screen.readline().decode().removesuffix("\r\n")
    assert harmless(shown)
    assert json.loads(shown) == [HOSTILE]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_an_output_that_is_not_utf8(spawn, save, encoding):
    env = {"PYTHONIOENCODING": encoding}
    save("c.json", {"artifact": app("é🚀"), "title": "é🚀"})
    assert spawn("preview", "c.json", env=env).stdout.strip() == "é🚀".encode(encoding, "backslashreplace")
    assert hc.loads(spawn("preview", "--json", "c.json", env=env).stdout) == {"preview": "é🚀"}
    assert spawn("canonical", save("v.json", "é🚀"), env=env).stdout == '"é🚀"'.encode()


@linux
def test_a_file_s_name_need_not_be_text(spawn, save, card):
    result = spawn("check", save(os.fsdecode(b"caf\xe9\n.json"), card), env={"PYTHONUTF8": "1"})
    assert (result.returncode, result.stdout) == (0, b"caf\\udce9\\u000a.json: ok\n")


@posix
@pytest.mark.parametrize("arguments", [["check", "c.json"], ["canonical", "c.json"], ["--help"]])
def test_a_closed_pipe_ends_it_quietly(spawn, save, card, arguments):
    save("c.json", card)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        result = spawn(*arguments, stdout=pipe, env={"PYTHONUNBUFFERED": ""})
    assert (result.returncode, result.stderr) == (141, b"")


@linux
def test_a_full_disk_is_a_failure(spawn, save, card):
    with open("/dev/full", "wb") as full:
        result = spawn("canonical", save("c.json", card), stdout=full)
    assert (result.returncode, result.stderr) == (1, b"hashee-codec: No space left on device\n")


@linux
def test_a_partly_written_result_is_a_failure(spawn, save):
    import resource

    with open("out", "wb") as out:
        result = spawn(
            "canonical",
            save("v.json", "x" * 5000),
            stdout=out,
            env={"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (result.returncode, result.stderr) == (1, b"hashee-codec: File too large\n")


@posix
@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_closed_stream_is_a_failure_that_prints_no_result(spawn, descriptor):
    result = spawn("preview", "absent.json", preexec_fn=lambda: os.close(descriptor))
    assert (result.returncode, result.stdout) == (1, b"")
