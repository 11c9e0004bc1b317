import base64
import os
import stat
from pathlib import Path

import pytest

import hashee_codec as hc

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


def test_writes_a_new_key_each_time_and_never_prints_it(cli):
    assert cli("keygen", "a") == (0, "key file: a\n", "")
    assert cli("keygen", "--json", "b").json == {"key_file": "b"}
    first, second = (base64.b64decode(Path(name).read_text()) for name in "ab")
    assert len(first) == len(second) == 32
    assert first != second


@posix
@pytest.mark.parametrize("options", [[], ["--identity=ada"]])
def test_only_the_owner_can_read_it_whatever_the_umask(spawn, options):
    assert spawn("keygen", "k", *options, umask=0).returncode == 0
    assert stat.S_IMODE(os.stat("k").st_mode) == 0o600


def test_never_overwrites(cli):
    Path("k").write_text("precious")
    result = cli("keygen", "k")
    assert result.status == 1
    assert "never overwrites" in result.err
    assert Path("k").read_text() == "precious"


@posix
def test_does_not_follow_a_dangling_link(cli):
    os.symlink("elsewhere", "k")
    assert cli("keygen", "k").status == 1
    assert os.listdir() == ["k"]


def test_an_identity_has_a_public_half(cli):
    made = cli("keygen", "--json", "--identity=ada", "ada").json
    me = hc.Identity.load(Path("ada").read_bytes())
    assert (me.id, me.fingerprint) == ("ada", made["fingerprint"])
    assert hc.PublicIdentity.load(Path(made["public_file"]).read_bytes()) == me.public


def test_leaves_no_half_of_an_identity(cli):
    Path("ada.pub").write_text("precious")
    assert cli("keygen", "--identity=ada", "ada").status == 1
    assert os.listdir() == ["ada.pub"]
    assert Path("ada.pub").read_text() == "precious"


def test_leaves_nothing_when_the_disk_fails(cli, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert cli("keygen", "k") == (1, "", "k: No space left on device\n")
    assert os.listdir() == []
