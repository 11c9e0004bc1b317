"""The page's reader and the Python Inbox, given the same unreliable stream, hold the same cards."""

import random
from contextlib import suppress

from agent.rig import app
from playground.stage import blocks

import hashee_codec as hc

NAMES = ["__proto__", "constructor", "a/b~", "", "0", "-", "n"]
READ = """async ([key, streams]) => {
  const { Codec, sharedKey, canonical } = await import("/frames.js");
  const { Inbox } = await import("/inbox.js");
  const codec = new Codec(await sharedKey(Uint8Array.from(key)), { conversationId: "c" });
  const results = [];
  for (const frames of streams) {
    const inbox = new Inbox();
    let held = null;
    for (const frame of frames) {
      try {
        const card = inbox.receive(await codec.open(frame));
        held = card?.artifact ? [card.revision, card.title ?? null, card.artifact] : null;
      } catch (error) {
        if (error.name !== "CodecError") throw error;
      }
      results.push(canonical(held));
    }
  }
  return [results, Object.keys(Object.prototype)];
}"""


def any_card(rng):
    def value(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice([None, 0, 1.5, True, "x"])
        if rng.random() < 0.4:
            return [value(depth - 1) for _ in range(rng.randrange(4))]
        return {name: value(depth - 1) for name in rng.sample(NAMES, 2)}

    ballast = "so that a patch is smaller " * 20
    if rng.random() < 0.5:
        return lambda: app("a", ballast=ballast, **{name: value(3) for name in rng.sample(NAMES, 3)})
    fields = {"tag": "text", "content": ballast}
    return lambda: blocks(
        *({**fields, "key": key, "__proto__": value(2)} for key in NAMES[: rng.choice([2, 2, 3])])
    )


def stream(rng, key):
    """One card's frames, some lost, repeated, late, made good, or from someone else."""
    codec, other = (hc.Codec(key, conversation_id="c", sender_id=name) for name in ("agent", "other"))
    outbox, card = hc.Outbox(codec, compact=rng.random() < 0.6), any_card(rng)
    frames = [outbox.send(card(), title="T", artifact_id="id")]
    long = rng.random() < 0.1
    for revision in range(1, 101 if long else 12):
        frames.append(outbox.update("id", card(), final=True))
        odd = {"ref_artifact": "id", "revision": revision + 1}
        if rng.random() < 0.25:
            frames.append(outbox.resend("id"))
        elif not long and rng.random() < 0.15:
            change = rng.choice(
                [
                    {"artifact": card()},
                    {"artifact": {"payload": {"ui": "b"}}},
                    {"updates": {rng.choice(NAMES): {"__proto__": {"polluted": 1}}}},
                    {"patch": [{"op": "add", "path": "/__proto__/polluted", "value": 1}]},
                ]
            )
            base = revision if "patch" in change else None
            frames.append(rng.choice([codec, other]).seal_update(**odd, **change, based_on_revision=base))
    frames.append(codec.seal_update(ref_artifact="id", revision=101, artifact=card()))
    frames.append(codec.seal_expiry(ref_artifact="id", revision=102))
    arriving = [
        (place + (rng.uniform(-15, 15) if rng.random() < 0.1 else 0), frame.data.decode())
        for place, frame in enumerate(filter(None, frames))
        for _ in range(rng.choices([0, 1, 2], [1, 12, 1])[0])
    ]
    return [frame for _, frame in sorted(arriving, key=lambda pair: pair[0])]


def states(key, frames):
    inbox, held = hc.Inbox(hc.Codec(key, conversation_id="c")), None
    for frame in frames:
        with suppress(hc.CodecError):
            artifact = inbox.receive(frame)
            held = artifact and [inbox.card("id").revision, inbox.card("id").title, artifact]
        yield hc.dumps(held).decode()


async def test_the_page_holds_what_an_inbox_holds(stage):
    rng = random.Random(1)
    streams = [stream(rng, stage.key) for _ in range(80)]
    expected = [state for frames in streams for state in states(stage.key, frames)]
    assert len(set(expected)) > 500
    assert await stage.page.evaluate(READ, [list(stage.key.export()), streams]) == [expected, []]
