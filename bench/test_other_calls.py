"""The remaining keyless and Codec calls, each on a small and a large input."""

import os

import cards
import checks
import jsonpatch
import orjson
import peers
import pytest

import hashee_codec as hc

key = hc.Key(peers.SECRET)
codec = hc.Codec(key, conversation_id=peers.CONVERSATION, sender_id=peers.SENDER)
ID = "01J00000000000000000000000"
SIZES = {"form": cards.MAIN["project form"], "60 KB table": cards.MAIN["array rows"]}
ROWS = SIZES["60 KB table"]["artifact"]["blocks"][0]["rows"]
OTHER = "other calls (* against orjson alone)"
both = pytest.mark.parametrize("contender", ["ours", "stack"])


def stack_encode(options):
    artifact, title, summary = options.values()
    checks.with_msgspec(artifact)
    body = peers.orjson_sorted(artifact)
    rest = {
        "forwardable": False,
        "preview": peers.preview(artifact, title, summary),
        "summary": summary,
        "title": title,
    }
    return len(body) <= 65_536 and b"".join((b'{"artifact":', body, b",", orjson.dumps(rest)[1:]))


def stack_preview(options):
    checks.with_msgspec(options["artifact"])
    return len(orjson.dumps(options["artifact"])) <= 65_536 and peers.preview(*options.values())


def stack_decode(data):
    content = orjson.loads(data)
    checks.with_msgspec(content["artifact"])
    return content


def with_options(call):
    return lambda options: call(options["artifact"], title=options["title"], summary=options["summary"])


KEYLESS = {  # call: (ours, the stack's, the input made from a send's options)
    "encode": (with_options(hc.encode), stack_encode, dict),
    "preview": (with_options(hc.preview), stack_preview, dict),
    "decode": (hc.decode, stack_decode, with_options(hc.encode)),
    "loads *": (hc.loads, orjson.loads, with_options(hc.encode)),
    "inspect *": (hc.inspect, orjson.loads, lambda options: codec.seal_artifact(**options).data),
}


@both
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("call", KEYLESS)
def test_keyless(race, call, size, contender):
    ours, stack, make = KEYLESS[call]
    name, _, note = call.partition(" ")
    case = f"{name}, {size}{' *' if note else ''}"
    race(OTHER, case, contender, ours if contender == "ours" else stack, make(SIZES[size]))


def stack_response(values):
    plaintext = orjson.dumps({"ref_action": "submit", "values": values}, None, peers.SORTED)
    return peers.stack_frame("artifact_response", ID, 0, plaintext + b" " * (-len(plaintext) & 255))


def stack_update(updates):
    return peers.stack_frame("artifact_update", ID, 2, orjson.dumps({"updates": updates}, None, peers.SORTED))


def our_update(updates):
    return codec.seal_update(ref_artifact=ID, revision=2, updates=updates)


SEALS = {
    "seal_update, one field": (our_update, stack_update, {"job": {"state": "done", "label": "Completed"}}),
    "seal_update, 60 KB of rows": (our_update, stack_update, {"data": {"rows": ROWS}}),
    "seal_response": (
        lambda values: codec.seal_response(ref_artifact=ID, ref_action="submit", values=values),
        stack_response,
        {"name": "Apollo", "description": "A new project"},
    ),
    "seal_expiry": (
        lambda _: codec.seal_expiry(ref_artifact=ID, revision=3),
        lambda _: peers.stack_frame("artifact_expire", ID, 3, b"{}"),
        None,
    ),
}


@both
@pytest.mark.parametrize("case", SEALS)
def test_seals(race, case, contender):
    ours, stack, value = SEALS[case]
    race(OTHER, case, contender, ours if contender == "ours" else stack, value)


@both
@pytest.mark.parametrize("case", SEALS)
def test_opening_them(race, case, contender):
    ours, _, value = SEALS[case]
    opener = codec.open if contender == "ours" else peers.stack_open
    race(OTHER, case.replace("seal_", "open "), contender, opener, ours(value).data)


def test_new_codec(race):
    def new(conversation_id):
        return hc.Codec(key, conversation_id=conversation_id, sender_id="agent-1")

    race(OTHER, "a new Codec", "ours", new, fresh=lambda n: [os.urandom(8).hex() for _ in range(n)])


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


@pytest.mark.parametrize("contender", ["ours", "jsonpatch"])
@pytest.mark.parametrize("case", CHANGES)
@pytest.mark.parametrize("call", ["diff", "diff, compact", "apply"])
def test_changes(race, call, case, contender):
    old, new = CHANGES[case]
    compact = call != "diff"
    if call == "apply" and contender == "ours":
        function, value = (lambda both: hc.apply(*both)), (old, hc.diff(old, new, compact=True))
    elif call == "apply":
        function, value = (lambda both: jsonpatch.apply_patch(*both)), (old, hc_patch(old, new))
    elif contender == "ours":
        function, value = (lambda both: hc.diff(*both, compact=compact)), (old, new)
    else:
        function, value = (lambda both: jsonpatch.make_patch(*both)), (old, new)
    race(call, case, contender, function, value, rounds=30 if contender == "ours" else 5)


def hc_patch(old, new):
    """Our patch where we have one, since jsonpatch's own for a shifted table is far longer."""
    return hc.diff(old, new, compact=True).get("patch") or jsonpatch.make_patch(old, new).patch
