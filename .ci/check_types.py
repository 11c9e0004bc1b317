"""Checks that a user's mypy, with no Cython installed, sees real types in the installed package."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

# `assert_type` fails on Any, and --strict fails on an ignore that hides no error.
PROGRAM = """
from typing import Any, assert_type

import hashee_codec as hc

card = {"subtype": "info", "payload": {"body": "Hello"}}
assert_type(hc.dumps(card), bytes)
assert_type(hc.preview(card), str)
assert_type(hc.diff(card, card), dict[str, Any])
assert_type(hc.decode(hc.encode(card)).title, str | None)
assert_type(hc.Limits().max_blocks, int)

codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
frame = codec.seal_artifact(card)
assert_type(frame.data, bytes)
assert_type(frame.revision, int)
assert_type(codec.open(frame.data).sender_id, str)
assert_type(hc.inspect(frame.data).revision, int)
assert_type(hc.Outbox(codec).update(frame.artifact_id, card), hc.Frame | None)
assert_type(hc.Inbox(codec).receive(frame.data), dict[str, Any] | None)

me = hc.Identity.generate("s")
assert_type(me.public.fingerprint, str)
hc.Codec(hc.Recipients(me, []), conversation_id="c")
hc.Codec(hc.Group(me, [me.public], admin="s"), conversation_id="c")

codec.seal_artifact(card, titel="Hello")  # type: ignore[call-arg]
hc.preview(card, max_bytes="240")  # type: ignore[arg-type]
hc.Codec(b"raw key", conversation_id="c")  # type: ignore[arg-type]
"""

assert find_spec("cython") is None, "Cython is installed here, which a user need not have"
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "user.py").write_text(PROGRAM, encoding="utf-8")
    sys.exit(subprocess.run([sys.executable, "-m", "mypy", "--strict", "user.py"], cwd=folder).returncode)
