"""The other calls that take any card, beside their peers."""

import checks
import jcs_admit
import msgspec
import orjson
import peers
import rfc8785
import ssrjson
from cases import codec, every_card

import hashee_codec as hc


def on_each(function, *arguments):
    """Calls `function` on every card of every case in a batch, with no wrapper around the call."""

    def run(batch):
        for values in batch:
            for value in values:
                function(value)

    def run_with_two(batch):
        first, second = arguments
        for values in batch:
            for value in values:
                function(value, first, second)

    return run_with_two if arguments else run


@every_card
def test_open(contest, card):
    frames = [codec.seal_artifact(**options).data for options in card.sends]
    assert peers.stack_open(frames[0])[1]["artifact"] == codec.open(frames[0]).artifact
    openers = {"ours": codec.open, "stack": peers.stack_open, "typed": peers.typed_open}
    contest("open", card.name, {name: on_each(call) for name, call in openers.items()}, frames, batched=True)


@every_card
def test_dumps(contest, card):
    writers = {"ours": on_each(hc.dumps), "orjson": on_each(orjson.dumps, float, peers.SORTED)}
    writers["jcs-admit"] = on_each(lambda value: jcs_admit.admit(orjson.dumps(value, float)))
    if card.is_plain:
        assert list(map(rfc8785.dumps, card.artifacts)) == list(map(hc.dumps, card.artifacts))
        ssrjson.write_utf8_cache(False)  # its faster setting for objects that are written once
        writers |= {"ssrjson": on_each(ssrjson.dumps_to_bytes), "rfc8785": on_each(rfc8785.dumps)}
    contest("dumps", card.name, writers, card.artifacts, batched=True)


@every_card
def test_validate(contest, card):
    blocks = checks.BLOCKS if card.is_plain else checks.LOOSE_BLOCKS
    schema = checks.schema_of(card.artifacts[0], blocks)
    checkers = {
        "ours": lambda value: hc.validate(value),
        "stack": lambda value: checks.with_msgspec(value, blocks) or len(orjson.dumps(value, float)) > 65_536,
        "convert": lambda value: msgspec.convert(value, schema),
    }
    checkers = {name: on_each(check) for name, check in checkers.items()}
    contest("validate", card.name, checkers, card.artifacts, batched=True)
