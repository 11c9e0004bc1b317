"""What a user's `mypy --strict` and pyright say of the docs' programs, the examples, and those in typed/.

A line that must be refused ends in `# refused: CODE`, with mypy's code. No other line may be.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from test_docs import EXAMPLE, PAGES, ROOT, text_of

import hashee_codec as hc


def program_of(page):
    """The examples that a page runs, each on the lines that it has there."""
    text, program = text_of(page), ""
    for example in EXAMPLE.finditer(text):
        if not example[1]:
            program += "\n" * (text.count("\n", 0, example.start(2)) - program.count("\n")) + example[2]
    return program


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copytree(Path(__file__).with_name("typed"), folder / "typed")
    for page in PAGES:
        (folder / f"{page.stem}_md.py").write_text(program_of(page), encoding="utf-8")
    return folder


def marked(folder):
    return {
        (path.name, number): line.partition("# refused: ")[2]
        for path in (folder / "typed").glob("*.py")
        for number, line in enumerate(text_of(path).splitlines(), 1)
        if "# refused: " in line
    }


def output_of(folder, *command):
    # On the import path, so that the package is read as an installed one.
    environment = {**os.environ, "PYTHONPATH": str(Path(hc.__file__).parents[1])}
    command = [sys.executable, "-m", *command, "."]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 1, result.stdout + result.stderr
    return result.stdout


def test_mypy(folder):
    output = output_of(folder, "mypy", "--strict", "--config-file=", f"--cache-dir={ROOT / 'build' / 'mypy'}")
    errors = re.findall(r"^(?:.*[/\\])?([^/\\:]+):(\d+): error: (.*)  \[([\w-]+)\]$", output, re.MULTILINE)
    expected = marked(folder)
    unexpected = [
        f"{name}:{line}: {why}" for name, line, why, _ in errors if (name, int(line)) not in expected
    ]
    assert not unexpected, "\n".join(unexpected)
    assert {(name, int(line)): code for name, line, _, code in errors} == expected
    assert 'did you mean "label"' in output


def test_pyright(folder):
    report = json.loads(output_of(folder, "pyright", "--outputjson", "--pythonpath", sys.executable))
    errors = {
        (Path(each["file"]).name, each["range"]["start"]["line"] + 1): each["message"].splitlines()[0]
        for each in report["generalDiagnostics"]
    }
    expected = marked(folder)
    unexpected = [
        f"{name}:{line}: {why}" for (name, line), why in errors.items() if (name, line) not in expected
    ]
    assert not unexpected, "\n".join(unexpected)
    assert errors.keys() == expected.keys()
