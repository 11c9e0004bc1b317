"""The remaining keyless and Codec calls, each on a small and a large input."""

import os
import time

import cards
import checks
import jsonpatch
import msgspec
import orjson
import peers
import pytest
from cases import codec, key

import hashee_codec as hc

ID = "01J00000000000000000000000"
SIZES = {"form": cards.COMMON["project form"], "60 KB table": cards.COMMON["array rows"]}
ROWS = SIZES["60 KB table"]["artifact"]["blocks"][0]["rows"]


def stack_encode(artifact, title, summary):
    checks.with_msgspec(artifact)
    body = orjson.dumps(artifact, None, peers.SORTED)
    envelope = peers.Envelope(
        msgspec.Raw(body), False, peers.preview(artifact, title, summary), summary, title
    )
    return len(body) <= 65_536 and peers.encode(envelope)


def stack_preview(artifact, title, summary):
    peers.stack_check(artifact)
    return peers.preview(artifact, title, summary)


def stack_decode(data):
    content = orjson.loads(data)
    checks.with_msgspec(content["artifact"])
    return content


def with_options(call):
    return lambda options: call(options["artifact"], title=options["title"], summary=options["summary"])


KEYLESS = {  # call: (its contenders, the input made from a send's options)
    "encode": ({"ours": with_options(hc.encode), "stack": with_options(stack_encode)}, dict),
    "preview": (
        {
            "ours": with_options(hc.preview),
            "stack": with_options(stack_preview),
            "no check": with_options(peers.preview),
        },
        dict,
    ),
    "decode": ({"ours": hc.decode, "stack": stack_decode}, with_options(hc.encode)),
    "loads": ({"ours": hc.loads, "orjson": orjson.loads}, with_options(hc.encode)),
    "inspect": (
        {"ours": hc.inspect, "orjson": orjson.loads},
        lambda options: codec.seal_artifact(**options).data,
    ),
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("call", KEYLESS)
def test_keyless(contest, call, size):
    contenders, make = KEYLESS[call]
    contest(call, size, contenders, make(SIZES[size]))


def our_response(values):
    return codec.seal_response(ref_artifact=ID, ref_action="submit", values=values)


def stack_response(values):
    content = {"ref_action": "submit", "sequence": time.time_ns() // 1000, "values": values}
    plaintext = orjson.dumps(content, None, peers.SORTED)
    return peers.stack_frame("artifact_response", ID, 0, plaintext + b" " * (-len(plaintext) & 255))


def our_update(updates):
    return codec.seal_update(ref_artifact=ID, revision=2, updates=updates)


def stack_update(updates):
    return peers.stack_frame("artifact_update", ID, 2, orjson.dumps({"updates": updates}, None, peers.SORTED))


SEALS = {  # (call, case): (ours, the stack's, the input)
    ("seal_update", "one field"): (
        our_update,
        stack_update,
        {"job": {"state": "done", "label": "Completed"}},
    ),
    ("seal_update", "60 KB of rows"): (our_update, stack_update, {"data": {"rows": ROWS}}),
    ("seal_response", "two values"): (
        our_response,
        stack_response,
        {"name": "Apollo", "about": "A new project"},
    ),
    ("seal_expiry", "an expiry"): (
        lambda _: codec.seal_expiry(ref_artifact=ID, revision=3),
        lambda _: peers.stack_frame("artifact_expire", ID, 3, b"{}"),
        None,
    ),
}


@pytest.mark.parametrize(("call", "case"), SEALS)
def test_seals(contest, call, case):
    ours, stack, value = SEALS[call, case]
    assert codec.open(stack(value)).type == codec.open(ours(value).data).type
    contest(call, case, {"ours": ours, "stack": stack}, value)
    openers = {"ours": codec.open, "stack": peers.stack_open}
    contest("open, of an update, response or expiry", case, openers, ours(value).data)


def test_new_codec(race):
    def new(conversation_id):
        return hc.Codec(key, conversation_id=conversation_id, sender_id="agent-1")

    race(
        "Codec()", "a new conversation", "ours", new, fresh=lambda n: [os.urandom(8).hex() for _ in range(n)]
    )


def pair(old, new):
    """Two cards that share no object, as when each is built anew."""
    return orjson.loads(orjson.dumps(old)), orjson.loads(orjson.dumps(new))


def beside_table(progress, rows=ROWS):
    return cards.blocks("status", cards.status(progress), cards.table(cards.ORDER, rows)["blocks"][0])


def sixteen(progress):
    return cards.blocks("form", cards.status(progress), *cards.LONG_FORM["blocks"][1:])


CHANGES = {
    "one field of 16 blocks": pair(sixteen(1), sixteen(2)),
    "a status beside a 60 KB table": pair(beside_table(1), beside_table(2)),
    "a game's board": pair(
        cards.app("2048", board=[[2, 0, 4, 16]] * 4), cards.app("2048", board=[[4, 0, 4, 16]] * 4)
    ),
    "a row and a cell of 60 KB": pair(
        beside_table(1), beside_table(1, [cards.order(9999), *ROWS[:700], [0, *ROWS[700][1:]], *ROWS[701:]])
    ),
}


def checked_patch(old, new):
    peers.stack_check(old)
    peers.stack_check(new)
    return jsonpatch.make_patch(old, new)


def checked_apply(old, patch):
    checks.with_msgspec(old)
    peers.stack_check(jsonpatch.apply_patch(orjson.loads(orjson.dumps(old)), patch, in_place=True))


@pytest.mark.parametrize("case", CHANGES)
def test_diff(contest, case):
    """Each peer checks both cards, as we do, and makes the same kind of change."""
    assert peers.stack_diff(*CHANGES[case]) == hc.diff(*CHANGES[case])
    by_block = {"ours": lambda both: hc.diff(*both), "stack": lambda both: peers.stack_diff(*both)}
    contest("diff", case, by_block, CHANGES[case])
    patches = {
        "ours": lambda both: hc.diff(*both, compact=True),
        "jsonpatch": lambda both: checked_patch(*both),
    }
    contest("diff, compact", case, patches, CHANGES[case])


@pytest.mark.parametrize("case", CHANGES)
def test_apply(contest, case):
    old, new = CHANGES[case]
    # Our patch where we have one, since jsonpatch's own for a shifted table is far longer.
    patch = hc.diff(old, new, compact=True).get("patch") or jsonpatch.make_patch(old, new).patch
    appliers = {
        "ours": lambda both: hc.apply(both[0], {"patch": both[1]}),
        "jsonpatch": lambda both: checked_apply(*both),
    }
    contest("apply", case, appliers, (old, patch))
