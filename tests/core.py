"""Cards and checks that the tests of the JSON, artifact and Codec layers share."""

import base64
import json
import os
import traceback

import pytest
import rfc8785
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

import hashee_codec as hc

SECRET = "hunter2-s3cr3t"
"""Stands for a user's value: no error may hold it."""


def card(*blocks, subtype="form"):
    return {"a2h": "0.3", "subtype": subtype, "blocks": list(blocks)}


def payload(subtype, /, **fields):
    return {"subtype": subtype, "payload": fields}


def text(content):
    return card({"tag": "text", "content": content})


def card_of_size(size):
    """A card of exactly `size` canonical bytes."""
    return text("x" * (size - len(rfc8785.dumps(text("")))))


def nested(depth, leaf=0, key=None):
    """`leaf` inside `depth` arrays, or objects if there is a `key`."""
    for _ in range(depth):
        leaf = [leaf] if key is None else {key: leaf}
    return leaf


FORM = card(
    {"tag": "input", "key": "name", "variant": "text", "label": "Project name", "required": True},
    {"tag": "input", "key": "description", "variant": "textarea", "label": "Description"},
    {"tag": "action", "key": "submit", "label": "Create Project", "variant": "primary"},
)
VOTE = payload("app", ui="vote_card", question="Lunch?", options=["Noodles", "Rice"])


def refusal(call, /, *args, **options):
    """The error that `call` raises, once it is known to be printable and to give nothing away."""
    with pytest.raises(hc.CodecError) as caught:
        call(*args, **options)
    error = caught.value
    shown = "".join([repr(error), repr(vars(error)), *traceback.format_exception_only(error)])
    assert SECRET.encode() not in shown.encode()
    assert error.__cause__ is None and error.__context__ is None
    return error


def problems(call, /, *args, **options):
    """The code and path of each problem that `call` finds."""
    return [(problem.code, problem.path) for problem in refusal(call, *args, **options).problems]


class ByHand:
    """The frame format from its description alone, with none of the package's code."""

    def __init__(self, key, conversation_id):
        info = b"hashee-codec/1 key " + conversation_id.encode()
        material = HKDF(SHA256(), length=64, salt=None, info=info).derive(key.export())
        self.cipher, self.key_id = AESGCM(material[:32]), material[32:].hex()

    def open(self, data):
        """A frame's header and plaintext."""
        header = json.loads(data)
        sealed = base64.b64decode(header.pop("encrypted_payload"), validate=True)
        return header, self.cipher.decrypt(sealed[:12], sealed[12:], rfc8785.dumps(header))

    def seal(self, header, plaintext):
        nonce = os.urandom(12)
        plaintext = plaintext if isinstance(plaintext, bytes) else json.dumps(plaintext).encode()
        sealed = nonce + self.cipher.encrypt(nonce, plaintext, rfc8785.dumps(header))
        return rfc8785.dumps({**header, "encrypted_payload": base64.b64encode(sealed).decode()})
