import pytest
from core import FORM, SECRET, ByHand

import hashee_codec as hc


@pytest.fixture
def key():
    return hc.Key.generate()


@pytest.fixture
def codec(key, clock):
    return hc.Codec(key, conversation_id="c1", sender_id="agent-1", clock=clock)


@pytest.fixture
def reader(key):
    """The other party, which has the same secret in a Key of its own."""
    return hc.Codec(hc.Key(key.export()), conversation_id="c1")


@pytest.fixture
def by_hand(key):
    return ByHand(key, "c1")


@pytest.fixture
def frames(codec):
    """One frame of each kind."""
    card = {"ref_artifact": "a1", "revision": 2}
    return {
        "artifact": codec.seal_artifact(FORM, title=SECRET, summary=SECRET, artifact_id="a1"),
        "long": codec.seal_artifact(FORM, title=SECRET * 80, artifact_id="a3"),
        "updates": codec.seal_update(**card, based_on_revision=1, updates={"name": {"value": SECRET}}),
        "whole": codec.seal_update(**card, artifact=FORM),
        "response": codec.seal_response(**card, ref_action="submit", values={"name": SECRET}),
        "expiry": codec.seal_expiry(**card),
    }


@pytest.fixture(params=["artifact", "long", "updates", "whole", "response", "expiry"])
def frame(request, frames):
    return frames[request.param]
