"""Each limit on an artifact, at n and n + 1, through every call that takes one."""

import datetime as dt
import json
import pickle

import pytest
import rfc8785
from core import FORM, card, card_of_size, nested, payload, refusal, text
from hypothesis import given, settings
from strategies import cards

import hashee_codec as hc

TINY = payload("reply")


def seal(artifact, limits):
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s", limits=limits)
    return codec.open(codec.seal_artifact(artifact).data)


CALLS = {
    "validate": hc.validate,
    "preview": hc.preview,
    "encode": hc.encode,
    "decode": lambda artifact, limits: hc.decode(rfc8785.dumps({"artifact": artifact}), limits=limits),
    "diff": lambda artifact, limits: hc.diff(TINY, artifact, limits=limits),
    "apply": lambda artifact, limits: hc.apply(TINY, {"artifact": artifact}, limits=limits),
    "seal": seal,
}
# The default, a card that has n of the unit, and the code and unit of the error.
LIMITS = {
    "max_blocks": (16, lambda n: card(*[{"tag": "divider"}] * n), "too_many_blocks", "blocks"),
    "max_artifact_bytes": (65_536, card_of_size, "too_large", "bytes"),
    "max_ui_chars": (64, lambda n: payload("app", ui="🚀" * n), "too_long", "characters"),
    "max_depth": (64, lambda n: payload("reply", v=nested(n - 2)), "too_deep", "levels"),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("name", LIMITS)
@pytest.mark.parametrize("scale", [1, 0.5, 2])
def test_n_passes_and_one_more_does_not(call, name, scale):
    default, make, code, unit = LIMITS[name]
    n = int(default * scale)
    limits = None if scale == 1 else hc.Limits(**{name: n})
    CALLS[call](make(n), limits=limits)
    error = refusal(CALLS[call], make(n + 1), limits=limits)
    assert isinstance(error, hc.LimitError)
    assert (error.code, error.limit, error.unit) == (code, n, unit)
    assert error.excess == (None if name == "max_depth" else 1)


@settings(max_examples=60)
@given(cards)
def test_size_is_that_of_the_canonical_bytes(artifact):
    size = len(rfc8785.dumps(artifact))
    for call in (hc.validate, hc.encode, CALLS["decode"]):
        call(artifact, limits=hc.Limits(max_artifact_bytes=size))
        assert refusal(call, artifact, limits=hc.Limits(max_artifact_bytes=size - 1)).excess == 1


def test_no_kind_of_value_is_measured_short():
    numbers = [sign * (10**power - less) for power in range(16) for sign in (1, -1) for less in (0, 1)]
    numbers += [number / scale for number in numbers for scale in (1, 10, 100, 1000, 7e5, 7e-8)]
    texts = [char + wide for char in map(chr, range(0x81)) for wide in ("", "é", "字", "🚀")]
    for value in [*numbers, *texts, None, True, False, [], {}, dt.datetime.max.replace(tzinfo=dt.UTC)]:
        artifact = payload("reply", v=[value] * 200)
        limits = hc.Limits(max_artifact_bytes=len(hc.dumps(artifact)) - 1)
        assert refusal(hc.validate, artifact, limits=limits).excess == 1, value


def test_the_message_gives_the_figure_the_limit_and_the_unit():
    assert "17 blocks, 1 over the limit of 16" in str(refusal(hc.validate, card(*[{"tag": "divider"}] * 17)))
    long = text("字" * 22_000)
    message = str(refusal(hc.validate, long))
    assert f"{len(rfc8785.dumps(long)):,} bytes" in message and "limit of 65,536" in message


def test_text_that_grows_when_made_canonical_is_measured_as_canonical():
    data = '{"artifact":{"subtype":"reply","payload":{"v":[' + ",".join(["1e20"] * 3000) + "]}}}"
    assert len(data) < 16_000
    assert refusal(hc.decode, data).code == "too_large"


def test_text_that_shrinks_when_made_canonical_is_measured_as_canonical():
    artifact = card_of_size(65_536)
    assert hc.decode(json.dumps({"artifact": artifact}, indent=8)).artifact == artifact


def test_the_whole_message():
    title = "t" * (204_800 - len(hc.encode(FORM, title="t" * 300)) + 300)
    data = hc.encode(FORM, title=title)
    assert len(data) == 204_800 and hc.decode(data).title == title
    assert refusal(hc.encode, FORM, title=title + "t").excess == 1
    assert refusal(hc.decode, data + b" ").excess == 1


def test_an_update_cannot_grow_a_card_past_the_limit():
    old = card(
        {"tag": "text", "key": "a", "content": "x" * 40_000}, {"tag": "text", "key": "b", "content": ""}
    )
    assert refusal(hc.apply, old, {"updates": {"b": {"content": "x" * 40_000}}}).code == "too_large"


def test_limits_are_immutable_values():
    limits = hc.Limits(max_blocks=3)
    assert limits == pickle.loads(pickle.dumps(limits)) != hc.Limits()
    assert len({limits, hc.Limits(max_blocks=3)}) == 1
    with pytest.raises(AttributeError):
        limits.max_blocks = 4


@pytest.mark.parametrize("value", [0, -1, 1.0, True, "3", None, 2**63])
@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_a_positive_integer(name, value):
    assert name in str(refusal(hc.Limits, **{name: value}))
