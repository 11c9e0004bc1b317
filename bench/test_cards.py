"""Every call that takes a whole card, beside its peers."""

import contextlib

import cards
import checks
import jcs_admit
import msgspec
import orjson
import peers
import pytest
import rfc8785
from conftest import ROUNDS

import hashee_codec as hc

codec = hc.Codec(hc.Key(peers.SECRET), conversation_id=peers.CONVERSATION, sender_id=peers.SENDER)
REAL = cards.real_cards()
# A case is a list of sends. The real cards are timed together, and their row is the time for all of them.
CASES = {cards.label(name): [options] for name, options in (cards.MAIN | cards.OTHER).items()}
if REAL:
    CASES[f"{len(REAL)} real cards, together"] = REAL


def rounds_for(contender):
    return {"rfc8785": 8, "stdlib": 20, "jcs-admit": 20}.get(contender, ROUNDS)


def has_rich_types(case):
    return "Decimals" in case or "UUIDs" in case


def run(race, call, case, contender, function, inputs):
    def each(values):
        for value in values:
            function(value)

    one = len(inputs) == 1
    rounds = rounds_for(contender)
    race(call, case, contender, function if one else each, inputs[0] if one else inputs, rounds=rounds)


def sending(send):
    return lambda options: send(options["artifact"], title=options["title"], summary=options["summary"])


@pytest.mark.parametrize("contender", ["ours", "stack", "stdlib", "rfc8785", "floor"])
@pytest.mark.parametrize("case", CASES)
def test_seal_artifact(race, case, contender):
    if contender == "rfc8785" and has_rich_types(case):
        pytest.skip("rfc8785 takes no dates, Decimals or UUIDs")
    stack = peers.loose_stack if has_rich_types(case) else peers.stack
    send = {
        "ours": codec.seal_artifact,
        "stack": stack,
        "stdlib": peers.stdlib,
        "rfc8785": peers.canonical,
        "floor": peers.floor,
    }
    call = "seal_artifact" if case.rpartition(", ")[0] in cards.MAIN else "seal_artifact, other cards"

    def send_all(batch, send=send[contender]):
        for sends in batch:
            for artifact, title, summary in sends:
                send(artifact, title=title, summary=summary)

    sends = [tuple(options.values()) for options in CASES[case]]
    race(call, case, contender, send_all, sends, rounds=rounds_for(contender), batched=True)


@pytest.mark.parametrize("contender", ["ours", "stack"])
@pytest.mark.parametrize("case", cards.INVALID)
def test_refusal(race, case, contender):
    send = sending(codec.seal_artifact if contender == "ours" else peers.stack)
    with pytest.raises(ValueError):
        send(cards.INVALID[case])

    def refused(options):
        with contextlib.suppress(ValueError):
            send(options)

    race("seal_artifact, invalid cards", case, contender, refused, cards.INVALID[case])


@pytest.mark.parametrize("contender", ["ours", "stack"])
@pytest.mark.parametrize("case", CASES)
def test_open(race, case, contender):
    frames = [codec.seal_artifact(**options).data for options in CASES[case]]
    run(race, "open", case, contender, codec.open if contender == "ours" else peers.stack_open, frames)


DUMPS = {
    "ours": lambda value: hc.dumps(value),
    "orjson": lambda value: orjson.dumps(value, float, peers.SORTED),
    "jcs-admit": lambda value: jcs_admit.admit(orjson.dumps(value, float)),
    "rfc8785": lambda value: rfc8785.dumps(value),
}
DISTINCT = [case for case in CASES if "title" not in case or "no title" in case]  # the rest repeat a form


@pytest.mark.parametrize("contender", DUMPS)
@pytest.mark.parametrize("case", DISTINCT)
def test_dumps(race, case, contender):
    if contender == "rfc8785" and has_rich_types(case):
        pytest.skip("rfc8785 takes no dates, Decimals or UUIDs")
    artifacts = [options["artifact"] for options in CASES[case]]
    if contender == "rfc8785":
        assert list(map(rfc8785.dumps, artifacts)) == list(map(hc.dumps, artifacts))
    run(race, "dumps", case, contender, DUMPS[contender], artifacts)


@pytest.mark.parametrize("contender", ["ours", "convert", "+ size"])
@pytest.mark.parametrize("case", DISTINCT)
def test_validate(race, case, contender):
    """`convert` is msgspec.convert alone; `+ size` adds the stack's other checks and the size limit."""
    artifacts = [options["artifact"] for options in CASES[case]]
    blocks = checks.LOOSE_BLOCKS if has_rich_types(case) else checks.BLOCKS
    schema = checks.schema_of(artifacts[0], blocks)
    validate = {
        "ours": lambda value: hc.validate(value),
        "convert": lambda value: msgspec.convert(value, schema),
        "+ size": lambda value: (
            checks.with_msgspec(value, blocks) or len(orjson.dumps(value, float)) > 65_536
        ),
    }
    run(race, "validate", case, contender, validate[contender], artifacts)
