"""What a user could assemble. Each does a whole send: check, preview, header, seal, base64, frame.

Their previews strip common Markdown and controls, and cut between code points,
not graphemes. Only the `rfc8785` peer writes canonical bytes.
"""

import base64
import enum
import json
import os
import re
import time
import uuid
from typing import Any

import checks
import msgspec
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
TO_DIGITS = DIGITS.encode() * 8
TRIPLES = [a + b + c for a in DIGITS for b in DIGITS for c in DIGITS]
without_addresses = re.compile(r"\]\([^)]*\)").sub
without_controls = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]").sub


# All of a new card's header that never changes is written once.
AFTER_ID = f'","conversation_id":{json.dumps(CONVERSATION)},"expires_at":'
AFTER_EXPIRY = (
    f',"format":"hashee-codec/1","forwardable":false,"key_id":"{KEY_ID}","revision":0,'
    f'"sender_id":{json.dumps(SENDER)},"subtype":"'
)
PAYLOAD = b',"encrypted_payload":"'
encode = msgspec.json.Encoder().encode


class Envelope(msgspec.Struct, gc=False, omit_defaults=True):
    artifact: msgspec.Raw
    forwardable: bool
    preview: str
    summary: str | None = None
    title: str | None = None


class Header(msgspec.Struct, gc=False, omit_defaults=True):
    """Of an update, a response or an expiry, whose id comes from the caller and so may need escapes."""

    artifact_id: str
    based_on_revision: int | None = None
    conversation_id: str = ""
    format: str = ""
    key_id: str = ""
    revision: int = -1
    sender_id: str = ""
    type: str = ""


def preview(artifact, title, summary):
    text = f"{title}: {summary}" if title and summary else title or summary
    if not text:
        if "blocks" in artifact:
            text = next((block["content"] for block in artifact["blocks"] if block["tag"] == "text"), None)
        else:
            text = artifact["payload"].get("question") or artifact["payload"].get("body")
        text = text or artifact["subtype"]
    text = text[:400]
    if "*" in text or "`" in text or "#" in text or "[" in text:
        text = (
            without_addresses("", text).replace("**", "").replace("`", "").replace("[", "").replace("## ", "")
        )
    if not text.isprintable():
        text = " ".join(text.split())
        if not text.isprintable():
            text = without_controls("", text)
    if len(text) > 60 and len(data := text.encode()) > 240:
        return data[:237].decode(errors="ignore") + "…"
    return text


def sender(check, dumps, structs=True, b64encode=pybase64.b64encode):
    """A whole send in one function, with every name that it uses at hand."""
    urandom, clock, encrypt, raw, t = os.urandom, time.time, AES.encrypt, msgspec.Raw, TRIPLES

    def send(artifact, title=None, summary=None):
        check(artifact)
        body = dumps(artifact, float, SORTED) if dumps is orjson.dumps else dumps(artifact)
        if len(body) > 65_536:
            raise ValueError("artifact too large")
        line = preview(artifact, title, summary)
        if not structs:
            rest = dumps({"forwardable": False, "preview": line, "summary": summary, "title": title})
            plaintext = b"".join((b'{"artifact":', body, b",", rest[1:]))
        else:
            plaintext = encode(Envelope(raw(body), False, line, summary, title))
        ms, random = int(clock() * 1000), urandom(28)
        header = (
            f'{{"artifact_id":"{DIGITS[ms >> 45]}{t[ms >> 30 & 32767]}{t[ms >> 15 & 32767]}{t[ms & 32767]}'
            f"{random[12:].translate(TO_DIGITS).decode()}{AFTER_ID}{ms // 1000 + 2_592_000}{AFTER_EXPIRY}"
            f'{artifact["subtype"]}","type":"artifact"}}'
        ).encode()
        nonce = random[:12]
        payload = b64encode(nonce + encrypt(nonce, plaintext, header))
        frame = b"".join((header[:-1], PAYLOAD, payload, b'"}'))
        if len(frame) > 204_800:
            raise ValueError("frame too large")
        return frame

    return send


def plain(value):
    """Enums, UUIDs, dates and Decimals, for the writers that need a hook."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, uuid.UUID):
        return str(value)
    return value.isoformat() if hasattr(value, "isoformat") else float(value)


_encode = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=plain
).encode


def json_sorted(value):
    return _encode(value).encode()


msgspec_sorted = msgspec.json.Encoder(order="deterministic", decimal_format="number").encode

stack = sender(checks.with_msgspec, orjson.dumps)
# For rows of UUIDs, Decimals and times, either writer may be the faster.
loose_stacks = tuple(sender(checks.with_msgspec_loosely, dumps) for dumps in (orjson.dumps, msgspec_sorted))
stdlib = sender(checks.by_hand, json_sorted, False, base64.b64encode)
canonical = sender(checks.by_hand, rfc8785.dumps, False, base64.b64encode)


def floor(artifact, title=None, summary=None, dumps=orjson.dumps, urandom=os.urandom, encrypt=AES.encrypt):
    """The bare library calls: no check, preview, header or frame."""
    nonce = urandom(12)
    return pybase64.b64encode(nonce + encrypt(nonce, dumps(artifact, float, SORTED), None))


def opener(typed, loads=orjson.loads, decrypt=AES.decrypt, b64decode=pybase64.b64decode):
    """Opens a frame that is still as its sender wrote it, without parsing its base64 as JSON."""

    def open_frame(data):
        if len(data) > 204_800:
            raise ValueError("frame too large")
        at = data.index(PAYLOAD)
        end = data.index(b'"', at + 22)
        associated = data[:at] + data[end + 1 :]
        header = loads(associated)
        if (
            header["format"] != "hashee-codec/1"
            or header["conversation_id"] != CONVERSATION
            or header["key_id"] != KEY_ID
        ):
            raise ValueError("not for us")
        nonce = b64decode(data[at + 22 : at + 38], None, True)
        plaintext = decrypt(nonce, b64decode(data[at + 38 : end], None, True), associated)
        if header["type"] != "artifact":
            return header, loads(plaintext)
        if typed:
            content = DECODERS.get(header["subtype"], BLOCK_DECODER)(plaintext)
            artifact, forwardable = content.artifact, content.forwardable
            subtype = artifact.subtype
            if subtype in DECODERS:
                msgspec.convert(artifact.payload, checks.TIMED[subtype])
            else:
                checks.check_typed(artifact.blocks)
        else:
            content = loads(plaintext)
            checks.with_msgspec(content["artifact"])
            subtype, forwardable = content["artifact"]["subtype"], content["forwardable"]
        if header["subtype"] != subtype or header["forwardable"] != forwardable:
            raise ValueError("the header disagrees")
        return header, content

    return open_frame


def decoder(artifact):
    fields = [("artifact", artifact), ("forwardable", bool), ("preview", str)]
    fields += [("summary", str | None, None), ("title", str | None, None)]
    return msgspec.json.Decoder(msgspec.defstruct("Content", fields, gc=False)).decode


BLOCK_DECODER = decoder(checks.BLOCKS)
OPEN_PAYLOAD = msgspec.defstruct("OpenPayload", [("subtype", str), ("payload", dict[str, Any])], gc=False)
DECODERS = dict.fromkeys(checks.TIMED, decoder(OPEN_PAYLOAD))
stack_open, typed_open = opener(typed=False), opener(typed=True)


def stack_frame(kind, artifact_id, revision, plaintext, based_on_revision=None, encrypt=AES.encrypt):
    header = encode(
        Header(artifact_id, based_on_revision, CONVERSATION, "hashee-codec/1", KEY_ID, revision, SENDER, kind)
    )
    nonce = os.urandom(12)
    frame = b"".join(
        (header[:-1], PAYLOAD, pybase64.b64encode(nonce + encrypt(nonce, plaintext, header)), b'"}')
    )
    if len(frame) > 204_800:
        raise ValueError("frame too large")
    return frame


def stack_check(artifact):
    checks.with_msgspec(artifact)
    if len(orjson.dumps(artifact)) > 65_536:
        raise ValueError("artifact too large")


def stack_diff(old, new):
    """Checks both cards, as `diff` does, and gives the same kind of change."""
    stack_check(old)
    stack_check(new)
    if "payload" in new:
        return {"artifact": {"payload": new["payload"]}} if old != new else {}
    pairs = zip(old["blocks"], new["blocks"], strict=True)
    return {"updates": {b["key"]: {k: v for k, v in b.items() if a.get(k) != v} for a, b in pairs if a != b}}


class StackOutbox:
    """Updates one block card: check, size, a per-block diff against a private copy, and seal."""

    def __init__(self, artifact):
        self.blocks = orjson.loads(orjson.dumps(artifact["blocks"]))
        self.revision = 0

    def update(self, artifact_id, artifact):
        stack_check(artifact)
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
