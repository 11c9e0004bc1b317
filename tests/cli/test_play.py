"""How the command starts the playground, which has tests of its own."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def calls(monkeypatch):
    pytest.importorskip("aiohttp")
    calls = []
    monkeypatch.setattr(
        "hashee_codec.cli.play.serve.serve", lambda path, **options: calls.append((path, options))
    )
    return calls


def test_passes_its_options_on(cli, save, card, calls):
    save("c.json", card)
    assert cli("play", "c.json").status == cli("play", "c.json", "--port=8123", "--no-browser").status == 0
    assert calls == [
        (Path("c.json"), {"port": 0, "open_browser": True}),
        (Path("c.json"), {"port": 8123, "open_browser": False}),
    ]


def test_a_missing_file_starts_nothing(cli, calls):
    assert cli("play", "absent.json") == (1, "", "absent.json: No such file or directory\n")
    assert calls == []


@pytest.mark.parametrize("module", ["aiohttp", "markdown_it", "pygments"])
def test_says_how_to_install_the_extra(cli, save, card, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    result = cli("play", save("c.json", card))
    assert result.status == 1
    assert "clone" in result.err
    assert 'pip install ".[agent]"' in result.err


def test_the_playground_does_not_import_the_command_line():
    pytest.importorskip("aiohttp")
    script = "import sys, hashee_codec.playground; sys.exit('hashee_codec.cli' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
