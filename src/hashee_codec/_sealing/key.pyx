"""From a secret to the cipher of a frame, and the sealer for two parties who share a secret."""

from hashee_codec._sealing.header cimport header_argument, id_argument

import os

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from hashee_codec._errors import invalid, wrong_key

cdef object SHA_256 = SHA256()


cdef class FrameKey:
    """FrameKey(key_id, cipher)\n--\n
The cipher for one frame, and the name under which the reader finds it.
    """

    def __init__(self, key_id, cipher):
        self.key_id = id_argument("key_id", key_id)
        self.encrypt, self.decrypt = getattr(cipher, "encrypt", None), getattr(cipher, "decrypt", None)
        self.encrypt_into = None
        if not callable(self.encrypt) or not callable(self.decrypt):
            raise invalid("invalid_argument", "", "cipher must have encrypt and decrypt methods")


cdef class Key:
    """Key(raw)\n--\n
A shared secret of 32 random bytes. Whoever holds it can read, and write in any name.

    `raw` is what `export` gave. One Key may serve many conversations. It has no repr that shows it, and
    cannot be pickled.
    """

    def __init__(self, raw):
        if type(raw) not in (bytes, bytearray) or len(raw) != 32:
            raise invalid("invalid_key", "", "a key is exactly 32 bytes; make one with Key.generate()")
        self.secret = bytes(raw)

    @staticmethod
    def generate():
        """A new random key."""
        return Key(os.urandom(32))

    def export(self):
        """The 32 secret bytes."""
        return self.secret

    def storage_key(self):
        """The key under which a store holds this sender's cards."""
        return derive_storage_key(self.secret)

    def sealing_key(self, conversation_id, sender_id):
        """The key for the next frame, as a `Sealer` gives it."""
        return derive(self.secret, id_argument("conversation_id", conversation_id))

    def opening_key(self, header):
        """The key that the header names, as a `Sealer` gives it."""
        return named_key(derive(self.secret, header_argument(header).conversation_id), header.key_id)

    def __repr__(self):
        return "<Key>"


cpdef FrameKey derive(bytes secret, str conversation_id):
    """The AES key of one conversation, and a `key_id` that commits to it."""
    material = HKDF(SHA_256, 64, None, b"hashee-codec/1 key " + conversation_id.encode()).derive(secret)
    cipher = AESGCM(material[:32])
    cdef FrameKey key = FrameKey.__new__(FrameKey)
    key.key_id, key.encrypt, key.decrypt = material[32:].hex(), cipher.encrypt, cipher.decrypt
    key.encrypt_into = cipher.encrypt_into
    return key


def derive_storage_key(secret):
    return HKDF(SHA_256, 32, None, b"hashee-codec/1 storage").derive(secret)


cdef FrameKey named_key(FrameKey key, str key_id):
    """`key`, if it is the one that a frame names."""
    if key.key_id != key_id:
        raise wrong_key("it was sealed with another")
    return key
