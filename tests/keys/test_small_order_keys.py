"""The refused keys are worked out here from the curve's equation, and shown unsafe with `cryptography`."""

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from keys import forge
from keys.cast import ALICE, BOB, describe, refused

P = 2**255 - 19
D = -121665 * pow(121666, -1, P) % P


def roots(square):
    guess = pow(square, (P + 3) // 8, P)
    candidates = [guess * pow(2, (P - 1) // 4 * turn, P) % P for turn in range(4)]
    return {root for root in candidates if (root * root - square) % P == 0}


# Doubling a point of order 8 gives y = 0, which on this curve means d*y^4 + 2*y^2 - 1 = 0.
ORDER_8 = {y for root in roots(1 + D) for y in roots((root - 1) * pow(D, -1, P) % P)}
YS = {0, 1, P - 1, *ORDER_8}
# The same points on the Montgomery curve, and the point of order 4 on its twist.
US = {(1 + y) * pow(1 - y, -1, P) % P for y in YS - {1}} | {P - 1}


def spellings(coordinates):
    unreduced = [number + P for number in coordinates if number + P < 2**255]
    return [
        (n + top).to_bytes(32, "little") for n in sorted([*coordinates, *unreduced]) for top in [0, 2**255]
    ]


def with_key(**key):
    keys = {"x25519": BOB.public.x25519, "ed25519": BOB.public.ed25519, **key}
    state = {"id": "bob", **{name: forge.b64(raw) for name, raw in keys.items()}}
    return {**describe(ALICE), "members": [forge.exported("public-identity", state)]}


def verifies(key, signature, message):
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def test_the_lists_are_whole_and_the_library_does_not_guard_against_them():
    assert len(YS) == len(US) == 5
    for key in spellings(US):
        loaded = X25519PublicKey.from_public_bytes(key)
        with pytest.raises(ValueError, match="shared key"):
            X25519PrivateKey.generate().exchange(loaded)
    constant = (1).to_bytes(64, "little")
    for y in YS:
        assert any(verifies(y.to_bytes(32, "little"), constant, bytes([message])) for message in range(100))


def test_small_order_keys_are_refused(make_reader):
    make_reader(with_key())
    for name, coordinates in [("x25519", US), ("ed25519", YS)]:
        for key in spellings(coordinates):
            with refused("invalid_key"):
                make_reader(with_key(**{name: key}))


def test_a_second_spelling_of_a_good_key_is_refused(make_reader):
    top_bit = BOB.public.x25519[:31] + bytes([BOB.public.x25519[31] | 128])
    unreduced = (P + 9).to_bytes(32, "little")
    for key in [{"x25519": top_bit}, {"x25519": unreduced}, {"ed25519": unreduced}]:
        with refused("invalid_key"):
            make_reader(with_key(**key))
