import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from hashee_codec.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HASHEE_CODEC_KEY", raising=False)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, which is quick."""

    def run(*arguments):
        try:
            status = main(list(arguments))
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn():
    """Runs a command in a new process, for tests of real streams."""

    def run(*arguments, env=(), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60, **options}
        command = [sys.executable, "-m", "hashee_codec", *arguments]
        result = subprocess.run(command, env={**os.environ, **dict(env)}, **options)
        assert b"Traceback" not in (result.stderr or b"")
        return result

    return run


@pytest.fixture
def save():
    def write(name, value):
        Path(name).write_text(json.dumps(value, indent=2), encoding="utf-8")
        return name

    return write


@pytest.fixture
def card():
    blocks = [
        {"tag": "text", "content": "Café 项目 🚀"},
        {"tag": "status", "key": "job", "state": "running"},
    ]
    return {"a2h": "0.3", "subtype": "status", "blocks": blocks}
