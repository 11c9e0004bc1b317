"""Seals frames from the format's description, so that any header and plaintext pass the cryptography."""

import json
from base64 import b64encode
from hashlib import sha256

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import hashee_codec as hc
from fuzz.oracles import canonical

FORMAT = "hashee-codec/1"
NOW = 1_800_000_000
SECRET = bytes(range(32))

_MATERIAL = HKDF(SHA256(), 64, None, b"hashee-codec/1 key c1").derive(SECRET)
CIPHER, KEY_ID = AESGCM(_MATERIAL[:32]), _MATERIAL[32:].hex()
_HPKE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)

_PRIVATE = {name: sha256(name.encode()).digest() for name in ("agent", "reader", "member", "outsider")}
PEOPLE = {name: hc.Identity(name, private, private) for name, private in _PRIVATE.items()}
MEMBERS = [PEOPLE[name].public for name in ("agent", "reader", "member")]


def clock():
    return NOW


def codec(name, sealer=None, clock=clock):
    return hc.Codec(sealer or hc.Key(SECRET), conversation_id="c1", sender_id=name, clock=clock)


def group(name):
    return hc.Group(PEOPLE[name], MEMBERS, admin="agent", conversation_id="c1", clock=clock)


def header(kind, revision=0, **fields):
    ids = {"conversation_id": "c1", "sender_id": "agent", "artifact_id": "card", "revision": revision}
    return {"type": kind, **({} if kind == "push" else ids), **fields}


def _text(data):
    return b64encode(data).decode()


def _wraps(fields, sender):
    key = X25519PrivateKey.from_private_bytes(_PRIVATE["reader"]).public_key()
    epoch = fields.get("epoch")
    purpose = "message" if epoch is None else "grant"
    info = canonical([FORMAT, purpose, "c1", sender, KEY_ID, epoch, _text(key.public_bytes_raw())])
    return {PEOPLE["reader"].public.device_id: _text(_HPKE.encrypt(SECRET, key, info or b""))}


def forge(fields, plaintext, signer=None):
    """A frame under SECRET, wrapped for "reader" if it has a `signer`. `fields` override what is usual."""
    if type(fields) is not dict or canonical(fields) is None:
        return b"{}"
    frame = {"format": FORMAT, "key_id": KEY_ID}
    signed = type(signer) is str and signer in PEOPLE
    if signed:
        frame.update(signer=PEOPLE[signer].public.device_id, wraps=_wraps(fields, signer))
    frame.update(fields)
    nonce = sha256(canonical(fields) + plaintext).digest()[:12]
    frame.setdefault("encrypted_payload", _text(nonce + CIPHER.encrypt(nonce, plaintext, canonical(frame))))
    if signed:
        message = b"hashee-codec/1 frame " + sha256(canonical(frame)).digest()
        frame["signature"] = _text(Ed25519PrivateKey.from_private_bytes(_PRIVATE[signer]).sign(message))
    return canonical(frame)


def plaintext(content):
    """A string stands for itself, and anything else for its JSON, valid or not."""
    try:
        text = content if type(content) is str else json.dumps(content, ensure_ascii=False, default=str)
    except TypeError:  # a key that has no spelling
        text = ""
    return text.encode(errors="surrogatepass")
