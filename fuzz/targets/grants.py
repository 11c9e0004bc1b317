"""Raw grants, and validly signed ones with any fields. Only the admin's set a key."""

import hashee_codec as hc
from fuzz import frames
from fuzz.cards import VOTE
from fuzz.frames import PEOPLE, forge, header
from fuzz.inputs import document, listed, spelled
from fuzz.oracles import attempt, guarded

_ROSTER = bytes.fromhex(frames.group("agent").fingerprint)
_WRAPS = {PEOPLE["reader"].public.device_id: "A" * 107 + "="}


def _grant(epoch, signer="agent", **fields):
    fields = header("group_grant", epoch=epoch, sender_id=signer, **fields)
    return {"header": fields, "signer": signer, "roster": None}


SEEDS = [
    spelled({"grants": [_grant(1)]}),
    spelled({"grants": [_grant(3), _grant(2), _grant(4, "member"), _grant(5, "outsider")]}),
    spelled({"grants": [_grant(1, wraps=_WRAPS, key_id="00"), {**_grant(2), "roster": "r" * 32}]}),
    forge(_grant(1)["header"], _ROSTER, "agent"),
]


def _sealed(step):
    roster = _ROSTER if step.get("roster") is None else frames.plaintext(step["roster"])
    return forge(step.get("header"), roster, step.get("signer"))


def run(data):
    steps = [step for step in listed((document(data) or {}).get("grants")) if type(step) is dict]
    group = frames.group("reader")
    codec = frames.codec("reader", group)
    for grant in [*map(_sealed, steps)] or [data]:
        epoch = group.epoch
        if guarded(group, group.accept, grant):
            assert hc.inspect(grant).signer == PEOPLE["agent"].public.device_id
            assert group.epoch in (epoch, hc.inspect(grant).epoch)
            assert group.epoch >= hc.inspect(grant).epoch
        else:
            assert group.epoch == epoch
        assert not attempt(codec.open, grant)
    if frame := attempt(codec.seal_artifact, VOTE):
        assert codec.open(frame.data).artifact == VOTE
    assert hc.Group.restore(PEOPLE["reader"], group.export()).export() == group.export()
    return group.epoch > 0
