"""What a user could assemble. Each does a whole send: check, preview, header, seal, base64, frame.

Their previews strip common Markdown and controls with regular expressions, and cut between code points,
not graphemes. Only the `rfc8785` peer writes canonical bytes.
"""

import base64
import json
import os
import re
import time
import uuid

import checks
import orjson
import pybase64
import rfc8785
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

CONVERSATION, SENDER = "conversation-1", "agent-1"
SECRET = os.urandom(32)
MATERIAL = HKDF(SHA256(), 64, None, f"hashee-codec/1 key {CONVERSATION}".encode()).derive(SECRET)
AES, KEY_ID = AESGCM(MATERIAL[:32]), MATERIAL[32:].hex()  # so that the peer can open the same frames
SORTED = orjson.OPT_SORT_KEYS

DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
TRIPLES = [a + b + c for a in DIGITS for b in DIGITS for c in DIGITS]
needs_cleaning = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069*_`#\[]").search
without_marks = re.compile(
    r"\]\([^)]*\)|[*`\[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+|^[#>-]+ ", re.M
).sub


def ulid(now, random, t=TRIPLES):
    ms, r = int(now * 1000), int.from_bytes(random)
    return (
        f"{DIGITS[ms >> 45]}{t[ms >> 30 & 32767]}{t[ms >> 15 & 32767]}{t[ms & 32767]}{DIGITS[r >> 75]}"
        f"{t[r >> 60 & 32767]}{t[r >> 45 & 32767]}{t[r >> 30 & 32767]}{t[r >> 15 & 32767]}{t[r & 32767]}"
    )


def preview(artifact, title, summary):
    text = f"{title}: {summary}" if title and summary else title or summary
    if not text:
        if "blocks" in artifact:
            text = next((block["content"] for block in artifact["blocks"] if block["tag"] == "text"), None)
        else:
            text = artifact["payload"].get("question")
        text = text or artifact["subtype"]
    text = text[:400]
    if needs_cleaning(text):
        text = " ".join(without_marks("", text).split())
    if len(text) > 60 and len(data := text.encode()) > 240:
        return data[:237].decode(errors="ignore") + "…"
    return text


def sealed(header, nonce, plaintext, encrypt=AES.encrypt, b64encode=pybase64.b64encode):
    payload = b64encode(nonce + encrypt(nonce, plaintext, header))
    frame = b"".join((header[:-1], b',"encrypted_payload":"', payload, b'"}'))
    if len(frame) > 204_800:
        raise ValueError("frame too large")
    return frame


def sender(check, dumps, dumps_flat, b64encode):
    """`dumps` writes the artifact; `dumps_flat` writes objects whose keys are already in order."""

    def send(artifact, title=None, summary=None, urandom=os.urandom, clock=time.time, encrypt=AES.encrypt):
        check(artifact)
        body = dumps(artifact)
        if len(body) > 65_536:
            raise ValueError("artifact too large")
        rest = dumps_flat(
            {
                "forwardable": False,
                "preview": preview(artifact, title, summary),
                "summary": summary,
                "title": title,
            }
        )
        now, random = clock(), urandom(22)
        header = dumps_flat(
            {
                "artifact_id": ulid(now, random[12:]),
                "conversation_id": CONVERSATION,
                "expires_at": int(now) + 2_592_000,
                "format": "hashee-codec/1",
                "forwardable": False,
                "key_id": KEY_ID,
                "revision": 0,
                "sender_id": SENDER,
                "subtype": artifact["subtype"],
                "type": "artifact",
            }
        )
        return sealed(
            header, random[:12], b"".join((b'{"artifact":', body, b",", rest[1:])), encrypt, b64encode
        )

    return send


def plain(value):
    """Decimals, dates and UUIDs, for the writers that need a hook."""
    if isinstance(value, uuid.UUID):
        return str(value)
    return value.isoformat() if hasattr(value, "isoformat") else float(value)


def orjson_sorted(value, dumps=orjson.dumps):
    return dumps(value, float, SORTED)


_encode = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=plain
).encode


def json_sorted(value):
    return _encode(value).encode()


stack = sender(checks.with_msgspec, orjson_sorted, orjson.dumps, pybase64.b64encode)
loose_stack = sender(checks.with_msgspec_loosely, orjson_sorted, orjson.dumps, pybase64.b64encode)
stdlib = sender(checks.by_hand, json_sorted, json_sorted, base64.b64encode)
canonical = sender(checks.by_hand, rfc8785.dumps, rfc8785.dumps, base64.b64encode)


def floor(artifact, title=None, summary=None, dumps=orjson.dumps, urandom=os.urandom, encrypt=AES.encrypt):
    """The bare library calls: no check, preview, header or frame."""
    nonce = urandom(12)
    return pybase64.b64encode(nonce + encrypt(nonce, dumps(artifact, float, SORTED), None))


def stack_open(data, loads=orjson.loads, decrypt=AES.decrypt):
    if len(data) > 204_800:
        raise ValueError("frame too large")
    header = loads(data)
    payload = pybase64.b64decode(header.pop("encrypted_payload"), None, True)
    if (
        header["format"] != "hashee-codec/1"
        or header["conversation_id"] != CONVERSATION
        or header["key_id"] != KEY_ID
    ):
        raise ValueError("not for us")
    content = loads(decrypt(payload[:12], payload[12:], orjson.dumps(header, None, SORTED)))
    if header["type"] == "artifact":
        checks.with_msgspec(content["artifact"])
        if (
            header["subtype"] != content["artifact"]["subtype"]
            or header["forwardable"] != content["forwardable"]
        ):
            raise ValueError("the header disagrees")
    return header, content


def stack_frame(kind, artifact_id, revision, plaintext, **more):
    header = {"artifact_id": artifact_id, **more, "conversation_id": CONVERSATION, "format": "hashee-codec/1"}
    header.update(key_id=KEY_ID, revision=revision, sender_id=SENDER, type=kind)
    return sealed(orjson.dumps(header), os.urandom(12), plaintext)


class StackOutbox:
    """Updates one block card: check, size, a per-block diff against a private copy, and seal."""

    def __init__(self, artifact):
        self.blocks = orjson.loads(orjson.dumps(artifact["blocks"]))
        self.revision = 0

    def update(self, artifact_id, artifact):
        checks.with_msgspec(artifact)
        if len(orjson.dumps(artifact)) > 65_536:
            raise ValueError("artifact too large")
        updates = {}
        for old, new in zip(self.blocks, artifact["blocks"], strict=True):
            if old != new:  # takes True for 1, which we do not
                if old["key"] != new["key"] or old.keys() - new.keys():
                    raise ValueError("needs the whole artifact")
                fields = updates[new["key"]] = {
                    name: value for name, value in new.items() if old.get(name) != value
                }
                old.update(orjson.loads(orjson.dumps(fields)))
        if not updates:
            return None
        self.revision += 1
        plaintext = orjson.dumps({"updates": updates}, None, SORTED)
        return stack_frame(
            "artifact_update", artifact_id, self.revision, plaintext, based_on_revision=self.revision - 1
        )
