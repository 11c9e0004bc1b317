"""Frames made from docs/format.md without the package, so that a test can break exactly one rule."""

import base64
import hashlib
import json
import os

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from rfc8785 import dumps as canonical

FORMAT = "hashee-codec/1"
SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
ANSWER = {"ref_action": "approve", "sequence": 1, "values": {}}


def b64(raw):
    return base64.b64encode(raw).decode()


def derive(secret, conversation_id="c1"):
    material = HKDF(SHA256(), 64, None, f"{FORMAT} key {conversation_id}".encode()).derive(secret)
    return material[:32], material[32:].hex()


def fingerprint(device):
    named = [FORMAT, "device", device.id, b64(device.x25519), b64(device.ed25519)]
    return hashlib.sha256(canonical(named)).hexdigest()


def roster_hash(devices):
    return hashlib.sha256(canonical([FORMAT, "roster", sorted(map(fingerprint, devices))])).digest()


def wrap(secret, device, header):
    epoch = header.get("epoch")
    ids = [header["conversation_id"], header["sender_id"], header["key_id"]]
    info = canonical([FORMAT, "message" if epoch is None else "grant", *ids, epoch, b64(device.x25519)])
    return b64(SUITE.encrypt(secret, X25519PublicKey.from_public_bytes(device.x25519), info))


def edited(data, **fields):
    """The frame with other fields, as a relay could make it. None removes one."""
    frame = {**json.loads(data), **fields}
    return canonical({name: value for name, value in frame.items() if value is not None})


def signed(data, by):
    unsigned = edited(data, signature=None)
    key = Ed25519PrivateKey.from_private_bytes(base64.b64decode(json.loads(by.export())["state"]["ed25519"]))
    signature = key.sign(f"{FORMAT} frame ".encode() + hashlib.sha256(unsigned).digest())
    return edited(unsigned, signature=b64(signature))


def frame(secret=None, *, by=None, to=None, content=ANSWER, wrapped=None, **fields):
    """A response unless `fields` say otherwise, signed `by` an identity and wrapped `to` devices.

    `wrapped` gives some devices another secret.
    """
    secret = secret or os.urandom(32)
    header = {"format": FORMAT, "type": "artifact_response", "conversation_id": "c1", "artifact_id": "a1"}
    header |= {"revision": 0, "sender_id": by.id if by else "bob", "signer": by and by.public.device_id}
    aes_key, key_id = derive(secret, fields.get("conversation_id", "c1"))
    header |= {"key_id": key_id, **fields}
    if to is not None:
        header["wraps"] = {d.device_id: wrap((wrapped or {}).get(d, secret), d, header) for d in to}
    if header["type"] == "push":
        header |= dict.fromkeys(["conversation_id", "sender_id", "artifact_id", "revision"])
    associated, nonce = edited(canonical(header)), os.urandom(12)
    plaintext = content if isinstance(content, bytes) else canonical(content)
    data = edited(
        associated, encrypted_payload=b64(nonce + AESGCM(aes_key).encrypt(nonce, plaintext, associated))
    )
    return signed(data, by) if by else data


def grant(secret=None, *, by, to, epoch=1, **options):
    options.setdefault("content", roster_hash(to or []))
    return frame(secret, by=by, to=to, type="group_grant", epoch=epoch, **options)


def newest_secret(group):
    """What any member can learn of its own group."""
    epochs = json.loads(group.export())["state"]["epochs"]
    return base64.b64decode(max(epochs, key=lambda epoch: epoch["epoch"])["secret"])


def exported(kind, state, version=1):
    checksum = hashlib.sha256(canonical(state)).hexdigest()
    return canonical({"format": f"hashee-codec/{kind}/{version}", "sha256": checksum, "state": state})
