"""Two methods make a sealer, the optional members are checked in a BaseSealer, and results are read-only."""

import hashee_codec as hc

key = hc.Key.generate()


class TwoMethods:
    def sealing_key(self, conversation_id: str, sender_id: str) -> hc.FrameKey:
        return key.sealing_key(conversation_id, sender_id)

    def opening_key(self, header: hc.Header) -> hc.FrameKey:
        return key.opening_key(header)


class Whole(TwoMethods, hc.BaseSealer):
    sender_id = "agent"

    def bind(self, conversation_id: str) -> str:
        return "agent"

    def only(self, device: hc.PublicIdentity) -> hc.Sealer:
        return TwoMethods()

    def storage_key(self) -> bytes:
        return key.storage_key()


class Wrong(Whole):
    def storage_key(self) -> str:  # refused: override
        return "secret"


sealers: list[hc.Sealer] = [key, TwoMethods(), Whole(), hc.Recipients(hc.Identity.generate("agent"), [])]
clock: hc.Clock = lambda: 0.0  # noqa: E731
codec = hc.Codec(sealers[0], conversation_id="c", sender_id="agent", clock=clock)
hc.Codec(b"raw key", conversation_id="c")  # refused: arg-type

frame = codec.seal_expiry(ref_artifact="a", revision=1)
codec.sender_id = "other"  # refused: misc
frame.data = b""  # refused: misc
frame.header.revision = 2  # refused: misc
codec.open(frame.data).title = "Title"  # refused: misc
codec.limits.max_blocks = 17  # refused: misc
