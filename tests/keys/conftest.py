import json
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from keys import readers

JS = Path(__file__).parent / "js"


def without_node(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def locked_versions(path):
    packages = json.loads(path.read_bytes())["packages"] if path.exists() else {}
    return {name: package["version"] for name, package in packages.items() if name}


def install():
    installed = locked_versions(JS / "node_modules" / ".package-lock.json")
    if installed != locked_versions(JS / "package-lock.json"):
        npm = shutil.which("npm") or without_node("npm is not installed, and @hpke/core comes from it")
        command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        done = subprocess.run(command, cwd=JS, capture_output=True, text=True, timeout=300)
        if done.returncode:
            without_node(f"`npm ci` could not install @hpke/core: {done.stderr[-500:]}")


@pytest.fixture(scope="session")
def node():
    program = shutil.which("node") or without_node("Node is not installed, and it runs the JavaScript module")
    install()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([program, JS / "driver.js", readers.MODULE], **pipes) as process:
        yield readers.Node(process)


@pytest.fixture
def javascript(node):
    return partial(readers.JavaScript, node)


@pytest.fixture(params=["python", "javascript"])
def make_reader(request):
    """Makes a reader from its description, in each implementation in turn."""
    return readers.Python if request.param == "python" else request.getfixturevalue("javascript")
