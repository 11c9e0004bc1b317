"""An SDK's own Sealer: ChaCha20-Poly1305, under named keys that the SDK stores and rotates itself.

Run it with `python examples/own_sealer.py`.
"""

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

import hashee_codec as hc


class Keyring:
    """Seals with the key that was added last, and opens with any. Like `hc.Key`, it proves no sender."""

    def __init__(self, name: str, secret: bytes) -> None:
        self._keys: dict[str, hc.FrameKey] = {}
        self.add(name, secret)

    def add(self, name: str, secret: bytes) -> None:
        """`name` travels in the clear, as each frame's `key_id`."""
        if name in self._keys:
            raise ValueError("a key of this name exists, and replacing it would lose its frames")
        self._newest = self._keys[name] = hc.FrameKey(name, ChaCha20Poly1305(secret))

    def sealing_key(self, conversation_id: str, sender_id: str) -> hc.FrameKey:
        return self._newest

    def opening_key(self, header: hc.Header) -> hc.FrameKey:
        # Nothing in the header is authenticated yet: use it only to choose the key.
        if header.key_id not in self._keys:
            raise hc.OpenError("wrong_key", "this keyring does not hold the frame's key")
        return self._keys[header.key_id]


def main() -> None:
    keyring = Keyring("first", ChaCha20Poly1305.generate_key())
    outbox = hc.Outbox(hc.Codec(keyring, conversation_id="c1", sender_id="agent-1"))
    inbox = hc.Inbox(hc.Codec(keyring, conversation_id="c1"))

    card = outbox.send({"subtype": "progress", "payload": {"percent": 10}})
    keyring.add("second", ChaCha20Poly1305.generate_key())
    update = outbox.update(card.artifact_id, {"subtype": "progress", "payload": {"percent": 100}})
    for frame in filter(None, [card, update]):
        print(hc.inspect(frame.data).key_id, inbox.receive(frame.data))


if __name__ == "__main__":
    main()
