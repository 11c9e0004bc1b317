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
    "form": cards.MAIN["project form"],
    "63 KB code": cards.MAIN["code"],
    "60 KB table": cards.MAIN["array rows"],
}
contenders = pytest.mark.parametrize("contender", ["ours", "bare", "+ floor"])


@functools.cache
def codec_for(kind, devices):
    members = [hc.Identity.generate(f"person-{number // 5}").public for number in range(devices - 1)]
    sealer = hc.Group(me, members, admin=me.public) if kind == "Group" else hc.Recipients(me, members)
    codec = hc.Codec(sealer, conversation_id="c")
    if kind == "Group":
        sealer.rotate()
    return codec


def contest(race, kind, devices, card, contender):
    """`bare` is given its plaintext and the bytes to sign. `+ floor` also writes and encodes them."""
    codec, options = codec_for(kind, devices), CARDS[card]
    plaintext, frame = hc.encode(**options), codec.seal_artifact(**options).data
    readers = [
        X25519PrivateKey.generate().public_key() for _ in range(devices if kind == "Recipients" else 0)
    ]

    def bare(options):
        cipher = peers.AES
        if readers:
            secret = os.urandom(32)
            cipher = AESGCM(HKDF(hashes.SHA256(), 64, None, b"info").derive(secret)[:32])
            for reader in readers:
                SUITE.encrypt(secret, reader, frame[:200])
        if contender == "bare":
            cipher.encrypt(os.urandom(12), plaintext, frame[:300])
        else:
            peers.floor(options["artifact"])
        digest = hashes.Hash(hashes.SHA256())
        digest.update(frame)
        SIGNER.sign(digest.finalize())

    def ours(options):
        codec.seal_artifact(options["artifact"], title=options["title"], summary=options["summary"])

    case = f"{card}, {devices:,} devices"
    race(f"{kind} send", case, contender, ours if contender == "ours" else bare, options, count=4, rounds=30)


@contenders
@pytest.mark.parametrize(
    ("devices", "card"), [(2, "form"), (2496, "form"), (2496, "63 KB code"), (2496, "60 KB table")]
)
def test_group(race, devices, card, contender):
    contest(race, "Group", devices, card, contender)


@contenders
@pytest.mark.parametrize(
    ("devices", "card"), [(2, "form"), (50, "form"), (50, "63 KB code"), (50, "60 KB table")]
)
def test_recipients(race, devices, card, contender):
    contest(race, "Recipients", devices, card, contender)


@pytest.mark.parametrize("kind", ["Group", "Recipients"])
@pytest.mark.parametrize("card", ["form", "60 KB table"])
def test_open(race, kind, card):
    codec = codec_for(kind, 50)
    race(
        "signed open",
        f"{kind}, {card}, 50 devices",
        "ours",
        codec.open,
        codec.seal_artifact(**CARDS[card]).data,
        count=4,
    )
