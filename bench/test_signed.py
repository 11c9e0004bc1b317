"""The signed sealers, beside the bare `cryptography` calls that each send needs."""

import functools
import os

import cards
import peers
import pytest
from cryptography.hazmat.primitives import hashes, hpke
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import hashee_codec as hc

me = hc.Identity.generate("admin")
SIGNER = Ed25519PrivateKey.generate()
SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)
CARDS = {
    "form": cards.COMMON["project form"],
    "63 KB code": cards.COMMON["code"],
    "60 KB table": cards.COMMON["array rows"],
}


@functools.cache
def codec_for(kind, devices):
    members = [hc.Identity.generate(f"person-{number // 5}").public for number in range(devices - 1)]
    sealer = hc.Group(me, members, admin=me.public) if kind == "Group" else hc.Recipients(me, members)
    codec = hc.Codec(sealer, conversation_id="c")
    if kind == "Group":
        sealer.rotate()
    return codec


def time_send(contest, kind, devices, size):
    """The floor is the library calls that such a send cannot do without."""
    codec, options = codec_for(kind, devices), CARDS[size]
    frame = codec.seal_artifact(**options).data
    readers = [
        X25519PrivateKey.generate().public_key() for _ in range(devices if kind == "Recipients" else 0)
    ]

    def floor(options):
        cipher = peers.AES
        if readers:
            secret = os.urandom(32)
            cipher = AESGCM(HKDF(hashes.SHA256(), 64, None, b"info").derive(secret)[:32])
            for reader in readers:
                SUITE.encrypt(secret, reader, frame[:200])
        peers.floor(options["artifact"], encrypt=cipher.encrypt)
        digest = hashes.Hash(hashes.SHA256())
        digest.update(frame)
        SIGNER.sign(digest.finalize())

    def ours(options):
        codec.seal_artifact(options["artifact"], title=options["title"], summary=options["summary"])

    contest(f"{kind} send", f"{size}, {devices:,} devices", {"ours": ours, "floor": floor}, options, count=4)


@pytest.mark.parametrize(
    ("devices", "size"), [(2, "form"), (2496, "form"), (2496, "63 KB code"), (2496, "60 KB table")]
)
def test_group(contest, devices, size):
    time_send(contest, "Group", devices, size)


@pytest.mark.parametrize(
    ("devices", "size"), [(2, "form"), (50, "form"), (50, "63 KB code"), (50, "60 KB table")]
)
def test_recipients(contest, devices, size):
    time_send(contest, "Recipients", devices, size)


@pytest.mark.parametrize("kind", ["Group", "Recipients"])
@pytest.mark.parametrize("size", ["form", "60 KB table"])
def test_open(race, kind, size):
    codec = codec_for(kind, 50)
    race(
        "open, signed",
        f"{kind}, {size}",
        "ours",
        codec.open,
        codec.seal_artifact(**CARDS[size]).data,
        count=4,
    )
