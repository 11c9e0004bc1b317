# cython: annotation_typing=False
# ruff: noqa: F821
"""The core's C functions, for the plain Python above it."""

import cython

from hashee_codec._sealing.message import shown_hash as shown_hash
from hashee_codec._sealing.sealer import derive_storage_key as derive_storage_key


def limits_of(limits):
    return c_limits_of(limits)


def clock_of(clock):
    return c_clock_of(clock)


def read_clock(clock):
    return c_read_clock(clock)


def id_argument(name, value):
    return c_id_argument(name, value)


def count_argument(name, value):
    return c_count_argument(name, value)


def is_id(value):
    return c_is_id(value)


def is_count(value):
    return c_is_count(value)


def check_own_id(inner_id, artifact_id):
    return c_check_own_id(inner_id, artifact_id)


def text_argument(name, value, limits):
    return c_text_argument(name, value, limits)


def flag_argument(name, value):
    return c_flag_argument(name, value)


def action_argument(ref_action, limits):
    return c_action_argument(ref_action, limits)


def expiry_of(ttl, expires_at, now, limits):
    return c_expiry_of(ttl, expires_at, now, limits)


def same(a, b):
    return c_same(a, b)


def clone(value):
    return c_clone(value)


def pointer(path, token):
    return c_pointer(path, token)


def compacted(change, old, new):
    return c_compacted(change, old, new)


def changed(old, change):
    return c_changed(old, change)


def is_whole(change):
    return c_is_whole(change)


def read_frame(data, limits):
    return c_read_frame(data, limits)


def seal_frame(header, key, plaintext, now, limit):
    return c_seal_frame(header, key, plaintext, now, limit)


def decrypt(header, key):
    return c_decrypt(header, key)


def signed_bytes(header):
    return c_signed_bytes(header)


def sha256(data):
    return c_sha256(data)


def header_argument(header):
    return c_header_argument(header)


def new_header(type, conversation_id, sender_id, artifact_id, revision):
    return c_new_header(type, conversation_id, sender_id, artifact_id, revision)


def derive(secret, conversation_id):
    return c_derive(secret, conversation_id)


def from_base64(text):
    return c_from_base64(text)


def cannot_open():
    return c_cannot_open()


def malformed(reason):
    return c_malformed(reason)


def wrong_key(reason):
    return c_wrong_key(reason)


def canonical(value):
    return canonical_own(value)


def parse_text(data, what):
    return parse(json_text(data, what, 1 << 40))


def plain_values(values, limits):
    return c_clone(c_plain_values(Scan.__new__(Scan), values, limits))


def frame_of(data, preview, limits):
    frame = cython.declare(Frame, Frame.__new__(Frame))
    frame.header = c_read_frame(data, limits)
    frame.data, frame.preview = data, preview
    return frame


class Checked:
    __slots__ = ("_data", "_limits", "artifact", "own_id", "subtype")

    def __init__(self, artifact, subtype, inner_id, limits):
        self.artifact, self.subtype, self.own_id = artifact, subtype, inner_id
        self._limits, self._data = limits, None

    @property
    def data(self):
        if self._data is None:
            self._data = canonical_own(self.artifact)
        return self._data

    @property
    def size(self):
        return len(self.data)

    def preview(self, title, summary):
        return preview_of(check_rules(self.artifact, self._limits, READING), title, summary, PREVIEW_BYTES)


def check_new(artifact, limits):
    checker = cython.declare(Checker, check_artifact(artifact, limits, WRITING))
    return Checked(c_clone(checker.artifact), checker.subtype, own_id(checker), limits)


def check_held(artifact, limits):
    checker = cython.declare(Checker, check_artifact(artifact, limits, READING))
    return Checked(checker.artifact, checker.subtype, own_id(checker), limits)


def revise(old, artifact, limits):
    before = old.artifact
    checker = cython.declare(Checker, check_artifact(artifact, limits, WRITING))
    change = make_change(before, checker.artifact)
    if not change:
        return old, change
    return Checked(c_changed(before, change), checker.subtype, own_id(checker), limits), change
