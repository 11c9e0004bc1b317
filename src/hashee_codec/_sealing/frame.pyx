"""Puts a frame together: nonce, cipher, base64 and signature around a header."""

cimport cython
from cpython.buffer cimport PyBUF_READ, PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.string cimport memcpy

from hashee_codec._json.capi cimport Byte, Ref, bytes_data, copy_long, new_bytes
from hashee_codec._sealing.header cimport ulid, write_header

import hashlib
import os

import pybase64

from hashee_codec._errors import cannot_open, invalid, too_large


cdef extern from *:
    """
    #if defined(__linux__)
    #include <sys/random.h>
    #define hc_system_random(out, size) (getrandom(out, size, GRND_NONBLOCK) == (ssize_t)(size))
    #elif defined(__APPLE__)
    #include <sys/random.h>
    #define hc_system_random(out, size) (getentropy(out, size) == 0)
    #else
    #define hc_system_random(out, size) 0
    #endif
    """
    # The call that `os.urandom` makes, but with the GIL kept. Beside busy threads, giving it up costs 5 ms.
    bint system_random "hc_system_random"(Byte* out, size_t size)


cdef enum:
    NONCE_BYTES = 12
    TAG_BYTES = 16
    ID_BYTES = 10
    PIECE_BYTES = 24_576  # pybase64 gives up the GIL from 64 KB

cdef object b64encode = pybase64.b64encode, hash_of = hashlib.sha256


@cython.no_gc
@cython.freelist(8)
cdef class Frame:
    """Frame()\n--\n
A sealed message, ready to send.
    """

    def __init__(self):
        raise TypeError("a Frame comes from a Codec or an Outbox")

    @property
    def type(self):
        return self.header.type

    @property
    def artifact_id(self):
        return self.header.artifact_id

    @property
    def revision(self):
        return self.header.revision

    def __repr__(self):
        return f"<Frame {self.type} {self.artifact_id!r} revision {self.revision}, {len(self.data)} bytes>"


cpdef Frame seal_frame(Header header, FrameKey key, bytes plaintext, double now, Py_ssize_t limit):
    """Seals `plaintext` under `header`, which gets the key's fields and, if it has none, an artifact id."""
    cdef Byte[NONCE_BYTES + ID_BYTES] random  # one request to the operating system serves both
    cdef Py_ssize_t size = NONCE_BYTES + (ID_BYTES if header.artifact_id is None else 0)
    if not system_random(random, size):
        drawn = os.urandom(size)
        for index in range(size):
            random[index] = drawn[index]
    if header.artifact_id is None:
        header.artifact_id = ulid(now, random + NONCE_BYTES)
    header.nonce = new_bytes(<const char*>random, NONCE_BYTES)
    header.key_id, header.epoch, header.signer, header.wraps = key.key_id, key.epoch, key.signer, key.wraps
    write_header(header)
    cdef Frame frame = Frame.__new__(Frame)
    frame.header, frame.data = header, _encrypted(header, key, plaintext)
    if key.sign is not None:
        size = len(frame.data) - (len(header.written) - header.signature_at)
        signature, data = b64encode(key.sign(_to_sign(frame.data))), memoryview(frame.data)
        frame.data = b"".join([data[:size], b'"signature":"', signature, b'",', data[size:]])
    header.size = len(frame.data)
    if header.size > limit:
        raise too_large("the frame", header.size, limit)
    return frame


cdef bytes _encrypted(Header header, FrameKey key, bytes plaintext):
    """The frame without its signature."""
    cdef Py_ssize_t size = len(plaintext) + TAG_BYTES
    cdef bytes data, text
    if size <= 2048:
        text = b64encode(_joined(header.nonce, _ciphertext(header, key, plaintext)))
        data = _blank_frame(header, len(text))
        _write_end(_copy(_write_start(data, header), text, len(text)), header)
        return data
    if key.encrypt_into is None:
        return _unsigned(header, _ciphertext(header, key, plaintext))
    # The cipher writes at the frame's end. Its base64, which is written from the front, never overtakes it.
    data = _blank_frame(header, _base64_size(NONCE_BYTES + size))
    cdef char* sealed = bytes_data(<Ref>data) + len(data) - size
    key.encrypt_into(header.nonce, plaintext, header.written, PyMemoryView_FromMemory(sealed, size, PyBUF_WRITE))
    return _fill(data, header, sealed, size)


cdef inline bytes _ciphertext(Header header, FrameKey key, bytes plaintext):
    ciphertext = key.encrypt(header.nonce, plaintext, header.written)
    if type(ciphertext) is not bytes:
        raise invalid("invalid_argument", "", "the sealer's cipher must return bytes")
    return <bytes>ciphertext


cdef inline bytes _joined(bytes nonce, bytes ciphertext):
    """`+` on bytes goes through the buffer protocol, which costs more than the copy."""
    cdef bytes both = new_bytes(NULL, NONCE_BYTES + len(ciphertext))
    _copy(_copy(bytes_data(<Ref>both), nonce, NONCE_BYTES), ciphertext, len(ciphertext))
    return both


cdef bytes _unsigned(Header header, bytes ciphertext):
    cdef Py_ssize_t size = len(ciphertext)
    return _fill(_blank_frame(header, _base64_size(NONCE_BYTES + size)), header, ciphertext, size)


cdef bytes _fill(bytes data, Header header, const char* sealed, Py_ssize_t size):
    """Encodes a piece at a time. Each is a whole number of base64's groups of three, as the nonce is."""
    cdef Py_ssize_t done = 0, piece
    cdef char* at = _encode(_write_start(data, header), header.nonce, NONCE_BYTES)
    while done < size:
        piece = min(size - done, PIECE_BYTES)
        at = _encode(at, PyMemoryView_FromMemory(<char*>sealed + done, piece, PyBUF_READ), piece)
        done += piece
    _write_end(at, header)
    return data


cdef inline bytes _blank_frame(Header header, Py_ssize_t payload_size):
    return new_bytes(NULL, len(header.written) + len(b'"encrypted_payload":"",') + payload_size)


cdef inline char* _write_start(bytes data, Header header) except NULL:
    cdef char* at = _copy(bytes_data(<Ref>data), bytes_data(<Ref>header.written), header.payload_at)
    return _copy(at, b'"encrypted_payload":"', 21)


cdef inline int _write_end(char* at, Header header) except -1:
    cdef const char* written = header.written
    _copy(_copy(at, b'",', 2), written + header.payload_at, len(header.written) - header.payload_at)
    return 0


cdef inline Py_ssize_t _base64_size(Py_ssize_t size) noexcept:
    return (size + 2) // 3 * 4


cdef inline char* _copy(char* at, const char* data, Py_ssize_t size) noexcept:
    return <char*>memcpy(at, data, size) + size


cdef inline char* _encode(char* at, object data, Py_ssize_t size) except NULL:
    cdef bytes text = b64encode(data)
    return copy_long(at, text, min(len(text), _base64_size(size)))


cdef bytes _to_sign(bytes unsigned_frame):
    return b"hashee-codec/1 frame " + sha256(unsigned_frame)


def signed_bytes(Header header not None):
    """What the signature of a frame that has been read must cover."""
    if header.ciphertext is None:
        raise cannot_open()
    return _to_sign(_unsigned(header, header.ciphertext))


cpdef bytes decrypt(Header header, FrameKey key):
    # A sealer that signs has checked the signature; one that does not must not accept a stray one.
    if (header.signer is None) == (key.signer is None):
        try:
            plaintext = key.decrypt(header.nonce, header.ciphertext, header.written)
        except Exception:
            plaintext = None
        if type(plaintext) is bytes:
            return <bytes>plaintext
    raise cannot_open()


cpdef bytes sha256(object data):
    return hash_of(data).digest()
