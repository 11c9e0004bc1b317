"""Checks the installed package as a user meets it: complete, compiled, and able to do its main job."""

import importlib
import subprocess
import sys
import sysconfig
import tempfile
from importlib.machinery import ExtensionFileLoader
from importlib.metadata import version
from pathlib import Path

import hashee_codec as hc

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src" / "hashee_codec"
INSTALLED = Path(hc.__file__).resolve().parent

assert INSTALLED != SOURCE, "this is the checkout, not an install"
assert hc.__version__ == version("hashee-codec")
assert not list(INSTALLED.rglob("*.c")), "generated C was installed"

for path in SOURCE.rglob("*"):
    name = path.relative_to(SOURCE)
    if path.suffix in (".py", ".pyi", ".typed") or ("static" in name.parts and path.is_file()):
        assert (INSTALLED / name).is_file(), f"{name} was not installed"
    if path.suffix == ".pyx" or (path.suffix == ".py" and path.with_suffix(".pxd").exists()):
        module = importlib.import_module(".".join(["hashee_codec", *name.with_suffix("").parts]))
        assert isinstance(module.__loader__, ExtensionFileLoader), f"{name} is not compiled"

with tempfile.TemporaryDirectory() as folder:

    def run(*command, given=b""):
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, cwd=folder, check=True).stdout

    run(sys.executable, ROOT / "examples" / "demo.py")

    script = Path(sysconfig.get_path("scripts"), "hashee-codec")
    card = {"a2h": "0.3", "subtype": "result", "blocks": [{"tag": "text", "content": "Installed"}]}
    run(script, "keygen", "key")
    frame = run(script, "seal", "--key-file=key", "--conversation=c", "--sender=s", given=hc.dumps(card))
    assert hc.loads(run(script, "open", "--key-file=key", given=frame))["artifact"] == card

print(f"hashee-codec {hc.__version__} works on Python {sys.version.split()[0]}")
